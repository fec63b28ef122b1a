#include "core/pipeline/explain/explanation.h"

#include "core/pipeline/explain/effects.h"
#include "core/serving/predict/query_stream.h"

namespace icd {

Explainer::Explainer(const Predictor& predictor)
    : m_predictor(predictor), m_fixedClass(predictor.context().rarerClass())
{
    const FittedContext& context = predictor.context();
    const Encoding& encoding = context.encoding;
    m_columnOfFeature.setZero(context.points.columns(),
                              std::ranges::count(encoding.features, DatePart::Whole, &FeatureEncoding::part));
    for (int feature = 0; feature < context.points.columns(); ++feature) {
        if (encoding.features[feature].part == DatePart::Whole)
            m_columns.push_back(encoding.featureName(feature));
        m_columnOfFeature(feature, std::ssize(m_columns) - 1) = 1;
    }
    if (m_fixedClass >= 0 && context.decision.thresholdClass >= 0)
        m_fixedClass = context.decision.thresholdClass;
}

RowEffects Explainer::effectsOf(const Eigen::RowVectorXf& row, const StopToken& stop) const
{
    const Predict predict = [&](const Matrix& rows, const StopToken& token) {
        return m_predictor.answers(rows, token);
    };
    RowEffects found =
        effectsAt(predict, m_predictor.context().points, m_predictor.context().decision, row, stop, m_fixedClass);
    found.effects = byColumn(found.effects);
    return found;
}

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
    const Explainer explainer(predictor);
    const std::vector<std::string>& names = explainer.columns();
    const int fixedClass = explainer.fixedClass();
    for (const std::string& name : names)
        columns.push_back({"effect_" + name, ValueKind::Number});
    QueryStream queries(job, context, columns, stop);

    Importance importance;
    for (double shareDone = 0; queries.next(); shareDone = queries.share()) {
        const Matrix& rows = queries.features();
        for (int row = 0; row < rows.rows(); ++row) {
            const RowEffects found = explainer.effectsOf(rows.row(row), stop);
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
