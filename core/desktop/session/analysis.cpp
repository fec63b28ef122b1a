#include "core/desktop/session/analysis.h"

namespace icd {

namespace {

/// The worst first. A learner with no intervals has its worst tenth.
std::vector<int> rowsOutsideIntervals(const Answers& answers, const LabelledRows& rows)
{
    std::vector<int> outside = indices(rows.size());
    std::ranges::stable_sort(outside, std::greater(), [&](int row) {
        return std::fmax(0.0F, std::abs(answers.numbers()[row] - rows.labels.numbers()[row]));
    });
    if (!answers.hasIntervals())
        outside.resize(outside.size() / 10);
    else
        std::erase_if(outside, [&](int row) {
            return rows.labels.numbers()[row] >= answers.numbers(LowerEnd)[row] &&
                   rows.labels.numbers()[row] <= answers.numbers(UpperEnd)[row];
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
    Evaluation result{rows.size(), predict(rows.features, stop)};
    result.scores = score(result.answers, rows.labels);
    if (rows.isRegression()) {
        result.mistakes = rowsOutsideIntervals(result.answers, rows);
        return result;
    }
    const Matrix& probabilities = result.answers.probabilities();
    result.calibration = calibrationOf(probabilities, rows.labels.classes());
    result.plainConfusion = confusion(probabilities, rows.labels.classes());
    applyDecision(result, rows.labels, decision);
    for (int label = 0; label < rows.labels.classCount(); ++label) {
        const std::vector<RocPoint> curve = rocCurve(probabilities, rows.labels.classes(), label);
        std::vector<RocPoint>& drawn = result.roc.emplace_back();
        const std::size_t stride = 1 + curve.size() / 300;
        for (std::size_t point = 0; point < curve.size(); ++point) {
            if (point % stride == 0 || point + 1 == curve.size())
                drawn.push_back(curve[point]);
        }
    }
    return result;
}

void applyDecision(Evaluation& evaluation, const Labels& all, const Decision& decision)
{
    if (evaluation.answers.isRegression())
        return;
    const std::vector<int> labels(all.classes().begin(), all.classes().begin() + evaluation.rows);
    const Matrix& probabilities = evaluation.answers.probabilities();
    const std::vector<int>& predicted = evaluation.predicted = decision.classesFor(probabilities);
    evaluation.confusion = confusion(predicted, labels, probabilities.cols());
    evaluation.mistakes = indices(evaluation.rows);
    std::erase_if(evaluation.mistakes, [&](int row) { return predicted[row] == labels[row]; });
    std::ranges::stable_sort(evaluation.mistakes, {},
                             [&](int row) { return std::fmax(0.0F, probabilities(row, labels[row])); });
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

double validationLoss(const Model& model, const Dataset& data, const Context& context, const StopToken& stop)
{
    return model.score(context, data.validation.head(1000), stop).loss();
}

PointReport reportOnPoint(const Model& model, const Dataset& data, const Context& context, int point,
                          const StopToken& stop)
{
    return {point, nearestRows(context.features.row(point), data.training.features, 3),
            validationLoss(model, data, context, stop), validationLoss(model, data, context.without(point), stop)};
}

} // namespace icd
