#include "core/desktop/session/overview.h"

#include "core/desktop/geometry/nearby_answers.h"
#include "core/learners/decision_tree.h"

#include "core/base/neighbours.h"
#include "core/findings/real_rows.h"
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

/// The plane on which a validation row's label is best told from its neighbours', once each has its handicap in Brier's
/// score. The plainer an axis, the more it says.
Plane clearestOf(const std::vector<std::pair<Plane, float>>& planes, const Overview& overview,
                 const LabelledRows& validation)
{
    std::pair best(std::numeric_limits<float>::infinity(), 0);
    for (int index = 0; index < std::ssize(planes); ++index) {
        const auto& [plane, handicap] = planes[index];
        const NearbyAnswers labels(plane, overview.trainingOn(plane), overview.training.labels.targets());
        const Matrix errors = labels.at(plane.place(validation.features)) - validation.labels.targets();
        best = std::min(best, {errors.rowwise().squaredNorm().mean() + handicap, index});
    }
    return planes[best.second].first;
}

/// By the errors of nearest neighbours on each. The allowance is a fifth of the labels' variance.
bool isNearlyAsClear(const Plane& plain, const Plane& other, const LabelledRows& rows, const LabelledRows& validation)
{
    const Matrix known = rows.labels.targets();
    const Matrix asked = validation.labels.targets();
    const auto errorOn = [&](const Plane& plane) {
        const Eigen::MatrixXi nearest = nearestAmong(plane.place(validation.features), plane.place(rows.features),
                                                     static_cast<int>(std::sqrt(rows.size())));
        float error = 0;
        for (int row = 0; row < validation.size(); ++row)
            error += (known(nearest.row(row), Eigen::indexing::all).colwise().mean() - asked.row(row)).squaredNorm();
        return error;
    };
    return errorOn(plain) - errorOn(other) <= 0.2F * (asked.rowwise() - known.colwise().mean()).squaredNorm();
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

std::pair<Matrix, Matrix> Overview::marksOn(const Plane& plane) const
{
    Matrix ofTraining = trainingOn(plane);
    Matrix ofTest = testOn(plane);
    for (const int row : gapsOn(plane))
        (row < ofTraining.rows() ? ofTraining.row(row) : ofTest.row(row - ofTraining.rows())).setConstant(outOfSight);
    return {ofTraining, ofTest};
}

std::vector<int> Overview::gapsOn(const Plane& plane) const
{
    std::vector<int> rows;
    if (plane.kind() == Plane::Kind::Columns && !gaps.empty())
        std::ranges::set_union(gaps[plane.column(0)], gaps[plane.column(1)], std::back_inserter(rows));
    return rows;
}

Overview makeOverview(const Dataset& data, const Overview* earlier)
{
    // More marks than these would only hide each other.
    Overview overview{data.training.head(Overview::mostTrainingRows), data.test.head(Overview::mostTestRows)};
    const LabelledRows& rows = overview.training;
    overview.tellingPairs = pairsByRelevance(rows, 6);
    overview.pixels = Pixels(data);
    const RealRows real(data);
    for (int column = 0; column < rows.columns(); ++column) {
        overview.jitter.push_back(jitterOf(data, rows, column));
        std::vector<int>& gaps = overview.gaps.emplace_back(
            indices(data.encoding.features[column].missingShare > 0 ? rows.size() + overview.test.size() : 0));
        std::erase_if(gaps, [&](int row) {
            return !real.isFilledIn(row < rows.size() ? row : real.ofTest(row - rows.size()), column);
        });
    }
    if (rows.columns() <= 2) {
        overview.firstPlane = overview.clearestProjection = overview.planeOf(0, rows.columns() - 1);
        return overview;
    }
    if (earlier != nullptr) {
        overview.projections = earlier->projections;
    } else {
        const Plane principal = Plane::ofPrincipalComponents(rows.features);
        overview.projections = {principal, Plane::separating(data.learning().head(3000), principal),
                                Plane::ofNeighbours(rows.head(1200).features)};
    }
    const std::vector<Plane>& projections = overview.projections;
    overview.trainingAmongNeighbours = projections[2].project(rows);
    overview.testAmongNeighbours = projections[2].project(overview.test);
    const LabelledRows validation = data.validation.head(1000);
    overview.clearestProjection =
        clearestOf({{projections[0], 0}, {projections[1], 0.01F}, {projections[2], 0.05F}}, overview, validation);
    const ColumnPair& pair = overview.tellingPairs[0];
    const Plane columns = overview.planeOf(pair.first, pair.second);
    overview.firstPlane =
        isNearlyAsClear(columns, overview.clearestProjection, rows, validation) ? columns : overview.clearestProjection;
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
