#pragma once

#include "core/base/json.h"
#include "core/base/text.h"
#include "core/pipeline/run.h"

namespace icd {

/// What a point is, in terms of the real rows that it stands for.
struct PointSummary {

    std::string description = {}; ///< Such as "Sex is male and Age is about 25".
    std::int64_t rows = 0;
    int subjects = 0;                ///< Among the rows that were counted.
    std::vector<int> members = {};   ///< Those of them that the table has, by their places in it.
    Eigen::RowVectorXd outcome = {}; ///< The rows' shares of the classes, or their mean label in its own units.
    std::string outcomeText = {};

    std::string text() const { return fmt::format("{}: {}, {}", description, counted(rows, "row"), outcomeText); }
};

/// For each point, of the training rows of `learnt`. Beyond `mostRows` of those, the counts are estimates.
std::vector<PointSummary> summariesOf(const Run& run, const std::shared_ptr<const Dataset>& learnt,
                                      const Context& points, int mostRows, const StopToken& stop);

/// The median of a column's cells, or their commonest category.
float usualCellOf(Eigen::VectorXf cells, const FeatureEncoding& feature);

/// `text`, `rows` and `outcome`, for each.
Json toJson(const std::vector<PointSummary>& summaries, const Encoding& encoding);

} // namespace icd
