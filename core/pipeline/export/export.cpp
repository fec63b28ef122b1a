#include "core/pipeline/export/export.h"

#include "core/base/metrics/scores_json.h"
#include "core/base/platform/files.h"
#include "core/base/random.h"
#include "core/data/reading/formats.h"
#include "core/data/writing/csv_writer.h"
#include "core/data/writing/export_paths.h"
#include "core/pipeline/export/export_formats.h"
#include "core/pipeline/export/resaving.h"
#include "core/pipeline/export/side_file.h"

namespace icd {
namespace {

constexpr std::int64_t maxExportBytes = 1 << 30;

Json recordOf(const Run& run, const Export& made, Copies copies)
{
    const DistillSettings& settings = run.settings();
    Json distances = Json::array();
    for (const float distance : made.closeness.toTraining)
        distances.push_back(std::round(distance * 1e4) / 1e4);
    return {{"program_version", ICD_VERSION},
            {"settings",
             {{"recipe", settings.recipe.name()},
              {"realistic", settings.realistic},
              {"portable", settings.recipe.portable},
              {"no_copies", copies == Copies::KeptAway},
              {"points", settings.points},
              {"steps", settings.steps},
              {"minutes", settings.minutes},
              {"rate", settings.rate},
              {"batch", settings.batch},
              {"patience", settings.patience},
              {"seed", settings.seed},
              {"group", run.data()->group},
              {"order", run.data()->order}}},
            {"step", made.step},
            {"test", testToJson(made, run.data()->encoding.classes)},
            {"all_rows", made.isOfAllRows},
            {"nearest_real_distance", distances},
            {"closeness", toJson(made.closeness)},
            {"privacy", notAnonymised}};
}

/// `assessed` gets the points as they are written.
Export exportOf(const Run& run, Snapshot snapshot, Copies copies,
                const std::function<Assessment(const LabelledRows&)>& assessed)
{
    if (copies == Copies::KeptAway)
        snapshot.context = run.model().model.withIntervals(
            keptFromRealRows(snapshot.context, *run.data(), run.settings().seed), run.data()->validation);
    if (run.settings().recipe.portable) { // Learners that split or batch their rows expect no order among them.
        std::vector<int> order = LabelledRows::firstRows(snapshot.context.size());
        Random(run.settings().seed, Stream::Ensemble).shuffle(order);
        snapshot.context = snapshot.context.pick(order);
    }
    const FittedContext context = FittedContext::of(run, snapshot);
    Export made{{}, assessed(context.points), context.points, snapshot.step};
    made.csv = csvText(decodeRows(snapshot.context, context.encoding));
    const bool needsCopy =
        context.points.parameters.labelShifts.size() > 0 && std::ssize(made.csv) < maxSideFileBytes / 2;
    made.sideFile = sideFileText({context.encoding,
                                  {context.model.name, context.model.sha256},
                                  sha256(made.csv),
                                  DetachedParameters::of(context.points),
                                  needsCopy ? made.csv : "",
                                  context.decision,
                                  context.encoding.label ? std::nullopt : std::optional(run.data()->copula()),
                                  run.data()->sourceRows()},
                                 recordOf(run, made, copies));
    return made;
}

/// Gives the rows of a CSV that has changed their parameters.
void attachParameters(LabelledRows& points, const SideFile& side, Notes& notes)
{
    int unmatched = 0;
    if (side.writtenTable.empty() || side.parameters.rowKeys.empty() || points.size() > maxContextRows) {
        unmatched = side.parameters.attachTo(points);
    } else {
        LabelledRows written =
            QueryReader(side.encoding).points(readSheet({"the side file's copy", side.writtenTable}, exportDialect()));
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
ContextRows rowsOf(const ExportFiles& files, const TableFile& table)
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
    LabelledRows points = reader.points(sheet);
    if (isAsWritten)
        side.parameters.attachTo(points);
    else
        attachParameters(points, side, notes);
    append(notes, reader.notes());

    return {side.encoding, std::move(points), std::move(notes),
            side.model,    side.decision,     asCsv(files, sheet, isAsWritten)};
}

} // namespace

Json testToJson(const Assessment& found, const std::vector<std::string>& classes)
{
    Json test{{"distilled", toJson(found.distilled)}, {"random", toJson(found.random)}};
    test["distilled"]["intervals"] = toJson(found.distilledIntervals);
    if (!found.distilled.isOfNumbers)
        test["distilled"]["recall"] = recallsToJson(found.confusion, classes);
    test["random"]["intervals"] = toJson(found.randomIntervals);
    test["random"]["draws"] = found.draws;
    test["gain"] = {{"intervals", toJson(found.gainIntervals)},
                    {"verdict", found.draws > 0 ? Json(found.verdict()) : Json()}};
    for (const auto& [key, member] : found.distilled.keys())
        test["gain"][key] = found.distilled.*member - found.random.*member;
    return test;
}

void checkRoomFor(Copies copies, const Run& run)
{
    if (copies == Copies::KeptAway)
        keptFromRealRows(run.distiller().best().context.head(50), *run.data(), run.settings().seed);
}

Export makeExport(const Run& run, const Snapshot& snapshot, const StopToken& stop, Copies copies)
{
    return exportOf(run, snapshot, copies, [&](const LabelledRows& points) {
        Assessment found = assess(run, points, stop);
        // Shuffling changes no row, and synthetic rows were never real.
        found.hasLearnt =
            (found.hasLearnt && (snapshot.step > 0 || copies == Copies::KeptAway)) || !run.data()->parents.empty();
        return found;
    });
}

Export makeAllRowsExport(const Run& whole, const Assessment& earlier, const StopToken& stop, Copies copies)
{
    return exportOf(whole, whole.distiller().best(), copies, [&](const LabelledRows& points) {
        Assessment kept = earlier;
        kept.isOfAllRows = true;
        kept.closeness = closenessOf(points.features, *whole.data(), stop);
        return kept;
    });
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

ContextRows readExportRows(const std::string& csvPath)
{
    const ExportFiles files{readFile(csvPath, maxExportBytes), readFile(sideFilePath(csvPath), maxSideFileBytes)};
    return rowsOf(files, {csvPath, isPlainFile(csvPath) ? std::nullopt : std::optional(files.csv)});
}

ContextRows exportRowsOf(const ExportFiles& files, const std::string& name)
{
    return rowsOf(files, {name, files.csv});
}

LoadedContext loadExport(const std::string& csvPath, const std::string& model, Device device)
{
    return withModel(readExportRows(csvPath), model, device);
}

LoadedContext withModel(ContextRows rows, const std::string& model, Device device)
{
    const StoredModel own{modelFor(rows.model.name, rows.points), rows.model.sha256};
    NamedModel opened = reopenModel(model, own, device);
    if (!own.sha256.empty() && own.sha256 != opened.sha256)
        rows.notes.push_back(
            {"other-weights",
             fmt::format("The export was distilled with other weights than those of {}, and may serve them less well",
                         opened.title)});
    return {
        {rows.encoding, std::move(rows.points), std::move(opened), rows.decision}, rows.notes, std::move(rows.files)};
}

} // namespace icd
