#include "core/serving/predict/prediction_job.h"

#include "core/base/metrics/metrics.h"
#include "core/base/metrics/uncertainty.h"
#include "core/base/platform/files.h"
#include "core/data/writing/export_paths.h"
#include "core/serving/export/decision_text.h"
#include "core/serving/predict/query_stream.h"

namespace icd {

namespace {

/// AUC needs all its rows at once. This many bound the memory, and settle it to three decimals.
constexpr std::size_t maxScoredProbabilities = 20'000'000;

/// The answers to the queries that came with a label.
class Scorer {
public:
    explicit Scorer(const Encoding& encoding) : m_labels(encoding.noLabels()) {}

    void add(const Answers& answers, const Labels& labels)
    {
        std::vector<int> known;
        for (int row = 0; row < labels.size() && m_outputs.size() < maxScoredProbabilities; ++row) {
            if (labels.stratum(row) < 0)
                continue;
            known.push_back(row);
            std::ranges::copy(answers.outputs().row(row), std::back_inserter(m_outputs));
        }
        m_labels.append(labels.pick(known));
    }

    void reportIn(PredictionSummary& summary, const FittedContext& context) const
    {
        summary.scoredRows = m_labels.size();
        if (context.encoding.isRegression()) {
            summary.scores = score(Answers::ofNumbers(outputs(NumberOutputs)), m_labels);
            return;
        }
        const Matrix probabilities = outputs(m_labels.classCount());
        const std::vector<int> predicted = context.decision.classesFor(probabilities);
        summary.scores = score(probabilities, m_labels.classes(), predicted, m_labels.weights());
        summary.decision = context.decision;
        summary.classes = context.encoding.classes();
        summary.confusion = confusion(predicted, m_labels.classes(), m_labels.classCount());
        append(summary.notes, neverPredicted(summary.confusion, summary.classes));
    }

private:
    Matrix outputs(int width) const { return Eigen::Map<const Matrix>(m_outputs.data(), m_labels.size(), width); }

    Labels m_labels;
    std::vector<float> m_outputs;
};

void writeAnswers(const Answers& answers, const FittedContext& context, QueryStream& queries)
{
    if (context.encoding.isRegression()) {
        const FeatureEncoding label = context.encoding.predictedLabel();
        for (int row = 0; row < answers.size(); ++row)
            queries.write(row,
                          {label.exactText(answers.numbers()[row]), label.exactText(answers.numbers(LowerEnd)[row]),
                           label.exactText(answers.numbers(UpperEnd)[row])});
        return;
    }
    const std::vector<int> winners = context.decision.classesFor(answers.probabilities());
    std::vector<std::string> cells(answers.probabilities().cols() + 1);
    for (int row = 0; row < answers.size(); ++row) {
        cells[0] = context.encoding.classes()[winners[row]];
        std::ranges::transform(answers.probabilities().row(row), cells.begin() + 1, numberText<float>);
        queries.write(row, cells);
    }
}

} // namespace

std::vector<OutputColumn> answerColumns(const Encoding& encoding)
{
    if (const std::optional<FeatureEncoding>& label = encoding.label)
        return {{"prediction", label->kind}, {"lower", label->kind}, {"upper", label->kind}};
    std::vector<OutputColumn> columns{{"prediction"}};
    for (const std::string& name : encoding.classes())
        columns.push_back({"p_" + name, ValueKind::Number, true});
    return columns;
}

void checkPaths(const PredictionJob& job)
{
    if (job.context == standardStream && job.queries == standardStream)
        throw InputError("usage", "Standard input can hold the context or the queries, but not both", "name a file");
    for (const std::string& input : {job.context, sideFilePath(job.context), job.queries, job.model})
        refuseToOverwrite(input, job.out);
}

FittedContext suitedTo(FittedContext context, const PredictionJob& job)
{
    if (job.reading.columns.task.value_or(context.encoding.task()) != context.encoding.task())
        throw InputError("usage",
                         fmt::format("{} was distilled for {}", job.context, taskName(context.encoding.task())),
                         {"leave out {}", {Setting::Task}});
    if (job.interval && !context.encoding.isRegression())
        throw InputError("usage", job.context + " predicts classes, which have no intervals",
                         {"for a plain table with a numeric label, give {}", {{Setting::Task, "regression"}}});
    if (job.threshold || job.costs)
        context.decision = parseDecision(job.threshold, job.costs, context.encoding.classes(), context.rarerClass());
    append(context.notes, notesOn(context.decision, context.encoding.classes()));
    return context;
}

Answers checkedAnswers(Answers answers)
{
    if (!answers.outputs().allFinite())
        throw InputError("not-finite", "The model's answers are not finite, as happens with extremely large numbers",
                         "rescale the context's columns");
    return answers;
}

PredictionSummary writePredictions(const PredictionJob& job, const FittedContext& context, const AnswerRows& answer,
                                   const ReportProgress& progress, const StopToken& stop)
{
    const double interval = checkedInterval(job.interval.value_or(usualInterval));
    PredictionSummary summary{
        .scores = {}, .model = context.model.name, .attribution = {}, .notes = context.notes, .interval = interval};
    append(summary.notes, notesOnInterval(context.points.parameters.errorQuantiles, interval));
    QueryStream queries(job, context, answerColumns(context.encoding), stop);
    Scorer scorer(context.encoding);
    while (queries.next()) {
        stop.check();
        const Answers answers = answer(queries.features(), interval);
        writeAnswers(answers, context, queries);
        scorer.add(answers, queries.readLabels());
        summary.rows += answers.size();
        if (progress)
            progress(queries.share());
    }
    const Notes onQueries = queries.finish();
    if (queries.wereLearnt())
        summary.notes.push_back({"scored-on-learnt-rows",
                                 "The export has learnt these very rows, so their scores flatter it",
                                 "trust the scores that distilling gave, or score new rows"});
    scorer.reportIn(summary, context);
    append(summary.notes, onQueries);
    return summary;
}

} // namespace icd
