#include "core/pipeline/predict/prediction.h"

#include "core/base/metrics/uncertainty.h"
#include "core/base/platform/files.h"
#include "core/data/reading/formats.h"
#include "core/data/writing/export_paths.h"
#include "core/pipeline/export/decision_text.h"
#include "core/pipeline/predict/query_stream.h"

namespace icd {
namespace {

/// AUC needs all its rows at once. This many bound the memory, and settle it to three decimals.
constexpr std::size_t maxScoredProbabilities = 20'000'000;

/// An export is a plain CSV with a header, and its rows are in the order of their classes.
bool looksLikeAnExport(const Sheet& sheet, const Table& table)
{
    return sheet.notes.empty() && table.classes().size() > 1 && table.rows <= maxContextRows &&
           std::ranges::is_sorted(*table.label().codes);
}

ContextRows readPlainRows(const PredictionJob& job, const StopToken& stop)
{
    // A table that is far too long for a context is refused without reading all of it.
    const Sheet sheet = openSource({job.context}, job.reading.dialect)->readAll({}, stop, 2 * maxContextRows);
    if (sheet.rows > 2 * maxContextRows)
        throw InputError("too-many-points",
                         fmt::format("{} has more rows than a context's limit of {}", job.context, maxContextRows),
                         "distil it first");
    // Numbers reach the model as they are, so none of their columns is set aside or recoded unasked.
    ColumnChoices choices = job.reading.columns;
    // A context needs no split, so its classes may be as rare as they like.
    choices.task = choices.task.value_or(Task::Classification);
    const Table guessed = interpret(sheet, choices);
    if (std::ssize(guessed.classes()) > mostClasses)
        choices.task = job.reading.columns.task;
    for (const Column& column : guessed.columns) {
        if (column.role == Role::Ignored && column.numbers)
            choices.roles.try_emplace(column.name, Role::Numeric);
    }
    for (const Note& note : guessed.notes) {
        if (note.code == "digit-codes" || note.code == "value-or-blank")
            choices.roles.try_emplace(note.column, Role::Numeric);
    }
    for (const auto& [name, role] : job.reading.columns.roles)
        choices.roles[sheet.columns[sheet.column(name)].name] = role;
    const Table table = interpret(sheet, choices);

    Notes notes = table.notes;
    if (looksLikeAnExport(sheet, table))
        notes.push_back(
            {"no-side-file",
             fmt::format("{} looks like an export, but its side file {} is missing, so it is read as a plain table and "
                         "may predict much less well",
                         sheet.name, job.context == standardStream ? "(.icd.json)" : sideFilePath(job.context)),
             "if it is one, put that file beside it"});
    const std::vector<int> rows = LabelledRows::firstRows(table.rows);
    Encoding encoding;
    if (std::ranges::count(table.columns, Role::Categorical, &Column::role) > 0) {
        encoding = fitEncoding(table, rows, notes);
    } else {
        encoding = fitLabel(table, rows, notes);
        std::erase_if(notes, [](const Note& note) { return note.code == missingNumbersCode; });
        for (int index = 0; index < std::ssize(table.columns); ++index) {
            if (table.columns[index].role == Role::Numeric)
                encoding.features.push_back({.column = index,
                                             .kind = table.columns[index].kind,
                                             .keepsMissing = true,
                                             .notation = table.columns[index].notation});
        }
    }
    for (FeatureEncoding& feature : encoding.features) // That is judged by a scale, which these lack.
        feature.notation.dropsAbsurd = feature.notation.dropsAbsurd && !feature.keepsMissing;
    if (encoding.features.empty())
        throw InputError("no-features", job.context + " has no column to predict from",
                         "give the context at least one besides its label");
    return {encoding, withoutOutliers(encodeRows(table, encoding, rows), encoding), notes};
}

LoadedContext loadPlainTable(const PredictionJob& job, const StopToken& stop)
{
    const ContextRows rows = readPlainRows(job, stop);
    const NamedModel model = openModel(modelFor(job.model, rows.points), job.device);
    return {{rows.encoding, model.model.withOwnIntervals(rows.points, stop), model}, rows.notes};
}

/// The answers to the queries that came with a label.
class Scorer {
public:
    explicit Scorer(const LabelledRows& points)
        : m_rows(points.head(0)), m_width(points.isNumeric() ? int{NumberAnswers} : points.classes)
    {
    }

    void add(const Matrix& answers, const LabelledRows& rows)
    {
        for (int row = 0; row < rows.size() && m_answers.size() < maxScoredProbabilities; ++row) {
            if (rows.labels[row] < 0)
                continue;
            m_rows.labels.push_back(rows.labels[row]);
            if (rows.isNumeric())
                m_rows.values.push_back(rows.values[row]);
            std::ranges::copy(answers.row(row), std::back_inserter(m_answers));
        }
    }

