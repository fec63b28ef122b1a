#include "core/distill/vote/vote_start.h"

#include "core/nn/architectures/vote/vote.h"

namespace icd {
namespace {

// Chosen on validation rows.
constexpr int mostBendSegments = 256;

constexpr int mostBendKnots = 4000; // Over all columns of a wide table.
constexpr float bendReach = 3;      // In standard deviations.
constexpr int relevanceSegments = 8;
constexpr float startingSharpness = 3; // The length of a head's weights.
constexpr float weightNoise = 0.6F;
constexpr float placeNoise = 0.5F;
constexpr float placeShare = 0.7F;

/// A short table would be learnt by heart through many, and a long one repays them.
int bendSegmentsFor(int rows)
{
    return std::min(rows / 20, std::max(64, rows / 140));
}

PlaceGrid gridOfCategories(const CategoryGrid& categories)
{
    const float placeOfZero = -categories.first / categories.spacing;
    const bool placesUnknown =
        categories.count > fewCategories && std::abs(placeOfZero - std::round(placeOfZero)) > 0.01F;
    return {std::max(2, categories.count) + (placesUnknown ? 1 : 0), categories.first, categories.spacing, true,
            placesUnknown};
}

PlaceGrid gridOfNumbers(std::vector<float> cells, const ColumnCurve& curve, int mostSegments)
{
    std::ranges::sort(cells);
    cells.erase(std::ranges::unique(cells).begin(), cells.end());
    const int segments = std::clamp(2 * static_cast<int>(cells.size()) - 3, 1, mostSegments);
    const float low = std::max(-bendReach, curve(cells.front()));
    const float range = std::max(1e-3F, std::min(bendReach, curve(cells.back())) - low);
    return {segments + 1, low, range / static_cast<float>(segments)};
}

/// The mean targets at a grid's knots, drawn towards 0.
struct KnotMeans {
    KnotMeans(const PlaceGrid& grid, const Eigen::VectorXf& cells, const Matrix& targets)
        : means(Matrix::Zero(grid.knots, targets.cols())), rows(Eigen::ArrayXf::Zero(grid.knots))
    {
        for (int row = 0; row < cells.size(); ++row) {
            const int knot = nearestKnot(grid, cells[row]);
            means.row(knot) += targets.row(row);
            ++rows[knot];
        }
        means.array().colwise() /= rows + 10;
    }

    /// The share of the targets' variance that they explain, less what chance would.
    float explained(const Matrix& targets) const
    {
        const float chance = (rows / (rows + 10)).square().sum() / rows.sum();
        return std::max(0.0F, (means.rowwise().squaredNorm().array() * rows).sum() / (targets.squaredNorm() + 1e-9F) -
                                  chance);
    }

    Eigen::VectorXf placesInAHead(Random& random) const
    {
        Eigen::VectorXf direction(means.cols());
        for (float& share : direction)
            share = static_cast<float>(random.normal());
        Eigen::ArrayXf places = means * direction;
        places *= placeShare / (std::sqrt((places.square() * rows).sum() / rows.sum()) + 1e-6F);
        for (int knot = 0; knot < places.size(); ++knot)
            places[knot] += placeNoise * static_cast<float>(random.normal()) * rows[knot] / (rows[knot] + 30);
        return places;
    }

    Matrix means;
    Eigen::ArrayXf rows;
};

} // namespace

int nearestKnot(const PlaceGrid& grid, float cell)
{
    if (grid.placesUnknown && cell == 0)
        return grid.knots - 1;
    const auto last = static_cast<float>(grid.knots - (grid.placesUnknown ? 2 : 1));
    return static_cast<int>(std::lround(std::clamp((cell - grid.first) / grid.spacing, 0.0F, last)));
}

Context withVoteParameters(Context points, const DistillProblem& problem, const DistillSettings& settings)
{
    const int columns = points.columns();
    const LabelledRows sample = problem.training.head(30'000);
    const Labels labels = inLogs(sample.labels, problem.logLink);
    const Eigen::RowVectorXf mean = labels.meanTargets();
    const Matrix targets = labels.weightColumn().matrix().asDiagonal() * (labels.targets().rowwise() - mean);

    ContextParameters& parameters = points.parameters;
    int knots = 0;
    for (int column = 0; column < columns; ++column) {
        const auto categories = std::ranges::find(problem.categories, column, &CategoryGrid::column);
        parameters.grids.push_back(
            categories != problem.categories.end()
                ? gridOfCategories(*categories)
                : gridOfNumbers(problem.landmarksOf(column).empty() ? problem.sampleOf(column)
                                                                    : problem.landmarks[column],
                                parameters.curves[column],
                                std::clamp(std::min(mostBendKnots / columns, bendSegmentsFor(problem.training.size())),
                                           6, mostBendSegments)));
        knots += parameters.grids.back().knots;
    }

    Random random(settings.seed, Stream::Start, 1);
    Matrix& weights = parameters.columnWeights = Matrix::Zero(columns + 1 + knots, voteHeads);
    Eigen::VectorXf relevance(columns);
    for (int column = 0, start = columns + 1; column < columns; start += parameters.grids[column++].knots) {
        PlaceGrid coarse = parameters.grids[column];
        if (!coarse.isCategory)
            coarse = {relevanceSegments + 1, coarse.first,
                      coarse.spacing * static_cast<float>(coarse.knots - 1) / relevanceSegments};
        const KnotMeans found(coarse, sample.features.col(column).unaryExpr(std::cref(parameters.curves[column])),
                              targets);
        relevance[column] = std::cbrt(found.explained(targets) + 0.003F);
        for (int head = 0; head < voteHeads && coarse.isCategory; ++head)
            weights.col(head).segment(start, coarse.knots) = found.placesInAHead(random);
    }
    weights.topRows(columns).colwise() = (startingSharpness * relevance.normalized()).array().log().matrix();
    for (float& weight : weights.topRows(columns).reshaped())
        weight += weightNoise * static_cast<float>(random.normal());

    parameters.labelShifts = Matrix::Zero(points.size(), plainVotes(points.labels).cols() + voteHeads);
    parameters.readout = {};
    if (!parameters.logLink.empty())
        parameters.labelShifts.col(0) =
            inLogs(points.labels, parameters.logLink).numberColumn() - points.labels.numberColumn();
    if (points.isRegression())
        parameters.labelKnots = {parameters.labelKnots.front(), parameters.labelKnots.back()};
    else
        parameters.classOffsets = (mean.array() + 0.5F / static_cast<float>(sample.size())).log();
    return points;
}

} // namespace icd
