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
    // A date has the effects of its parts too.
    std::vector<std::string> names;
    Matrix columnOfFeature = Matrix::Zero(
        context.points.columns(), std::ranges::count(encoding.features, DatePart::Whole, &FeatureEncoding::part));
    for (int feature = 0; feature < context.points.columns(); ++feature) {
        if (encoding.features[feature].part == DatePart::Whole)
            columns.push_back({"effect_" + names.emplace_back(encoding.featureName(feature)), ValueKind::Number});
        columnOfFeature(feature, std::ssize(names) - 1) = 1;
    }
    const int fixedClass = context.decision.thresholdClass >= 0 && context.rarerClass() >= 0
                               ? context.decision.thresholdClass
                               : context.rarerClass();
    QueryStream queries(job, context, columns, stop);

    const Predict predict = [&](const Matrix& rows, const StopToken& token) { return predictor.answers(rows, token); };
    Importance importance;
    for (double shareDone = 0; queries.next(); shareDone = queries.share()) {
        const Matrix& rows = queries.features();
        for (int row = 0; row < rows.rows(); ++row) {
            RowEffects found = effectsAt(predict, context.points, context.decision, rows.row(row), stop, fixedClass);
            found.effects = (found.effects * columnOfFeature).eval();
            std::vector<std::string> answer =
                encoding.isRegression()
                    ? std::vector{label.exactText(found.explained()), label.exactText(found.baseValue)}
                    : std::vector{encoding.classes()[found.predicted],
                                  numberText(found.answers.outputs()(0, found.effectsOn)), numberText(found.baseValue)};
            std::ranges::transform(found.effects, std::back_inserter(answer), numberText<float>);
            queries.write(row, answer);
            importance.add(found);
            if (progress)
                progress(std::lerp(shareDone, queries.share(), (row + 1.0) / static_cast<double>(rows.rows())));
        }
    }
    const Notes onQueries = queries.finish();

    ExplanationSummary summary{importance.rows, {}, predictor.model().name, predictor.model().notes(), context.notes};
    for (int feature = 0; feature < std::ssize(names) && importance.rows > 0; ++feature)
        summary.importance.emplace_back(names[feature], importance.ofColumns[feature]);
    std::ranges::stable_sort(summary.importance, std::greater(), &std::pair<std::string, double>::second);
    append(summary.notes, onQueries);
    if (fixedClass >= 0)
        summary.notes.push_back(
            {"effects-for-class",
             fmt::format("In every row, the probability, the baseline and the effects are those of {}",
                         inQuotes(encoding.classes()[fixedClass]))});
    return summary;
}

} // namespace icd