    void reportIn(PredictionSummary& summary, const FittedContext& context) const
    {
        const Matrix answers = Eigen::Map<const Matrix>(m_answers.data(), m_rows.size(), m_width);
        summary.scoredRows = m_rows.size();
        if (m_rows.isNumeric()) {
            summary.scores = score(answers, m_rows);
            return;
        }
        const std::vector<int> predicted = context.decision.classesFor(answers);
        summary.scores = score(answers, m_rows.labels, predicted);
        summary.decision = context.decision;
        summary.classes = context.encoding.classes;
        summary.confusion = confusion(predicted, m_rows.labels, m_width);
        append(summary.notes, neverPredicted(summary.confusion, summary.classes));
    }

private:
    LabelledRows m_rows; ///< Without their features.
    int m_width;
    std::vector<float> m_answers;
};

std::vector<OutputColumn> answerColumns(const Encoding& encoding)
{
    if (const std::optional<FeatureEncoding>& label = encoding.label)
        return {{"prediction", label->kind}, {"lower", label->kind}, {"upper", label->kind}};
    std::vector<OutputColumn> columns{{"prediction"}};
    for (const std::string& name : encoding.classes)
        columns.push_back({"p_" + name, ValueKind::Number, true});
    return columns;
}

void writeAnswers(const Matrix& answers, const FittedContext& context, QueryStream& queries)
{
    if (context.encoding.label) {
        const FeatureEncoding label = context.encoding.predictedLabel();
        for (int row = 0; row < answers.rows(); ++row)
            queries.write(row, {label.exactText(answers(row, PredictedValue)), label.exactText(answers(row, LowerEnd)),
                                label.exactText(answers(row, UpperEnd))});
        return;
    }
    const std::vector<int> winners = context.decision.classesFor(answers);
    std::vector<std::string> cells(answers.cols() + 1);
    for (int row = 0; row < answers.rows(); ++row) {
        cells[0] = context.encoding.classes[winners[row]];
        std::ranges::transform(answers.row(row), cells.begin() + 1, numberText<float>);
        queries.write(row, cells);
    }
}

} // namespace

ContextRows readContextRows(const PredictionJob& job, const StopToken& stop)
{
    return hasOwnSideFile(job.context) ? readExportRows(job.context) : readPlainRows(job, stop);
}

LoadedContext loadContextOf(const PredictionJob& job, const StopToken& stop)
{
    if (job.context == standardStream && job.queries == standardStream)
        throw InputError("usage", "Standard input can hold the context or the queries, but not both", "name a file");
    for (const std::string& input : {job.context, sideFilePath(job.context), job.queries, job.model})
        refuseToOverwrite(input, job.out);
    LoadedContext loaded =
        hasOwnSideFile(job.context) ? loadExport(job.context, job.model, job.device) : loadPlainTable(job, stop);
    FittedContext& context = loaded.context;
    if (job.reading.columns.task.value_or(context.encoding.task()) != context.encoding.task())
        throw InputError("usage",
                         fmt::format("{} was distilled for {}", job.context, taskName(context.encoding.task())),
                         {"leave out {}", {Setting::Task}});
    if (job.interval && !context.encoding.label)
        throw InputError("usage", job.context + " predicts classes, which have no intervals",
                         {"for a plain table with a numeric label, give {}", {{Setting::Task, "regression"}}});
    if (job.threshold || job.costs)
        context.decision = parseDecision(job.threshold, job.costs, context.encoding.namedClasses());
    if (!context.decision.isPlain())
        loaded.notes.push_back(
            {"decision", "The prediction is " + ruleText(context.decision, context.encoding.classes)});
    return loaded;
}

PredictionSummary predictFile(const PredictionJob& job, const ReportProgress& progress, const StopToken& stop)
{
    const double interval = checkedInterval(job.interval.value_or(usualInterval));
    const LoadedContext loaded = loadContextOf(job, stop);
    const FittedContext& context = loaded.context;
    PredictionSummary summary{.scores = {},
                              .model = context.model.name,
                              .attribution = context.model.notes(),
                              .notes = loaded.notes,
                              .interval = interval};

    QueryStream queries(job, context, answerColumns(context.encoding), stop);
    const Predictor predictor(context, stop);
    Scorer scorer(context.points);
    while (queries.nextBatch()) {
        const Matrix answers = predictor.answers(queries.rows().features, stop, interval);
        writeAnswers(answers, context, queries);
        scorer.add(answers, queries.rows());
        summary.rows += answers.rows();
        if (progress)
            progress(queries.share());
    }
    const Notes onQueries = queries.finish();
    scorer.reportIn(summary, context);
    append(summary.notes, onQueries);
    return summary;
}

} // namespace icd
