#include "core/pipeline/saving/run_file.h"

#include "core/base/platform/files.h"
#include "core/pipeline/saving/archive.h"
#include "core/pipeline/saving/run_check.h"
#include "core/pipeline/saving/run_fields.h"

#include <sstream>
#include <zlib.h>

namespace icd {
namespace {

constexpr std::uint32_t runFormatVersion = 2;

std::uint32_t extendChecksum(std::uint32_t checksum, std::string_view bytes)
{
    return bytes.empty() ? checksum : crc32_z(checksum, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

/// From version 1's sentence, which may end in the flags that overrule it, as in "... (--numeric, --missing)."
Note noteFromSentence(std::string text)
{
    if (text.ends_with('.'))
        text.pop_back();
    const std::size_t bracket = text.ends_with(')') ? text.rfind(" (--") : std::string::npos;
    Note note{"from-version-1", text.substr(0, bracket)};
    for (std::size_t flag = text.find("--", bracket); flag != std::string::npos; flag = text.find("--", flag + 2)) {
        const auto setting = settingNamed(text.substr(flag + 2, text.find_first_of(",)", flag) - flag - 2));
        if (!setting)
            return {note.code, text};
        note.remedy.choices.emplace_back(*setting);
    }
    return note;
}

/// Also drops the choices of a newer release, which this one could not name.
Notes upToDate(Notes notes, std::uint32_t version)
{
    for (Note& note : notes) {
        note = version == 1 ? noteFromSentence(note.cause) : note;
        if (std::ranges::any_of(note.remedy.choices, [](const Choice& choice) { return choice.setting > lastSetting; }))
            note.remedy = {};
    }
    return notes;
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
    Dataset& data = stored.data;
    requireFit(archive.atEnd() && isConsistent(data));
    Table table = *data.table;
    table.notes = upToDate(table.notes, version);
    data.notes = upToDate(data.notes, version);
    data.encoding.columns = table.columnNames();
    data.encoding.labelColumn = table.labelColumn;
    data.encoding.classes = table.classes();
    data.encoding.classEdges = table.classEdges;
    data.table = std::make_shared<const Table>(std::move(table));
    data.encode();
    SavedRun run = std::move(stored.run);
    run.data = std::make_shared<const Dataset>(std::move(data));
    run.history =
        History(std::move(stored.snapshots), std::move(stored.curve), stored.snapshotStride, stored.curveStride);
    requireFit(isConsistent(run));
    return run;
}

} // namespace

void writeRun(const SavedRun& run, OutputFile& file)
{
    std::uint32_t checksum = 0;
    const auto sink = [&](std::string_view bytes) {
        checksum = extendChecksum(checksum, bytes);
        file.write(bytes);
    };
    sink(runMagic);
    ArchiveWriter archive(sink);
    const Dataset& data = *run.data;
    const History& history = run.history;
    archive(runFormatVersion, StoredRun{{data.table, data.split, data.encoding, data.notes, data.group, data.order,
                                         data.ownTest, data.crossFits, data.parents, data.synthetic},
                                        run,
                                        history.snapshots(),
                                        history.curve(),
                                        history.snapshotStride(),
                                        history.curveStride()});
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
