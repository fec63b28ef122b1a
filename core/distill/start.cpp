#include "core/distill/start.h"

#include "core/base/error.h"
#include "core/base/random.h"
#include "core/learners/k_means.h"
#include "core/nn/model/number_readout.h"

namespace icd {
namespace {

constexpr float repeatNoise = 0.02F; // In standard deviations.
constexpr double leastShare = 0.25;  // Of an equal share: a rare class still needs some points.

constexpr int labelKnots = 4;     // More cost time and gain nothing, since the points learn their labels.
constexpr int mostCentres = 1000; // Of one class. More random rows than this cover it well enough.

constexpr float rankShare = 0.7F; // Of a transformed column. The rest is its plain value, which keeps the tails apart.
constexpr int curveSegments = 64;
constexpr float outlierReach = 1000; // In standard deviations.

Eigen::ArrayXd classShares(const LabelledRows& rows)
{
    Eigen::ArrayXd sizes = Eigen::ArrayXd::Zero(rows.labels.strataCount());
    for (int row = 0; row < rows.size(); ++row)
        sizes[rows.labels.stratum(row)] += rows.labels.weight(row);
    return sizes / sizes.sum();
}

/// One point for each class, and then each further one to the class that lacks most; the first such, in a tie.
Eigen::ArrayXi apportion(int points, const Eigen::ArrayXd& weights)
{
    const Eigen::ArrayXd due = points * weights / weights.sum();
    Eigen::ArrayXi counts = Eigen::ArrayXi::Ones(weights.size());
    for (Eigen::Index given = weights.size(); given < points; ++given) {
        const Eigen::ArrayXd lack = due - counts.cast<double>();
        ++counts[std::ranges::max_element(lack) - lack.begin()];
    }
    return counts;
}

/// Brings to the front of `rows`, which are in random order, the one nearest to each of `count` k-means centres.
void putCentresFirst(std::vector<int>& rows, int count, const Matrix& features, const std::vector<ColumnCurve>& curves,
                     const StopToken& stop)
{
    const std::vector<int> sample(
        rows.begin(), rows.begin() + std::min<std::ptrdiff_t>(std::ssize(rows), std::max(2000, 10 * count)));
    Matrix places = alongCurves(features(sample, Eigen::indexing::all), curves);
    const Matrix centres = centresOf(places, count, count > 50 ? 5 : 20, stop);
    for (int centre = 0; centre < count; ++centre) {
        stop.check();
        Eigen::Index nearest = 0;
        (places.bottomRows(places.rows() - centre).rowwise() - centres.row(centre))
            .rowwise()
            .squaredNorm()
            .minCoeff(&nearest);
        places.row(centre).swap(places.row(centre + nearest));
        std::swap(rows[centre], rows[centre + nearest]);
    }
}

/// Rows with a numeric label are all of one class here.
LabelledRows drawPoints(const LabelledRows& training, const Eigen::ArrayXi& counts, const DistillSettings& settings,
                        const std::vector<ColumnCurve>& curves, const StopToken& stop)
{
    const Matrix cells = training.isRegression() ? training.cells() : Matrix();
    std::vector<std::vector<int>> rowsOfClass(counts.size());
    for (int row = 0; row < training.size(); ++row)
        rowsOfClass[training.isRegression() ? 0 : training.labels.stratum(row)].push_back(row);

    Random random(settings.seed, Stream::Start);
    std::vector<int> chosen;
    std::vector<int> repeats;
    for (int label = 0; label < counts.size(); ++label) {
        std::vector<int>& rows = rowsOfClass[label];
        const auto available = static_cast<int>(rows.size());
        if (available == 0)
            throw InputError("class-without-rows", "A class has no training rows", "give every class at least one");
        random.shuffle(rows);
        if (settings.isBest() && !settings.randomStart && counts[label] < available && counts[label] <= mostCentres)
            putCentresFirst(rows, counts[label], training.isRegression() ? cells : training.features, curves, stop);
        for (int drawn = 0; drawn < counts[label]; ++drawn) {
            if (drawn >= available)
                repeats.push_back(static_cast<int>(chosen.size()));
            chosen.push_back(rows[drawn < available ? drawn : random.below(available)]);
        }
    }

    // Identical points get identical gradients, and would never part. Constant columns are left so, since the model
    // would rescale their noise to the size of a real column.
    LabelledRows context = training.pick(chosen);
    const Eigen::RowVectorXf range = context.features.colwise().maxCoeff() - context.features.colwise().minCoeff();
    for (const int point : repeats) {
        for (int column = 0; column < context.columns(); ++column)
            context.features(point, column) +=
                range[column] > 0 ? repeatNoise * static_cast<float>(random.normal()) : 0;
    }
    return context;
}

Context numericStart(const DistillProblem& problem, const DistillSettings& settings, int tunableHeads,
                     const std::vector<ColumnCurve>& curves, const StopToken& stop)
{
    const std::span<const float> landmarks = problem.landmarksOf(problem.training.columns());
    const std::vector<float> labels =
        landmarks.empty() ? problem.training.labels.numbers() : std::vector(landmarks.begin(), landmarks.end());
    const Context shape(problem.training.head(0), {.curves = curves,
                                                   .labelKnots = knotsAmong(labels, labelKnots),
                                                   .labelRange = problem.labelRange,
                                                   .logLink = problem.logLink,
                                                   .extrapolation = problem.extrapolation()});
    const auto knots = std::ssize(shape.parameters.labelKnots);
    const LabelledRows drawn =
        drawPoints(problem.training, Eigen::ArrayXi::Constant(1, settings.points), settings, shape.cellCurves(), stop);
    std::vector<int> order = indices(drawn.size());
    std::ranges::stable_sort(order, {}, [&](int point) { return drawn.labels.numbers()[point]; });
    Context context(drawn.pick(order), shape.parameters);
    if (settings.isBest()) {
        context.parameters.readout = Matrix::Zero(ContextParameters::readoutRows, knots);
        context.parameters.columnWeights = Matrix::Zero(tunableHeads, context.columns() + knots);
    }
    return context;
}

} // namespace

std::vector<ColumnCurve> quantileTransforms(const DistillProblem& problem)
{
    std::vector<ColumnCurve> curves(problem.training.columns());
    for (int column = 0; column < problem.training.columns(); ++column) {
        if (std::ranges::count(problem.categories, column, &CategoryGrid::column) == 0)
            curves[column] = quantileTransform(problem.sampleOf(column), problem.landmarksOf(column));
    }
    return curves;
}

ColumnCurve quantileTransform(std::vector<float> cells, std::span<const float> landmarks)
{
    // A value that k rows share gets the room of √k, or a column of mostly zeros would have none left for the rest.
    std::ranges::sort(cells);
    std::vector<std::pair<float, double>> places;
    double length = 0;
    for (auto first = cells.begin(); first != cells.end();) {
        const auto last = std::upper_bound(first, cells.end(), *first);
        const double room = std::sqrt(last - first);
        places.emplace_back(*first, length + room / 2);
        length += room;
        first = last;
    }
    if (!landmarks.empty()) {
        std::vector<std::pair<float, double>> rounded;
        for (const float landmark : landmarks) {
            const auto above = std::ranges::lower_bound(places, landmark, {}, &std::pair<float, double>::first);
            const double after = above == places.end() ? length : above->second;
            const double before = above == places.begin() ? 0 : above[-1].second;
            rounded.emplace_back(landmark,
                                 above != places.end() && above->first == landmark ? after : (before + after) / 2);
        }
        places = std::move(rounded);
    }
    if (places.size() < 3)
        return {};

    ColumnCurve curve;
    const auto addKnot = [&](float value, double place) {
        const double rank = std::sqrt(12) * (place / length - 0.5); // With a variance of about 1.
        const float level = std::lerp(value, static_cast<float>(rank), rankShare);
        if (curve.from.empty() || (value > curve.from.back() && level > curve.to.back())) {
            curve.from.push_back(value);
            curve.to.push_back(level);
        }
    };
    addKnot(places.front().first - 1, places.front().second);
    double lastKnot = -length;
    for (const auto& [value, place] : places) {
        if (place - lastKnot >= length / curveSegments || value == places.back().first) {
            addKnot(value, place);
            lastKnot = place;
        }
    }
    addKnot(places.back().first + 1, places.back().second);
    if (landmarks.empty())
        return curve;
    // The scale knows nothing of outliers, so the curve levels off before they drown every other column.
    curve.from.insert(curve.from.begin(), curve.from.front() - outlierReach);
    curve.to.insert(curve.to.begin(), curve.to.front() - 1);
    curve.from.push_back(curve.from.back() + outlierReach);
    curve.to.push_back(curve.to.back() + 1);
    return curve;
}

Context startingContext(const DistillProblem& problem, const DistillSettings& settings, int tunableHeads,
                        const StopToken& stop)
{
    const bool isTuned = settings.isBest() && tunableHeads > 0;
    const std::vector<ColumnCurve> curves = isTuned ? quantileTransforms(problem) : std::vector<ColumnCurve>();
    if (problem.training.isRegression())
        return numericStart(problem, settings, tunableHeads, curves, stop);

    // The best recipe gives points to the classes by their sizes, and offsets make up the difference.
    const int classes = problem.training.labels.classCount();
    const Eigen::ArrayXd shares = classShares(problem.training);
    const Eigen::ArrayXd weights =
        settings.isBest() ? shares.max(leastShare / classes).eval() : Eigen::ArrayXd::Ones(classes).eval();
    Context context(drawPoints(problem.training, apportion(settings.points, weights), settings, curves, stop),
                    {.curves = curves});
    if (settings.isBest())
        context.parameters.classOffsets = (shares / classShares(context)).log().cast<float>().transpose();
    if (isTuned) {
        context.parameters.labelShifts = Matrix::Zero(context.size(), classes);
        context.parameters.columnWeights = Matrix::Zero(tunableHeads, context.columns() + classes);
    }
    return context;
}

} // namespace icd
