#include "core/export/prediction.h"

#include "core/export/decision_text.h"
#include "core/export/paths.h"
#include "core/export/query_stream.h"
#include "core/metrics/uncertainty.h"
#include "core/platform/files.h"
#include "core/reading/formats.h"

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
                         concat(job.context, " has more rows than a context's limit of ", maxContextRows),
                         "distil it first");
    // Numbers reach the model as they are, so none of their columns is set aside or recoded unasked.
    ColumnChoices choices = job.reading.columns;
    const Table guessed = interpret(sheet, choices);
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
        notes.push_back({"no-side-file",
                         concat(sheet.name, " looks like an export, but its side file ",
                                job.context == standardStream ? "(.icd.json)" : sideFilePath(job.context),
                                " is missing, so it is read as a plain table and may predict much less well"),
                         "if it is one, put that file beside it"});
    const std::vector<int> rows = LabelledRows::firstRows(table.rows);
    Encoding encoding{table.columnNames(), table.labelColumn, table.classes(), table.classEdges, {}};
    if (std::ranges::count(table.columns, Role::Categorical, &Column::role) > 0) {
        encoding = fitEncoding(table, rows, notes);
    } else {
        std::erase_if(notes, [](const Note& note) { return note.code == missingNumbersCode; });
        for (int index = 0; index < std::ssize(table.columns); ++index) {
            if (table.columns[index].role == Role::Numeric)
                encoding.features.push_back({.column = index,
                                             .kind = table.columns[index].kind,
                                             .keepsGaps = true,
                                             .notation = table.columns[index].notation});
        }
    }
    for (FeatureEncoding& feature : encoding.features) // That is judged by a scale, which these lack.
        feature.notation.dropsAbsurd = feature.notation.dropsAbsurd && !feature.keepsGaps;
    if (encoding.features.empty())
        throw InputError("no-features", job.context + " has no column to predict from",
                         "give the context at least one besides its label");
    return {encoding, encodeRows(table, encoding, rows), notes};
}

LoadedContext loadPlainTable(const PredictionJob& job, const StopToken& stop)
{
    const ContextRows rows = readPlainRows(job, stop);
    const std::string model = modelFor(job.model, rows.points.columns(), rows.points.classes);
    return {{rows.encoding, rows.points, openModel(model, job.device)}, rows.notes};
}

/// The answers to the queries that came with a label.
class Scorer {
public:
    void add(const Matrix& probabilities, const std::vector<int>& labels)
    {
        for (Eigen::Index row = 0; row < std::ssize(labels) && m_probabilities.size() < maxScoredProbabilities; ++row) {
            if (labels[row] < 0)
                continue;
            m_labels.push_back(labels[row]);
            std::ranges::copy(probabilities.row(row), std::back_inserter(m_probabilities));
        }
    }

    std::int64_t rows() const { return std::ssize(m_labels); }
    Matrix probabilities(int classes) const
    {
        return Eigen::Map<const Matrix>(m_probabilities.data(), rows(), classes);
    }
    const std::vector<int>& labels() const { return m_labels; }

private:
    std::vector<int> m_labels;
    std::vector<float> m_probabilities;
};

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
    if (job.threshold || job.costs)
        context.decision = parseDecision(job.threshold, job.costs, context.encoding.classes);
    if (!context.decision.isPlain())
        loaded.notes.push_back(
            {"decision", "The prediction is " + ruleText(context.decision, context.encoding.classes)});
    return loaded;
}

PredictionSummary predictFile(const PredictionJob& job, const ReportProgress& progress, const StopToken& stop)
{
    const LoadedContext loaded = loadContextOf(job, stop);
    const FittedContext& context = loaded.context;
    const std::vector<std::string>& classes = context.encoding.classes;
    PredictionSummary summary{
        .scores = {}, .model = context.model.name, .attribution = context.model.notes(), .notes = loaded.notes};

    std::vector<OutputColumn> columns{{"prediction"}};
    for (const std::string& name : classes)
        columns.push_back({"p_" + name, ValueKind::Number, true});
    QueryStream queries(job, context, columns, stop);

    const Predictor predictor(context, stop);
    Scorer scorer;
    std::vector<std::string> answer(columns.size());
    while (queries.nextBatch()) {
        const Matrix probabilities = predictor.probabilities(queries.features(), stop);
        const std::vector<int> winners = context.decision.classesFor(probabilities);
        for (int row = 0; row < probabilities.rows(); ++row) {
            answer[0] = classes[winners[row]];
            std::ranges::transform(probabilities.row(row), answer.begin() + 1, numberText<float>);
            queries.write(row, answer);
        }
        scorer.add(probabilities, queries.labels());
        summary.rows += probabilities.rows();
        if (progress)
            progress(queries.share());
    }
    const Notes onQueries = queries.finish();

    summary.scoredRows = scorer.rows();
    const Matrix scored = scorer.probabilities(context.points.classes);
    const std::vector<int> predicted = context.decision.classesFor(scored);
    summary.scores = score(scored, scorer.labels(), predicted);
    summary.decision = context.decision;
    summary.classes = classes;
    summary.confusion = confusion(predicted, scorer.labels(), scored.cols());
    append(summary.notes, neverPredicted(summary.confusion, classes));
    append(summary.notes, onQueries);
    return summary;
}

} // namespace icd
