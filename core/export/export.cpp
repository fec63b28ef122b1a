#include "core/export/export.h"

#include "core/export/csv_writer.h"
#include "core/export/paths.h"
#include "core/export/side_file.h"
#include "core/metrics/scores_json.h"
#include "core/platform/files.h"
#include "core/reading/formats.h"

namespace icd {
namespace {

constexpr std::int64_t maxExportBytes = 1 << 30;

/// Reads the CSV of an export exactly as it was written, with no guessing.
Dialect exportDialect()
{
    return {.encoding = "UTF-8", .separator = ',', .skipLines = 0, .header = true, .decimalMark = '.'};
}

Json recordOf(const Run& run, const Export& made)
{
    const DistillSettings& settings = run.settings();
    Json distances = Json::array();
    for (const float distance : made.distances)
        distances.push_back(std::round(distance * 1e4) / 1e4);
    return {{"program_version", ICD_VERSION},
            {"settings",
             {{"recipe", settings.recipe.name()},
              {"realistic", settings.realistic},
              {"points", settings.points},
              {"steps", settings.steps},
              {"minutes", settings.minutes},
              {"rate", settings.rate},
              {"batch", settings.batch},
              {"patience", settings.patience},
              {"seed", settings.seed}}},
            {"step", made.step},
            {"source_rows", run.data()->table->rows},
            {"test", {{"distilled", toJson(made.distilled)}, {"random", toJson(made.random)}}},
            {"nearest_real_distance", distances},
            {"privacy", notAnonymised}};
}

} // namespace

Export makeExport(const Run& run, const Snapshot& snapshot, const StopToken& stop)
{
    const FittedContext context = FittedContext::of(run, snapshot);
    Export made{{}, assess(run, context.points, stop), context.points, snapshot.step};
    made.csv = csvText(decodeRows(snapshot.context, context.encoding));
    made.sideFile = sideFileText({context.encoding,
                                  {context.model.name, context.model.sha256},
                                  sha256(made.csv),
                                  DetachedTuning::of(context.points)},
                                 recordOf(run, made));
    return made;
}

void writeExport(const ExportFiles& files, const std::string& csvPath)
{
    refuseToTakeAnothersSideFile(csvPath);
    OutputFile table(csvPath);
    OutputFile side(sideFilePath(csvPath));
    table.write(files.csv);
    side.write(files.sideFile);
    table.flush();
    side.commit(); // First, so that the table is never there without one.
    table.commit();
}

LoadedContext loadExport(const std::string& csvPath, const std::string& model, Device device)
{
    ExportFiles files{readFile(csvPath, maxExportBytes), readFile(sideFilePath(csvPath), maxSideFileBytes)};
    const SideFile side = parseSideFile(files.sideFile, sideFilePath(csvPath));
    const bool isAsWritten = sha256(files.csv) == side.tableSha256;
    Notes notes;
    if (!isAsWritten)
        notes.push_back(
            {"export-changed",
             csvPath + " has changed since its side file was written, so the scores there are not its own"});
    QueryReader reader(side.encoding);
    const TableFile table{csvPath, isPlainFile(csvPath) ? std::nullopt : std::optional(files.csv)};
    LabelledRows points = reader.points(readSheet(table, isAsWritten ? exportDialect() : Dialect()));
    if (const int strangers = side.tuning.attachTo(points); strangers > 0)
        notes.push_back(
            {"rows-changed", concat("The side file has no learned label for ", counted(strangers, "new or changed row"),
                                    ", where the plain class is used")});
    append(notes, reader.notes());

    const StoredModel own{modelFor(side.model.name, points.columns(), points.classes), side.model.sha256};
    NamedModel opened = reopenModel(model, own, device);
    if (!own.sha256.empty() && own.sha256 != opened.sha256)
        notes.push_back({"other-weights", concat("The export was distilled with other weights than those of ",
                                                 opened.title, ", and may serve them less well")});
    return {{side.encoding, std::move(points), std::move(opened)}, std::move(notes), std::move(files)};
}

} // namespace icd
