#include "core/pipeline/explain/point_traits.h"

#include "core/base/neighbours.h"
#include "core/pipeline/explain/effects.h"

#include <map>

namespace icd {
namespace {

std::vector<int> membersOf(const LabelledRows& rows, int label)
{
    std::vector<int> members = indices(rows.size());
    std::erase_if(members, [&](int row) { return rows.labels.stratum(row) != label; });
    return members;
}

struct Oddness {
    float usual = 0;
    float deviations = 0;
};

Oddness oddnessOfNumber(float value, Eigen::VectorXf others)
{
    constexpr float leastSpread = 0.25F; // Of the whole column's. A class may be constant there.
    const float spread = std::sqrt((others.array() - others.mean()).square().mean());
    std::nth_element(others.begin(), others.begin() + others.size() / 2, others.end());
    const float median = others[others.size() / 2];
    return {median, std::abs(value - median) / std::max(leastSpread, spread)};
}

/// As many deviations as make a normal value that much rarer than the commonest.
Oddness oddnessOfCategory(float value, const Eigen::VectorXf& others, const FeatureEncoding& feature)
{
    std::map<double, float> counts;
    for (const float other : others)
        ++counts[feature.cellValue(other)];
    const auto [commonest, most] =
        *std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.second; });
    return {feature.encode(commonest), std::sqrt(2 * std::log((most + 1) / (counts[feature.cellValue(value)] + 1)))};
}

} // namespace

std::vector<Trait> traitsOf(const LabelledRows& context, int point, const LabelledRows& rows, const Encoding& encoding,
                            std::size_t count)
{
    const Matrix own = rows.features(membersOf(rows, context.labels.stratum(point)), Eigen::indexing::all);
    if (own.rows() == 0)
        return {};
    std::vector<float> usual;
    std::vector<float> deviations;
    for (int column = 0; column < rows.columns(); ++column) {
        const FeatureEncoding& feature = encoding.features[column];
        const float value = context.features(point, column);
        const Oddness oddness = feature.isCategorical() ? oddnessOfCategory(value, own.col(column), feature)
                                                        : oddnessOfNumber(value, own.col(column));
        usual.push_back(oddness.usual);
        deviations.push_back(oddness.deviations);
    }
    std::vector<Trait> traits;
    for (const int column : largestOf(deviations, count))
        traits.push_back({column, usual[column]});
    return traits;
}

std::vector<int> rowsPerPoint(const Context& context, const LabelledRows& rows, const StopToken& stop)
{
    std::vector<int> counts(context.size());
    const std::vector<ColumnCurve>& curves = context.parameters.curves;
    for (int label = 0; label < context.labels.strataCount(); ++label) {
        const std::vector<int> points = membersOf(context, label);
        if (points.empty())
            continue;
        const Eigen::VectorXi nearest =
            nearestAmong(alongCurves(rows.features(membersOf(rows, label), Eigen::indexing::all), curves),
                         alongCurves(context.features(points, Eigen::indexing::all), curves), 1, stop);
        for (const int place : nearest)
            ++counts[points[place]];
    }
    return counts;
}

} // namespace icd
