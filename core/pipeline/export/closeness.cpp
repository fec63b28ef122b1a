#include "core/pipeline/export/closeness.h"

#include "core/base/metrics/relevance.h"
#include "core/base/neighbours.h"
#include "core/base/random.h"

namespace icd {
namespace {

constexpr int marginProbes = 300;
constexpr int escapeRounds = 400;
constexpr double escapeGrowth = 1.08; // Of a move's length, from one round to the next.
constexpr double longestEscape = 2;   // In standard deviations, which is enough to flip most flags.

float medianOf(std::vector<float> values)
{
    std::ranges::sort(values);
    return values[values.size() / 2];
}

Matrix realRowsOf(const Dataset& data)
{
    Matrix rows(data.training.size() + data.validation.size() + data.test.size(), data.training.columns());
    rows << data.training.features, data.validation.features, data.test.features;
    return rows;
}

/// The first rows are a fair sample, since every part of a split is shuffled.
float marginAmong(const Matrix& rows)
{
    std::vector<float> gaps;
    for (const auto probe : rows.topRows(std::min<Eigen::Index>(marginProbes, rows.rows())).rowwise()) {
        const Eigen::ArrayXf squares = (rows.rowwise() - probe).rowwise().squaredNorm();
        gaps.push_back(std::sqrt((squares > 0).select(squares, std::numeric_limits<float>::max()).minCoeff()));
    }
    return 0.999F * medianOf(gaps); // Or rounding would refuse a point at exactly that distance.
}

} // namespace

double Closeness::shareNearerToTraining() const
{
    double nearer = 0;
    for (std::size_t point = 0; point < toHeldOut.size(); ++point)
        nearer += toSomeTraining[point] == toHeldOut[point] ? 0.5 : toSomeTraining[point] < toHeldOut[point] ? 1 : 0;
    return nearer / static_cast<double>(toHeldOut.size());
}

Closeness closenessOf(const Matrix& points, const Dataset& data, const StopToken& stop)
{
    if (!data.hasRealRows())
        return {};
    Closeness found;
    found.toTraining = distancesToNearest(points, data.training.features, stop);
    found.comparedRows = std::min(data.test.size(), data.training.size());
    if (found.comparedRows > 0) {
        found.toSomeTraining = distancesToNearest(points, data.training.features.topRows(found.comparedRows), stop);
        found.toHeldOut = distancesToNearest(points, data.test.features.topRows(found.comparedRows), stop);
    }
    const std::vector<float> toValidation = distancesToNearest(points, data.validation.features, stop);
    const std::vector<float> toTest = distancesToNearest(points, data.test.features, stop);
    for (int point = 0; point < points.rows(); ++point)
        found.copies += std::min({found.toTraining[point], toValidation[point], toTest[point]}) == 0 ? 1 : 0;
    return found;
}

double writtenDistance(float distance)
{
    return std::ceil(10.0 * distance) / 10;
}

Json toJson(const Closeness& closeness)
{
    const auto summary = [](const std::vector<float>& distances) {
        return distances.empty() ? Json()
                                 : Json{{"least", writtenDistance(std::ranges::min(distances))},
                                        {"median", writtenDistance(medianOf(distances))}};
    };
    if (closeness.toTraining.empty())
        return {};
    return {{"copies", closeness.copies},
            {"copy_share", closeness.copies / static_cast<double>(closeness.toTraining.size())},
            {"nearest_training", summary(closeness.toTraining)},
            {"nearest_held_out", summary(closeness.toHeldOut)},
            {"nearest_of_as_many_training", summary(closeness.toSomeTraining)},
            {"held_out_rows", closeness.comparedRows},
            {"share_nearer_to_training", closeness.shareNearerToTraining()}};
}

Context keptFromRealRows(Context points, const Dataset& data, std::uint64_t seed)
{
    const Matrix real = realRowsOf(data);
    const float margin = marginAmong(real);
    const std::vector<int> byRelevance = columnsByRelevance(data.training.head(20'000));
    Random random(seed, Stream::Escape);
    std::vector<int> near = indices(points.size());
    for (int round = 0; round <= escapeRounds && !near.empty(); ++round) {
        // Each try starts from the point itself. Later ones go further, in more columns, and in more telling ones.
        Context tried(points.pick(near));
        const double length = std::min(longestEscape, margin * std::pow(escapeGrowth, round) / 2);
        const double reach = std::min(1.0, 0.3 + round / 30.0);
        for (auto row : tried.features.rowwise()) {
            for (int move = 0; round > 0 && move <= round / 8; ++move) {
                const auto fromLast = static_cast<std::size_t>(random.uniform(0, reach) * tried.columns());
                row[byRelevance[byRelevance.size() - 1 - fromLast]] += static_cast<float>(length * random.normal());
            }
        }
        const Matrix written = asExported(tried, data.encoding).features;
        const std::vector<float> distances = distancesToNearest(written, real);
        std::vector<int> stillNear;
        for (int place = 0; place < std::ssize(near); ++place) {
            if (distances[place] < margin)
                stillNear.push_back(near[place]);
            else if (round > 0)
                points.features.row(near[place]) = written.row(place);
        }
        near = std::move(stillNear);
    }
    if (!near.empty())
        throw InputError("no-room",
                         fmt::format("No place away from the real rows was found for {}, as happens when a table has "
                                     "nearly every combination of its values",
                                     counted(std::ssize(near), "point")),
                         {"do without {}", {Setting::NoCopies}});
    return points;
}

} // namespace icd
