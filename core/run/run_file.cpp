#include "core/run/run_file.h"

#include "core/run/archive.h"
#include "core/run/run_check.h"
#include "core/platform/files.h"

#include <QFileInfo>
#include <zlib.h>

namespace icd {

// Format version 1 is these fields in this order. Any change to them needs a new version, a reader for the old one,
// and a fixture in tests/run/fixtures.

void describe(auto& archive, Column& column)
{
    archive(column.name, column.role, column.kind, column.numbers, column.codes, column.categories, column.missingCode,
            column.missing);
}

void describe(auto& archive, Table& table)
{
    archive(table.name, table.rows, table.columns, table.labelColumn, table.classEdges, table.notes);
}

void describe(auto& archive, FeatureEncoding& feature)
{
    archive(feature.column, feature.kind, feature.mean, feature.scale, feature.categories, feature.missingCode);
}

void describe(auto& archive, Dataset& data)
{
    archive(data.table, data.split.training, data.split.validation, data.split.test, data.encoding.features,
            data.notes);
}

void describe(auto& archive, Recipe& recipe)
{
    archive(recipe.realShares, recipe.anneals, recipe.quickAdam, recipe.seeksHardRows, recipe.evensColumns,
            recipe.learnsLabels, recipe.weighsColumns);
}

void describe(auto& archive, DistillSettings& settings)
{
    archive(settings.points, settings.steps, settings.rate, settings.seed, settings.batch, settings.patience,
            settings.minutes, settings.recipe, settings.realistic);
}

void describe(auto& archive, ColumnCurve& curve)
{
    archive(curve.from, curve.to);
}

void describe(auto& archive, LabelledRows& context)
{
    Tuning& tuning = context.tuning;
    archive(context.features, context.labels, context.classes, tuning.curves, tuning.classOffsets, tuning.labelShifts,
            tuning.columnWeights);
}

void describe(auto& archive, Scores& scores)
{
    archive(scores.auc, scores.f1, scores.accuracy, scores.loss);
}

void describe(auto& archive, CurvePoint& point)
{
    archive(point.step, point.loss, point.validation);
}

void describe(auto& archive, Snapshot& snapshot)
{
    archive(snapshot.step, snapshot.context, snapshot.pinned, snapshot.gradient, snapshot.loss, snapshot.validation,
            snapshot.settled, snapshot.edited);
}

void describe(auto& archive, LearnedValues& learned)
{
    archive(learned.values, learned.mean, learned.meanSquare);
}

void describe(auto& archive, OptimiserState& state)
{
    Schedule& schedule = state.schedule;
    archive(schedule.phase, schedule.step, schedule.firstStep, schedule.lastStep, schedule.settlingSteps,
            schedule.seconds, schedule.hurried, state.current, state.points, state.labelShifts, state.columnWeights,
            state.adamUpdates, state.difficulty);
}

void describe(auto& archive, DistillerState& state)
{
    archive(state.now, state.beforeSettling, state.origin, state.bestUnrounded, state.bestSettled);
}

namespace {

constexpr std::string_view runMagic("ICDRUN\n\0", 8);
constexpr std::uint32_t runFormatVersion = 1;

std::uint32_t extendChecksum(std::uint32_t checksum, std::string_view bytes)
{
    return bytes.empty() ? checksum : crc32_z(checksum, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

SavedRun parseRun(std::string_view bytes)
{
    if (!bytes.starts_with(runMagic))
        throw InputError("it is not a saved run");
    if (bytes.size() < runMagic.size() + 8)
        throw InputError("it is cut short");
    const std::string_view checked = bytes.substr(0, bytes.size() - 4);
    ArchiveReader archive(checked.substr(runMagic.size()));
    std::uint32_t version = 0;
    std::uint32_t checksum = 0;
    archive(version);
    ArchiveReader(bytes.substr(checked.size()))(checksum);
    if (version > runFormatVersion)
        throw InputError(concat("it has format version ", version, ", which needs a newer ICD Explorer"));
    if (checksum != extendChecksum(0, checked))
        throw InputError("it is damaged or cut short");

    SavedRun run;
    Dataset data;
    std::vector<SnapshotPtr> snapshots;
    std::vector<CurvePoint> curve;
    int snapshotStride = 0;
    int curveStride = 0;
    archive(data, run.settings, run.model, run.modelSha256, run.seconds, run.distiller, snapshots, curve,
            snapshotStride, curveStride);
    run.history = History(std::move(snapshots), std::move(curve), snapshotStride, curveStride);
    ArchiveReader::require(archive.atEnd() && isConsistent(data));
    data.encoding = {data.table->columnNames(), data.table->labelColumn, data.table->classes(), data.table->classEdges,
                     data.encoding.features};
    data.encode();
    run.data = std::make_shared<const Dataset>(std::move(data));
    ArchiveReader::require(isConsistent(run));
    return run;
}

} // namespace

bool isRunFile(const std::string& path)
{
    QFile file(QString::fromStdString(path));
    // Peeking into a pipe would use up its first bytes.
    return path.ends_with(runFileSuffix) || (QFileInfo(file).isFile() && file.open(QIODevice::ReadOnly) &&
                                             file.read(std::ssize(runMagic)).toStdString() == runMagic);
}

void saveRun(const SavedRun& run, const std::string& path)
{
    OutputFile file(path);
    std::uint32_t checksum = 0;
    const auto sink = [&](std::string_view bytes) {
        checksum = extendChecksum(checksum, bytes);
        file.write(bytes);
    };
    sink(runMagic);
    ArchiveWriter archive(sink);
    const History& history = run.history;
    archive(runFormatVersion, *run.data, run.settings, run.model, run.modelSha256, run.seconds, run.distiller,
            history.snapshots(), history.curve(), history.snapshotStride(), history.curveStride());
    const std::uint32_t ofAllBefore = checksum;
    archive(ofAllBefore);
    file.commit();
}

SavedRun loadRun(const std::string& path)
{
    QFile file(QString::fromStdString(path));
    openToRead(file);
    const QByteArray bytes = file.peek(std::ssize(runMagic)).toStdString() == runMagic ? file.readAll() : QByteArray();
    try {
        return parseRun({bytes.data(), static_cast<std::size_t>(bytes.size())});
    } catch (const InputError& cause) {
        throw InputError(
            concat("Cannot open ", path, ", because ", cause.what(), "; use another copy, or distil the table again."));
    }
}

} // namespace icd
