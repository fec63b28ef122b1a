#include "core/export/prediction.h"

#include "core/export/csv_writer.h"
#include "core/export/decision_text.h"
#include "core/export/paths.h"
#include "core/metrics/uncertainty.h"
#include "core/platform/files.h"
#include "core/reading/formats.h"

namespace icd {
namespace {

/// AUC needs all its rows at once. This many bound the memory, and settle it to three decimals.
constexpr std::size_t maxScoredProbabilities = 20'000'000;

LoadedContext loadPlainTable(const PredictionJob& job, const StopToken& stop)
{
    // A table that is far too long for a context is refused without reading all of it.
    const Sheet sheet = openSource({job.context}, job.reading.dialect)->readAll({}, stop, 2 * maxContextRows);
    if (sheet.rows > 2 * maxContextRows)
        throw InputError("too-many-points",
                         concat(job.context, " has more rows than a context's limit of ", maxContextRows),
                         "distil it first");
    // Numbers reach the model as they are, so none of their columns is set aside unasked.
    ColumnChoices choices = job.reading.columns;
    for (const Column& column : interpret(sheet, choices).columns) {
        if (column.role == Role::Ignored && column.numbers)
            choices.roles.try_emplace(column.name, Role::Numeric);
    }
    for (const auto& [name, role] : job.reading.columns.roles)
        choices.roles[sheet.columns[sheet.column(name)].name] = role;
    const Table table = interpret(sheet, choices);

    Notes notes = table.notes;
    const std::vector<int> rows = LabelledRows::firstRows(table.rows);
    Encoding encoding{table.columnNames(), table.labelColumn, table.classes(), table.classEdges, {}};
    if (std::ranges::count(table.columns, Role::Categorical, &Column::role) > 0) {
        encoding = fitEncoding(table, rows, notes);
    } else {
        std::erase_if(notes, [](const Note& note) { return note.code == missingNumbersCode; });
        for (int index = 0; index < std::ssize(table.columns); ++index) {
            if (table.columns[index].role == Role::Numeric)
                encoding.features.push_back({.column = index, .kind = table.columns[index].kind, .keepsGaps = true});
        }
    }
    if (encoding.features.empty())
        throw InputError("no-features", job.context + " has no column to predict from",
                         "give the context at least one besides its label");
    const LabelledRows points = encodeRows(table, encoding, rows);
    return {{encoding, points, openModel(modelFor(job.model, points.columns(), points.classes), job.device)}, notes};
}

std::string predictionLines(const Matrix& probabilities, const std::vector<int>& winners,
                            const std::vector<std::string>& classes)
{
    std::vector<std::string> openings;
    for (const std::string& name : classes) {
        openings.push_back(csvLine({name}));
        openings.back().pop_back();
    }
    std::string lines;
    for (Eigen::Index row = 0; row < probabilities.rows(); ++row) {
        lines += openings[winners[row]];
        for (const float probability : probabilities.row(row))
            lines += concat(",", probability);
        lines += '\n';
    }
    return lines;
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

LoadedContext loadContextOf(const PredictionJob& job, const StopToken& stop)
{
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

void refuseNoQueries(const PredictionJob& job, std::int64_t rows)
{
    if (rows == 0)
        throw InputError("no-rows", job.queries + " has a header but no rows", "choose a file with data in it");
}

PredictionSummary predictFile(const PredictionJob& job, const ReportProgress& progress, const StopToken& stop)
{
    const LoadedContext loaded = loadContextOf(job, stop);
    const FittedContext& context = loaded.context;
    const std::vector<std::string>& classes = context.encoding.classes;
    PredictionSummary summary{
        .scores = {}, .model = context.model.name, .attribution = context.model.notes(), .notes = loaded.notes};

    const std::unique_ptr<Source> queries = openSource({job.queries}, job.reading.dialect);
    OutputFile out(job.out);
    std::vector<std::string> header{"prediction"};
    for (const std::string& name : classes)
        header.push_back("p_" + name);
    out.write(csvLine(header));

    const Predictor predictor(context, stop);
    QueryReader reader(context.encoding, job.reading.columns);
    Scorer scorer;
    for (Sheet batch; (batch = queries->readBatch(Predictor::rowsPerBatch)).rows > 0;) {
        const Matrix probabilities = predictor.probabilities(reader.features(batch), stop);
        out.write(predictionLines(probabilities, context.decision.classesFor(probabilities), classes));
        scorer.add(probabilities, reader.labels(batch));
        summary.rows += batch.rows;
        if (progress)
            progress(queries->share());
    }
    refuseNoQueries(job, summary.rows);
    out.commit();

    summary.scoredRows = scorer.rows();
    const Matrix scored = scorer.probabilities(context.points.classes);
    const std::vector<int> predicted = context.decision.classesFor(scored);
    summary.scores = score(scored, scorer.labels(), predicted);
    summary.decision = context.decision;
    summary.classes = classes;
    summary.confusion = confusion(predicted, scorer.labels(), scored.cols());
    append(summary.notes, neverPredicted(summary.confusion, classes));
    append(summary.notes, queries->notes());
    append(summary.notes, reader.notes());
    return summary;
}

} // namespace icd
