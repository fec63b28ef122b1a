#include "core/export/prediction.h"

#include "core/export/export.h"
#include "core/export/side_file.h"
#include "core/export/csv_writer.h"
#include "core/platform/files.h"
#include "core/interpreting/interpret.h"
#include "core/encoding/queries.h"

namespace icd {
namespace {

constexpr int rowsPerBatch = 20'000;
/// AUC needs all its rows at once. This many bound the memory, and settle it to three decimals.
constexpr std::size_t maxScoredProbabilities = 20'000'000;

struct LoadedContext {
    SideFile side;
    LabelledRows rows;
    Notes notes;
};

/// Refuses a table that is too long for a context without reading all of it.
Sheet readContextSheet(const std::string& path, const Dialect& dialect)
{
    if (SheetReader(TableSource{path}, dialect).readBatch(2 * maxContextRows).rows == 2 * maxContextRows)
        throw InputError(concat(path, " has more rows than a context's limit of ", maxContextRows,
                                "; distil it first, with icd distill."));
    return readSheet({path}, dialect);
}

LoadedContext loadExport(const PredictionJob& job)
{
    LoadedContext loaded{readSideFile(sideFilePath(job.context)), {}, {}};
    const Encoding& encoding = loaded.side.encoding;
    const bool isAsWritten = sha256OfFile(job.context) == loaded.side.tableSha256;
    const Sheet sheet = readSheet({job.context}, isAsWritten ? exportDialect() : Dialect());
    if (!isAsWritten)
        loaded.notes.push_back(job.context +
                               " has changed since its side file was written, so the scores there are not its own.");
    sheet.column(encoding.columns[encoding.labelColumn]);
    SheetEncoder encoder(encoding);
    loaded.rows = {encoder.features(sheet), encoder.labels(sheet), static_cast<int>(encoding.classes.size())};
    if (const auto unknown = std::ranges::find(loaded.rows.labels, -1); unknown != loaded.rows.labels.end())
        throw InputError(concat("Row ", unknown - loaded.rows.labels.begin() + 1, " of ", job.context,
                                " has a class that its side file does not list; use one of ",
                                listed(encoding.classes, 10), "."));
    if (const int strangers = loaded.side.tuning.attachTo(loaded.rows); strangers > 0)
        loaded.notes.push_back(concat("The side file has no learned label for ",
                                      counted(strangers, "new or changed row"), ", where the plain class is used."));
    std::ranges::copy(encoder.notes(), std::back_inserter(loaded.notes));
    return loaded;
}

LoadedContext loadPlainTable(const PredictionJob& job)
{
    const Sheet sheet = readContextSheet(job.context, job.reading.dialect);
    // Numbers reach the model as they are, so none of their columns is set aside unasked.
    ColumnChoices choices = job.reading.columns;
    for (const Column& column : interpret(sheet, choices).columns) {
        if (column.role == Role::Ignored && column.numbers)
            choices.roles.try_emplace(column.name, Role::Numeric);
    }
    for (const auto& [name, role] : job.reading.columns.roles)
        choices.roles[sheet.columns[sheet.column(name)].name] = role;
    const Table table = interpret(sheet, choices);

    LoadedContext loaded{
        {{table.columnNames(), table.labelColumn, table.classes(), table.classEdges, {}}, automaticModel, {}, {}},
        {},
        table.notes};
    const std::vector<int> rows = LabelledRows::firstRows(table.rows);
    Encoding& encoding = loaded.side.encoding;
    if (std::ranges::count(table.columns, Role::Categorical, &Column::role) > 0) {
        encoding = fitEncoding(table, rows, loaded.notes);
    } else {
        std::erase_if(loaded.notes, [](const std::string& note) { return note.ends_with(gapsBecomeTheMean); });
        for (int index = 0; index < std::ssize(table.columns); ++index) {
            if (table.columns[index].role == Role::Numeric)
                encoding.features.push_back({.column = index, .kind = table.columns[index].kind, .keepsGaps = true});
        }
    }
    if (encoding.features.empty())
        throw InputError(job.context +
                         " has no column to predict from; give the context at least one besides its label.");
    loaded.rows = encodeRows(table, encoding, rows);
    return loaded;
}

std::string predictionLines(const Matrix& probabilities, const std::vector<std::string>& classes)
{
    std::vector<std::string> openings;
    for (const std::string& name : classes) {
        openings.push_back(csvLine({name}));
        openings.back().pop_back();
    }
    const std::vector<int> winners = predictedClasses(probabilities);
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
    Scores scores(int classes) const
    {
        return score(Eigen::Map<const Matrix>(m_probabilities.data(), rows(), classes), m_labels);
    }

private:
    std::vector<int> m_labels;
    std::vector<float> m_probabilities;
};

} // namespace

PredictionSummary predictFile(const PredictionJob& job, const ReportProgress& progress, const StopToken& stop)
{
    for (const std::string& input : {job.context, sideFilePath(job.context), job.queries})
        refuseToOverwrite(input, job.out);
    const LoadedContext context =
        std::filesystem::exists(sideFilePath(job.context)) ? loadExport(job) : loadPlainTable(job);
    const Encoding& encoding = context.side.encoding;
    const std::string& wish = job.model == automaticModel ? context.side.model : job.model;
    const NamedModel model = openModel(modelFor(wish, context.rows.columns(), context.rows.classes), job.device);
    PredictionSummary summary{
        .scores = {}, .model = model.name, .attribution = model.attribution(), .notes = context.notes};
    if (!context.side.modelSha256.empty() && context.side.modelSha256 != model.sha256)
        summary.notes.push_back(concat("The export was distilled with other weights than those of ", model.title,
                                       ", and may serve them less well."));

    SheetReader queries({job.queries}, job.reading.dialect);
    OutputFile out(job.out);
    std::vector<std::string> header{"prediction"};
    for (const std::string& name : encoding.classes)
        header.push_back("p_" + name);
    out.write(csvLine(header));

    const PreparedContext prepared = model.model.prepare(context.rows, stop);
    SheetEncoder encoder(encoding, job.reading.columns);
    Scorer scorer;
    for (Sheet batch = queries.readBatch(rowsPerBatch); batch.rows > 0; batch = queries.readBatch(rowsPerBatch)) {
        const Matrix probabilities = prepared.probabilities(encoder.features(batch), stop);
        if (!probabilities.allFinite())
            throw InputError("The model's answers are not finite, as happens with extremely large numbers; rescale the "
                             "context's columns.");
        out.write(predictionLines(probabilities, encoding.classes));
        scorer.add(probabilities, encoder.labels(batch));
        summary.rows += batch.rows;
        if (progress)
            progress(queries.share());
    }
    if (summary.rows == 0)
        throw InputError(job.queries + " has a header but no rows; choose a file with data in it.");
    out.commit();

    summary.scoredRows = scorer.rows();
    summary.scores = scorer.scores(context.rows.classes);
    for (const Notes& notes : {queries.notes(), encoder.notes()})
        std::ranges::copy(notes, std::back_inserter(summary.notes));
    return summary;
}

} // namespace icd
