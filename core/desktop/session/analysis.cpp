#include "core/desktop/session/analysis.h"

namespace icd {

namespace {

/// The worst first. A learner with no intervals has its worst tenth.
std::vector<int> rowsOutsideIntervals(const Matrix& answers, const LabelledRows& rows)
{
    std::vector<int> outside = LabelledRows::firstRows(rows.size());
    std::ranges::stable_sort(outside, std::greater(), [&](int row) {
        return std::fmax(0.0F, std::abs(answers(row, PredictedValue) - rows.values[row]));
    });
    if (answers.cols() <= UpperEnd)
        outside.resize(outside.size() / 10);
    else
        std::erase_if(outside, [&](int row) {
            return rows.values[row] >= answers(row, LowerEnd) && rows.values[row] <= answers(row, UpperEnd);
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

DecisionMap curveOfView(const Classifier& classify, const Overview& overview, const ViewRequest& view,
                        const MapDetail& detail, const StopToken& stop)
{
    const int count = std::min(detail.side, detail.queries);
    Matrix positions = Matrix::Zero(count, 2);
    positions.col(0).setLinSpaced(view.region.left, view.region.right);
    DecisionMap map{view.region, 0, {}, {}, {}, count};
    if (usesNearbyRows(view)) {
        map.curve = nearbyAnswersOf(classify, overview, view.plane, detail.queries, stop).at(positions);
        map.queries = std::min(detail.queries, overview.training.size());
        map.presence.assign(count, 1);
    } else {
        map.curve = classify(view.plane.lift(positions), stop);
    }
    return map;
}

} // namespace

SnapshotPtr snapshotOf(LabelledRows context)
{
    Snapshot snapshot;
    snapshot.pinned.resize(context.size());
    snapshot.context = std::move(context);
    return std::make_shared<const Snapshot>(std::move(snapshot));
}

Evaluation evaluate(const Classifier& classify, const LabelledRows& rows, const Decision& decision,
                    const StopToken& stop)
{
    Evaluation result{rows.size(), classify(rows.features, stop)};
    if (rows.isNumeric()) {
        result.scores = score(result.answers, rows);
        result.mistakes = rowsOutsideIntervals(result.answers, rows);
        return result;
    }
    const Matrix& probabilities = result.answers;
    result.scores = score(probabilities, rows.labels);
    result.calibration = calibrationOf(probabilities, rows.labels);
    result.plainConfusion = confusion(probabilities, rows.labels);
    applyDecision(result, rows.labels, decision);
    for (int label = 0; label < rows.classes; ++label) {
        const std::vector<RocPoint> curve = rocCurve(probabilities, rows.labels, label);
        std::vector<RocPoint>& drawn = result.roc.emplace_back();
        const std::size_t stride = 1 + curve.size() / 300;
        for (std::size_t point = 0; point < curve.size(); ++point) {
            if (point % stride == 0 || point + 1 == curve.size())
                drawn.push_back(curve[point]);
        }
    }
    return result;
}

void applyDecision(Evaluation& evaluation, std::vector<int> labels, const Decision& decision)
{
    if (evaluation.scores.isOfNumbers)
        return;
    labels.resize(evaluation.rows);
    const std::vector<int>& predicted = evaluation.predicted = decision.classesFor(evaluation.answers);
    evaluation.confusion = confusion(predicted, labels, evaluation.answers.cols());
    evaluation.mistakes = LabelledRows::firstRows(evaluation.rows);
    std::erase_if(evaluation.mistakes, [&](int row) { return predicted[row] == labels[row]; });
    std::ranges::stable_sort(evaluation.mistakes, {},
                             [&](int row) { return std::fmax(0.0F, evaluation.answers(row, labels[row])); });
}

DecisionMap mapOf(const Classifier& classify, const Plane& plane, const Region& region, const MapDetail& detail,
                  const StopToken& stop)
{
    return computeMap([&](const Matrix& positions) { return classify(plane.lift(positions), stop); }, region, detail);
}

bool usesNearbyRows(const ViewRequest& view)
{
    return view.plane.hidesColumns() && !(view.slices && view.plane.isFlat());
}

NearbyAnswers nearbyAnswersOf(const Classifier& classify, const Overview& overview, const Plane& plane, int rows,
                              const StopToken& stop)
{
    const Matrix asked = overview.training.head(rows).features;
    return {plane, plane.isFlat() ? plane.place(asked) : Matrix(overview.trainingAmongNeighbours.topRows(asked.rows())),
            classify(asked, stop)};
}

DecisionMap mapOfView(const Classifier& classify, const Overview& overview, const ViewRequest& view,
                      const Decision& decision, const MapDetail& detail, const StopToken& stop)
{
    const LabelledRows& known = overview.training;
    if (known.isNumeric() && view.plane.isLine())
        return curveOfView(classify, overview, view, detail, stop);
    const auto supportOf = [&](const Matrix& answers) {
        return known.isNumeric() ? bandSupport(answers, known.scale) : decision.support(answers);
    };
    const Region& region = view.region;
    DecisionMap map;
    if (usesNearbyRows(view)) {
        const NearbyAnswers nearby = nearbyAnswersOf(classify, overview, view.plane, detail.queries, stop);
        const auto smoothed = [&](const Matrix& positions) {
            stop.check();
            return supportOf(nearby.at(positions));
        };
        map = computeMap(smoothed, region, {detail.side, std::clamp(detail.queries, 2500, 8000)});
        nearby.fade(map, overview.trainingOn(view.plane));
        map.queries = std::min(detail.queries, overview.training.size());
    } else {
        map = mapOf([&](const Matrix& rows, const StopToken& token) { return supportOf(classify(rows, token)); },
                    view.plane, region, detail, stop);
    }
    if (known.isNumeric())
        std::ranges::fill(map.margin, 1);
    if (!view.plane.hidesColumns())
        return map;
    const Matrix answers = classify(overview.test.head(detail.queries / 3).features, stop);
    const std::vector<int> own =
        known.isNumeric() ? predictedClasses(supportOf(answers)) : decision.classesFor(answers);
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

double validationLoss(const Model& model, const Dataset& data, const LabelledRows& context, const StopToken& stop)
{
    return model.score(context, data.validation.head(1000), stop).loss;
}

PointReport reportOnPoint(const Model& model, const Dataset& data, const LabelledRows& context, int point,
                          const StopToken& stop)
{
    return {point, nearestRows(context.features.row(point), data.training.features, 3),
            validationLoss(model, data, context, stop), validationLoss(model, data, context.without(point), stop)};
}

} // namespace icd
