#include "core/export/export.h"

#include "core/geometry/neighbours.h"
#include "core/export/side_file.h"
#include "core/export/csv_writer.h"
#include "core/platform/files.h"
#include "core/encoding/queries.h"
#include "core/reading/sheet_reader.h"

#include <QCryptographicHash>
#include <QJsonArray>

namespace icd {
namespace {

LabelledRows readBack(const std::string& csv, const Encoding& encoding, const Tuning& tuning)
{
    const Sheet sheet = readSheet({"the export", csv}, exportDialect());
    SheetEncoder encoder(encoding);
    return {encoder.features(sheet), encoder.labels(sheet), static_cast<int>(encoding.classes.size()), tuning};
}

QJsonObject recordOf(const Run& run, const Export& made)
{
    const DistillSettings& settings = run.settings();
    QJsonArray distances;
    for (const float distance : made.distances)
        distances.append(std::round(distance * 1e4) / 1e4);
    return {{"program_version", ICD_VERSION},
            {"settings", QJsonObject{{"recipe", settings.recipe.name()},
                                     {"realistic", settings.realistic},
                                     {"points", settings.points},
                                     {"steps", settings.steps},
                                     {"minutes", settings.minutes},
                                     {"rate", settings.rate},
                                     {"batch", settings.batch},
                                     {"patience", settings.patience},
                                     {"seed", static_cast<qint64>(settings.seed)}}},
            {"step", made.step},
            {"source_rows", run.data()->table->rows},
            {"test", QJsonObject{{"distilled", toJson(made.distilled)}, {"random", toJson(made.random)}}},
            {"nearest_real_distance", distances},
            {"privacy", notAnonymised}};
}

} // namespace

std::string Export::closeness() const
{
    std::vector<float> sorted = distances;
    std::ranges::sort(sorted);
    const auto copies = std::ranges::count(sorted, 0.0F);
    return concat("Distance to the nearest real row, in standard deviations: least ", numberText(sorted.front(), 2),
                  ", median ", numberText(sorted[sorted.size() / 2], 2),
                  copies > 0 ? concat("; exact copies: ", copies) : "", ".");
}

LabelledRows asExported(const LabelledRows& points, const Encoding& encoding)
{
    return readBack(csvText(points, encoding), encoding, points.tuning);
}

Export makeExport(const Run& run, const Snapshot& snapshot, const StopToken& stop)
{
    const Dataset& data = *run.data();
    Export made;
    made.step = snapshot.step;
    made.csv = csvText(snapshot.context, data.encoding);
    const LabelledRows& written = made.written = readBack(made.csv, data.encoding, snapshot.context.tuning);
    const LabelledRows& unrounded = run.distiller().bestUnrounded().context;
    made.distilled = run.test(written, stop);
    made.random = run.test(run.baselineFor(written), stop);
    made.unrounded = written == unrounded ? made.distilled : run.test(unrounded, stop);
    made.distances = distancesToNearest(written.features, data.training.features, stop);
    const std::string hash = QCryptographicHash::hash(made.csv, QCryptographicHash::Sha256).toHex().toStdString();
    made.sideFile = sideFileText(
        {data.encoding, run.model().name, run.model().sha256, hash, DetachedTuning::of(written)}, recordOf(run, made));
    return made;
}

void checkExportPath(const std::string& csvPath)
{
    const OutputFile table(csvPath);
    const OutputFile side(sideFilePath(csvPath));
}

void writeExport(const Export& files, const std::string& csvPath)
{
    OutputFile table(csvPath);
    OutputFile side(sideFilePath(csvPath));
    table.write(files.csv);
    side.write(files.sideFile);
    table.flush();
    side.commit(); // First, so that the table is never there without one.
    table.commit();
}

Dialect exportDialect()
{
    return {.encoding = "UTF-8", .separator = ',', .skipLines = 0, .header = true, .decimalMark = '.'};
}

} // namespace icd
