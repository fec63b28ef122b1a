#include "core/pipeline/explain/explanation.h"

#include "core/pipeline/explain/effects.h"
#include "core/pipeline/predict/query_stream.h"

namespace icd {

ExplanationSummary explainFile(const PredictionJob& job, const ReportProgress& progress, const StopToken& stop)
{
    const Predictor predictor = predictorFor(job, stop);
    const FittedContext& context = predictor.context();
    const Encoding& encoding = context.encoding;
    std::vector<OutputColumn> columns{
        {"prediction"}, {"probability", ValueKind::Number}, {"baseline", ValueKind::Number}};
    const FeatureEncoding label = encoding.predictedLabel();
    if (encoding.isRegression())
        columns = {{"prediction", label.kind}, {"baseline", label.kind}};
    for (int feature = 0; feature < context.points.columns(); ++feature)
        columns.push_back({"effect_" + encoding.featureName(feature), ValueKind::Number});
    QueryStream queries(job, context, columns, stop);

    const Predict predict = [&](const Matrix& rows, const StopToken& token) { return predictor.answers(rows, token); };
    Importance importance;
    for (double shareDone = 0; queries.next(); shareDone = queries.share()) {
        const Matrix& rows = queries.features();
        for (int row = 0; row < rows.rows(); ++row) {
            const RowEffects found = effectsAt(predict, context.points, context.decision, rows.row(row), stop);
            std::vector<std::string> answer =
                encoding.isRegression()
                    ? std::vector{label.exactText(found.explained()), label.exactText(found.baseValue)}
                    : std::vector{encoding.classes()[found.predicted], numberText(found.explained()),
                                  numberText(found.baseValue)};
            std::ranges::transform(found.effects, std::back_inserter(answer), numberText<float>);
            queries.write(row, answer);
            importance.add(found);
            if (progress)
                progress(std::lerp(shareDone, queries.share(), (row + 1.0) / static_cast<double>(rows.rows())));
        }
    }
    const Notes onQueries = queries.finish();

    ExplanationSummary summary{importance.rows, {}, predictor.model().name, predictor.model().notes(), context.notes};
    for (int feature = 0; feature < context.points.columns() && importance.rows > 0; ++feature)
        summary.importance.emplace_back(encoding.featureName(feature), importance.ofColumns[feature]);
    std::ranges::stable_sort(summary.importance, std::greater(), &std::pair<std::string, double>::second);
    append(summary.notes, onQueries);
    return summary;
}

} // namespace icd
