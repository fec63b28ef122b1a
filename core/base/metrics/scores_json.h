#pragma once

#include "core/base/json.h"
#include "core/base/metrics/uncertainty.h"

namespace icd {

/// Null where undefined.
inline Json toJson(const Scores& scores)
{
    Json json;
    for (const Metric& metric : scores.metrics())
        json[metric.key] = scores[metric];
    return json;
}

/// Each score's key, with its interval's two ends.
inline Json toJson(const ScoreIntervals& intervals)
{
    Json json;
    for (const Metric& metric : intervals.low.metrics())
        json[metric.key] = {intervals.low[metric], intervals.high[metric]};
    return json;
}

/// Each class's name, with its recall.
inline Json recallsToJson(const Eigen::MatrixXi& confusion, const std::vector<std::string>& classes)
{
    Json json = Json::object();
    const std::vector<double> shares = recalls(confusion);
    for (std::size_t label = 0; label < shares.size(); ++label)
        json[classes[label]] = shares[label];
    return json;
}

} // namespace icd
