#include "core/pipeline/saving/run_file.h"

#include "core/base/platform/files.h"
#include "core/pipeline/saving/archive.h"
#include "core/pipeline/saving/migration.h"
#include "core/pipeline/saving/run_check.h"
#include "core/pipeline/saving/run_fields.h"

#include <sstream>
#include <zlib.h>

namespace icd {
namespace {

constexpr std::uint32_t runFormatVersion = 3;

std::uint32_t extendChecksum(std::uint32_t checksum, std::string_view bytes)
{
    return bytes.empty() ? checksum : crc32_z(checksum, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

/// Version 1's were sentences. The choices of a newer release are dropped, since this one could not name them.
Notes upToDate(Notes notes, std::uint32_t version)
{
    for (Note& note : notes) {
        if (version == 1)
            note = {"from-version-1", note.cause.substr(0, note.cause.size() - (note.cause.ends_with('.') ? 1 : 0))};
        if (std::ranges::any_of(note.remedy.choices, [](const Choice& choice) { return choice.setting > lastSetting; }))
            note.remedy = {};
    }
    return notes;
}

Request storedRequest(const std::string& text)
{
    try {
        return requestFrom(parseJson(text));
    } catch (const InputError&) {
        throw BadContents("its request is damaged");
    }
}

/// `bytes` are those after the magic.
SavedRun parseRun(std::string_view bytes)
{
    if (bytes.size() < 8)
        throw BadContents("it is cut short");
    const std::string_view checked = bytes.substr(0, bytes.size() - 4);
    std::uint32_t version = 0;
    std::uint32_t checksum = 0;
    ArchiveReader(checked, false)(version);
    ArchiveReader(bytes.substr(checked.size()), false)(checksum);
    if (version > runFormatVersion)
        throw BadContents(fmt::format("it has format version {}, which needs a newer ICD Explorer", version));
    if (checksum != extendChecksum(extendChecksum(0, runMagic), checked))
        throw BadContents("it is damaged or cut short");

    StoredRun stored;
    ArchiveReader archive(checked.substr(sizeof version), version > 1);
    archive(stored);
    Dataset& data = stored.data.data;
    Inputs& inputs = stored.run.inputs;
    inputs.table = stored.newRows;
    for (FittedContext& parent : stored.data.parents) {
        if (version < 3 && data.table) // It kept the edges only with the table, whose are the same.
            parent.encoding.classEdges = data.table->classEdges;
    }
    if (!stored.data.parents.empty())
        inputs.parents = std::make_shared<const std::vector<FittedContext>>(stored.data.parents);
    requireFit(archive.atEnd() && isConsistent(inputs));
    for (const FittedContext& parent : stored.data.parents)
        data.unseenRows += parent.sourceRows;
    requireFit(isConsistent(data) && (inputs.parents || !data.synthetic));
    Table table = *data.table;
    table.notes = upToDate(table.notes, version);
    data.notes = upToDate(data.notes, version);
    data.encoding.columns = table.columnNames();
    data.encoding.labelColumn = table.labelColumn;
    data.encoding.strata = table.classes();
    data.encoding.classEdges = table.classEdges;
    data.table = std::make_shared<const Table>(std::move(table));
    data.encode();
    if (!inputs.table && data.hasRealRows())
        inputs.table = data.table;
    SavedRun run = std::move(stored.run);
    run.data = std::make_shared<const Dataset>(std::move(data));
    run.history =
        History(std::move(stored.snapshots), std::move(stored.curve), stored.snapshotStride, stored.curveStride);
    requireFit(isConsistent(run));
    run.history.reopen(run.distiller.now.current, run.distiller.best(), run.data->encoding.roundsFeatures());
    if (version < 3)
        recoverRequest(run);
    else
        run.request = storedRequest(stored.request);
    return run;
}

} // namespace

void writeRun(const SavedRun& run, OutputFile& file)
{
    file.keepPrivate(); // It holds the table.
    std::uint32_t checksum = 0;
    const auto sink = [&](std::string_view bytes) {
        checksum = extendChecksum(checksum, bytes);
        file.write(bytes);
    };
    sink(runMagic);
    ArchiveWriter archive(sink);
    const Dataset& data = *run.data;
    const History& history = run.history;
    const Dataset unencoded{data.table,    data.split,   data.encoding,     data.notes,      data.group,
                            data.order,    data.ownTest, data.crossFits,    data.unseenRows, data.synthetic,
                            data.minGroup, data.subject, data.veiledClasses};
    archive(runFormatVersion,
            StoredRun{.data = {unencoded, run.inputs.parents ? *run.inputs.parents : std::vector<FittedContext>()},
                      .run = run,
                      .snapshots = history.snapshots(),
                      .curve = history.curve(),
                      .snapshotStride = history.snapshotStride(),
                      .curveStride = history.curveStride(),
                      .request = jsonText(toJson(run.request)),
                      .newRows = run.inputs.table == data.table ? nullptr : run.inputs.table});
    const std::uint32_t ofAllBefore = checksum;
    archive(ofAllBefore);
}

void saveRun(const SavedRun& run, const std::string& path)
{
    OutputFile file(path);
    writeRun(run, file);
    file.commit();
}

SavedRun loadRun(const std::string& path)
{
    std::ifstream file = openToRead(path);
    try {
        if (!startsAsARun(file))
            throw BadContents("it is not a saved run");
        return parseRun((std::ostringstream() << file.rdbuf()).view());
    } catch (const BadContents& contents) {
        throw InputError("damaged-run", fmt::format("Cannot open {}, because {}", path, contents.note().cause),
                         "use another copy, or distil the table again");
    }
}

} // namespace icd
