#include "core/desktop/session/analysis.h"
#include "core/base/number_link.h"
#include "core/nn/architectures/vote/vote.h"

namespace icd {

namespace {

/// The worst first. A learner with no intervals has its worst tenth.
std::vector<int> rowsOutsideIntervals(const Answers& answers, const Labels& labels)
{
    std::vector<int> outside = indices(answers.size());
    std::ranges::stable_sort(outside, std::greater(), [&](int row) {
        return std::fmax(0.0F, std::abs(answers.numbers()[row] - labels.numbers()[row]));
    });
    if (!answers.hasIntervals())
        outside.resize(outside.size() / 10);
    else
        std::erase_if(outside, [&](int row) {
            return labels.numbers()[row] >= answers.numbers(LowerEnd)[row] &&
                   labels.numbers()[row] <= answers.numbers(UpperEnd)[row];
        });
    return outside;
}

/// Shares in which each prediction's band leads. Their logs are linear in the prediction, so a map's boundaries are its
/// contours, and are as easy to interpolate as it is.
Matrix bandSupport(const Matrix& answers, const LabelScale& scale)
{
    constexpr float gain = 0.2F;
    Matrix logs = Matrix::Zero(answers.rows(), std::ssize(scale.edges) + 1);
    for (Eigen::Index band = 1; band < logs.cols(); ++band)
        logs.col(band) =
            logs.col(band - 1).array() + gain * (answers.col(PredictedValue).array() - scale.edges[band - 1]);
    return (logs.colwise() - logs.rowwise().maxCoeff()).array().exp();
}

DecisionMap curveOfView(const Predict& predict, const Overview& overview, const ViewRequest& view,
                        const MapDetail& detail, const StopToken& stop)
{
    const int count = std::min(detail.side, detail.queries);
    Matrix positions = Matrix::Zero(count, 2);
    positions.col(0).setLinSpaced(view.region.left, view.region.right);
    DecisionMap map{view.region, 0, {}, {}, {}, count};
    if (usesNearbyRows(view)) {
        map.curve = nearbyAnswersOf(predict, overview, view.plane, detail.queries, stop).at(positions);
        map.queries = std::min(detail.queries, overview.training.size());
        map.presence.assign(count, 1);
    } else {
        map.curve = predict(view.plane.lift(positions), stop).outputs();
    }
    return map;
}

} // namespace

SnapshotPtr snapshotOf(Context context)
{
    Snapshot snapshot;
    snapshot.pinned.resize(context.size());
    snapshot.context = std::move(context);
    return std::make_shared<const Snapshot>(std::move(snapshot));
}

Evaluation evaluate(const Predict& predict, const LabelledRows& rows, const Decision& decision, const StopToken& stop)
{
    const Answers answers = predict(rows.features, stop);
    return {rows.size(), answers, score(answers, rows.labels), mistakesOf(answers, rows.labels, decision)};
}

std::vector<int> mistakesOf(const Answers& answers, const Labels& labels, const Decision& decision)
{
    if (answers.isRegression())
        return rowsOutsideIntervals(answers, labels);
    const Matrix& probabilities = answers.probabilities();
    const std::vector<int> predicted = decision.classesFor(probabilities);
    std::vector<int> mistakes = indices(answers.size());
    std::erase_if(mistakes, [&](int row) { return predicted[row] == labels.stratum(row); });
    std::ranges::stable_sort(mistakes, {},
                             [&](int row) { return std::fmax(0.0F, probabilities(row, labels.stratum(row))); });
    return mistakes;
}

DecisionMap mapOf(const Predict& predict, const Plane& plane, const Region& region, const MapDetail& detail,
                  const StopToken& stop)
{
    return computeMap([&](const Matrix& positions) { return predict(plane.lift(positions), stop).outputs(); }, region,
                      detail);
}

bool usesNearbyRows(const ViewRequest& view)
{
    return view.plane.hidesColumns() && !(view.slices && view.plane.isFlat());
}

NearbyAnswers nearbyAnswersOf(const Predict& predict, const Overview& overview, const Plane& plane, int rows,
                              const StopToken& stop)
{
    const Matrix asked = overview.training.head(rows).features;
    return {plane, plane.isFlat() ? plane.place(asked) : Matrix(overview.trainingAmongNeighbours.topRows(asked.rows())),
            predict(asked, stop).outputs()};
}

DecisionMap mapOfView(const Predict& predict, const Overview& overview, const ViewRequest& view,
                      const Decision& decision, const MapDetail& detail, const StopToken& stop)
{
    const LabelledRows& known = overview.training;
    if (known.isRegression() && view.plane.isLine())
        return curveOfView(predict, overview, view, detail, stop);
    const auto supportOf = [&](const Matrix& answers) {
        return known.isRegression() ? bandSupport(answers, known.labels.scale()) : decision.support(answers);
    };
    const Region& region = view.region;
    DecisionMap map;
    if (usesNearbyRows(view)) {
        const NearbyAnswers nearby = nearbyAnswersOf(predict, overview, view.plane, detail.queries, stop);
        const auto smoothed = [&](const Matrix& positions) {
            stop.check();
            return supportOf(nearby.at(positions));
        };
        map = computeMap(smoothed, region, {detail.side, std::clamp(detail.queries, 2500, 8000)});
        nearby.fade(map, overview.trainingOn(view.plane));
        map.queries = std::min(detail.queries, overview.training.size());
    } else {
        const auto supportAt = [&](const Matrix& positions) {
            return supportOf(predict(view.plane.lift(positions), stop).outputs());
        };
        map = computeMap(supportAt, region, detail);
    }
    if (known.isRegression())
        std::ranges::fill(map.margin, 1);
    if (!view.plane.hidesColumns())
        return map;
    const Matrix answers = predict(overview.test.head(detail.queries / 3).features, stop).outputs();
    const std::vector<int> own =
        known.isRegression() ? predictedClasses(supportOf(answers)) : decision.classesFor(answers);
    const Matrix places = overview.testOn(view.plane);
    for (int row = 0; row < std::ssize(own); ++row) {
        const float x = places(row, 0);
        const float y = places(row, 1);
        if (x >= region.left && x <= region.right && y >= region.bottom && y <= region.top) {
            ++map.checkedRows;
            map.agreeingRows += map.classAt(x, y) == own[row] ? 1 : 0;
        }
    }
    return map;
}

RowExplanation explainRow(const Run& run, const Context& points, const Predict& predict, const ViewRequest& view,
                          const StopToken& stop)
{
    Eigen::RowVectorXf cells = RealRows(*run.data()).pick({view.row}).features;
    const Answers unchanged = predict(cells, stop);
    for (const auto& [feature, value] : view.whatIf)
        cells[feature] = value;
    // Of two classes always the same one, so that the signs of effects compare.
    const int rarer = rarerClassOf(run.data()->training.labels.targets().colwise().mean());
    const int chosen = run.decision().thresholdClass;
    const RowEffects found =
        effectsAt(predict, points, run.decision(), cells, stop, rarer >= 0 && chosen >= 0 ? chosen : rarer);
    RowExplanation why{found, view.row, cells, unchanged,
                       relianceAt(run.model().model, points, cells, found.predicted, stop)};
    if (!points.parameters.areForVote())
        return why;
    Matrix votes = ballotAt(points, cells).votes;
    if (points.isRegression()) {
        why.votes = Answers::ofNumbers(fromLogs(votes.col(0), points.parameters.logLink).matrix());
        return why;
    }
    for (auto own : votes.rowwise()) {
        own = (own.array() - own.maxCoeff()).exp().eval();
        own /= own.sum();
    }
    why.votes = Answers::ofClasses(std::move(votes));
    return why;
}

PointReport reportOnPoint(const Model& model, const Dataset& data, const Context& context, int point,
                          const StopToken& stop)
{
    const LabelledRows rows = data.validation.head(1000);
    return {point, nearestRows(context.features.row(point), data.training.features, 3),
            model.score(context, rows, stop).loss(), model.score(context.without(point), rows, stop).loss()};
}

} // namespace icd
