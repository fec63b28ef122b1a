#include "core/desktop/session/overview.h"

#include "core/desktop/geometry/nearby_answers.h"
#include "core/learners/decision_tree.h"

#include <set>

namespace icd {
namespace {

constexpr float jitterShare = 0.6F; // Of the gap between two neighbouring values.
constexpr std::size_t mostJitteredNumbers = 12;

float jitterOf(const Dataset& data, const LabelledRows& rows, int column)
{
    const FeatureEncoding& feature = data.encoding.features[column];
    if (feature.isCategorical())
        return jitterShare / static_cast<float>(feature.scale);
    const std::set<float> values(rows.features.col(column).begin(), rows.features.col(column).end());
    // With two columns the boundary is exact, and a number must stay on its side of it.
    if (rows.columns() <= 2 || values.size() < 2 || values.size() > mostJitteredNumbers)
        return 0;
    std::vector<float> gaps(values.size());
    std::adjacent_difference(values.begin(), values.end(), gaps.begin());
    return jitterShare * *std::min_element(gaps.begin() + 1, gaps.end());
}

/// The first, unless a later one is clearly better at telling a validation row's class from its neighbours'.
const Plane& clearestProjection(const Overview& overview, const LabelledRows& validation)
{
    constexpr std::array handicaps{0.0F, 0.01F, 0.05F}; // In Brier's score. The plainer an axis, the more it says.
    std::pair best(std::numeric_limits<float>::infinity(), 0);
    for (int index = 0; index < std::ssize(overview.projections); ++index) {
        const Plane& plane = overview.projections[index];
        const NearbyAnswers labels(plane, overview.trainingOn(plane), overview.training.labels.targets());
        const Matrix errors = labels.at(plane.place(validation.features)) - validation.labels.targets();
        best = std::min(best, {errors.rowwise().squaredNorm().mean() + handicaps.at(index), index});
    }
    return overview.projections[best.second];
}

} // namespace

Matrix Overview::trainingOn(const Plane& plane) const
{
    return plane.isFlat() ? plane.project(training) : trainingAmongNeighbours;
}

Matrix Overview::testOn(const Plane& plane) const
{
    return plane.isFlat() ? plane.project(test) : testAmongNeighbours;
}

Overview makeOverview(const Dataset& data)
{
    // More marks than these would only hide each other.
    Overview overview{data.training.head(Overview::mostTrainingRows), data.test.head(Overview::mostTestRows)};
    const LabelledRows& rows = overview.training;
    overview.tellingPairs = pairsByRelevance(rows, 6);
    overview.pixels = Pixels(data);
    for (int column = 0; column < rows.columns(); ++column)
        overview.jitter.push_back(jitterOf(data, rows, column));
    if (rows.columns() <= 2) {
        overview.firstPlane = overview.planeOf(0, rows.columns() - 1);
        return overview;
    }
    const Plane principal = Plane::ofPrincipalComponents(rows.features);
    const Plane neighbours = Plane::ofNeighbours(rows.head(1200).features);
    overview.projections = {principal, Plane::separating(data.learning().head(3000), principal), neighbours};
    overview.trainingAmongNeighbours = neighbours.project(rows);
    overview.testAmongNeighbours = neighbours.project(overview.test);
    overview.firstPlane = clearestProjection(overview, data.validation.head(1000));
    return overview;
}

Region fittedRegion(const Overview& overview, const Plane& plane, const LabelledRows* points)
{
    const Region rows = regionAround(overview.trainingOn(plane));
    const Region others = points != nullptr ? regionAround(plane.project(*points)) : rows;
    return {std::min(rows.left, others.left), std::max(rows.right, others.right), std::min(rows.bottom, others.bottom),
            std::max(rows.top, others.top)};
}

} // namespace icd
