#include "core/serving/export/export.h"

#include "core/base/error.h"
#include "core/base/hash.h"
#include "core/base/platform/files.h"
#include "core/base/text.h"
#include "core/data/encoding/queries.h"
#include "core/data/reading/formats.h"
#include "core/data/writing/csv_writer.h"
#include "core/data/writing/export_paths.h"
#include "core/serving/export/decision_text.h"
#include "core/serving/export/export_formats.h"
#include "core/serving/export/resaving.h"
#include "core/serving/export/side_file.h"

namespace icd {
namespace {

constexpr std::int64_t maxExportBytes = 1 << 30;

/// Gives the rows of a CSV that has changed their parameters.
void attachParameters(Context& points, const SideFile& side, Notes& notes)
{
    int unmatched = 0;
    if (side.writtenTable.empty() || side.parameters.rowKeys.empty() || points.size() > maxContextRows) {
        unmatched = side.parameters.attachTo(points, side.minGroup > 0);
    } else {
        Context written(
            QueryReader(side.encoding).points(readSheet({"the side file's copy", side.writtenTable}, exportDialect())));
        side.parameters.attachTo(written);
        Resaving found = matchToWritten(points, written, side.encoding);
        points = std::move(found.points);
        unmatched = found.unmatched;
        if (found.rounded > 0)
            notes.push_back({"rounding-undone",
                             fmt::format("The numbers of {} have been rounded, and were restored from the side file",
                                         counted(found.rounded, "row"))});
    }
    if (unmatched > 0)
        notes.push_back(
            {"rows-changed", fmt::format("The side file has no learned label for {}, where the plain class is used",
                                         counted(unmatched, "new or changed row"))});
}

/// `table` is where the cells of `files` are read from.
FittedContext contextOf(const ExportFiles& files, const TableFile& table)
{
    const std::string& name = table.name;
    const SideFile side = parseSideFile(files.sideFile, sideFilePath(name));
    const bool isAsWritten = sha256(files.csv) == side.tableSha256;
    Notes notes;
    if (!isAsWritten)
        notes.push_back({"export-changed",
                         name + " has changed since its side file was written, so the scores there are not its own"});
    QueryReader reader(side.encoding);
    const Sheet sheet = readSheet(table, isAsWritten ? exportDialect() : Dialect());
    Context points(reader.points(sheet));
    if (isAsWritten)
        side.parameters.attachTo(points);
    else
        attachParameters(points, side, notes);
    append(notes, reader.notes());

    const StoredModel model{modelFor(side.model.name, points), side.model.sha256};
    return {side.encoding,
            std::move(points),
            model,
            side.decision,
            side.copula,
            side.sourceRows,
            name,
            std::move(notes),
            asCsv(files, sheet, isAsWritten),
            side.minGroup,
            {},
            side.sources};
}

} // namespace

ExportFiles filesOf(const FittedContext& context, Table cells, Json record)
{
    if (!context.weights.empty())
        cells.columns.push_back({.name = weightColumnName,
                                 .kind = ValueKind::Number,
                                 .numbers = std::make_shared<const std::vector<double>>(context.weights)});
    const std::string csv = csvText(cells);
    return {csv, sideFileText({.encoding = context.encoding,
                               .model = context.model,
                               .tableSha256 = sha256(csv),
                               .parameters = DetachedParameters::of(context.points),

                               .decision = context.decision,
                               .copula = context.copula,
                               .sourceRows = context.sourceRows,
                               .minGroup = context.minGroup,
                               .sources = context.sources},
                              std::move(record))};
}

void writeExport(const ExportFiles& files, const std::string& csvPath)
{
    refuseToTakeAnothersSideFile(csvPath);
    OutputFile table(csvPath);
    OutputFile side(sideFilePath(csvPath));
    const ExportFiles stored = inFormatOf(csvPath, files);
    table.write(stored.csv);
    side.write(stored.sideFile);
    table.flush();
    side.commit(); // First, so that the table is never there without one.
    table.commit();
}

void chooseThreshold(FittedContext& context, Decision decision, const Matrix& probabilities, const Labels& labels)
{
    decision.threshold = decision.bestThreshold(probabilities, labels);
    context.decision = decision;
    Json side = parseJson(context.files.sideFile);
    side.update({{"decision", decisionToJson(decision, context.encoding.strata)},
                 {"version", std::max(2, side["version"].get<int>())}});
    context.files.sideFile = jsonText(side);
    std::erase_if(context.notes, [](const Note& note) { return note.code == "decision"; });
    context.notes.push_back(
        {"threshold-chosen",
         fmt::format("The prediction is {}, which gave {} on {}", ruleText(decision, context.encoding.strata),
                     decision.costs.size() > 0 ? "the least cost" : "the best balanced accuracy",
                     counted(labels.size(), "held-out row"))});
}

FittedContext readExport(const std::string& csvPath)
{
    const ExportFiles files{readFile(csvPath, maxExportBytes), readFile(sideFilePath(csvPath), maxSideFileBytes)};
    return contextOf(files, {csvPath, isPlainFile(csvPath) ? std::nullopt : std::optional(files.csv)});
}

FittedContext parseExport(const ExportFiles& files, const std::string& name)
{
    return contextOf(files, {name, files.csv});
}

} // namespace icd
