#include "core/data/writing/export_paths.h"

#include "core/base/error.h"
#include "core/base/hash.h"
#include "core/base/json.h"
#include "core/base/platform/files.h"
#include "core/data/writing/table_writer.h"

namespace icd {
namespace {

/// Another table that the side file of `csvPath` belongs to, or else nothing.
std::string otherOwner(const std::string& csvPath)
{
    const std::string side = sideFilePath(csvPath);
    const std::string stem = side.substr(0, side.rfind(".icd.json"));
    for (const char* suffix : {"", ".csv", ".CSV"}) {
        const std::string other = stem + suffix;
        if (!isPlainFile(side) || !isPlainFile(other) || areSameFile(other, csvPath))
            continue;
        const Json record = parseJson(readFile(side, maxSideFileBytes));
        const auto isOf = [&](const std::string& table) {
            return isPlainFile(table) && record.contains("table_sha256") &&
                   record["table_sha256"] == sha256OfFile(table);
        };
        // An edited export no longer has its hash, but then it is the only table there.
        if (!isOf(csvPath) && (isOf(other) || !std::filesystem::exists(csvPath)))
            return other;
    }
    return {};
}

} // namespace

std::string sideFilePath(const std::string& csvPath)
{
    std::filesystem::path path(csvPath);
    return (asciiLower(path.extension().string()) == ".csv" ? path.replace_extension() : path).string() + ".icd.json";
}

bool hasOwnSideFile(const std::string& csvPath)
{
    return isPlainFile(sideFilePath(csvPath)) && otherOwner(csvPath).empty();
}

void requireExport(const std::string& csvPath)
{
    if (isPlainFile(csvPath) && !hasOwnSideFile(csvPath))
        throw InputError(
            "not-an-export",
            fmt::format("{} is not an export, or its side file {} is missing", csvPath, sideFilePath(csvPath)),
            "put that file beside it, or distil the table first");
}

void refuseToTakeAnothersSideFile(const std::string& csvPath)
{
    if (const std::string other = otherOwner(csvPath); !other.empty())
        throw InputError(
            "would-overwrite",
            fmt::format("Writing {} would replace {}, the side file of {}", csvPath, sideFilePath(csvPath), other),
            "choose another name");
}

void checkExportPath(const std::string& csvPath, const std::vector<std::string>& inputs)
{
    if (csvPath == standardStream)
        throw InputError("cannot-write", "An export is two files, so it cannot go to standard output",
                         "give it a name");
    const TableFormatter canBeWritten(csvPath, {{"column"}}, [](std::string_view) {});
    for (const std::string& output : {csvPath, sideFilePath(csvPath)}) {
        for (const std::string& input : inputs)
            refuseToOverwrite(input, output);
        const OutputFile writable(output);
    }
    refuseToTakeAnothersSideFile(csvPath);
}

void refuseToOverwriteSource(const Table& table, const std::string& output)
{
    // Version 1 stored no path, and a folder may have been moved. Then the name decides, for a file that is no export.
    const bool isNamedSo = std::filesystem::path(output).filename() == std::filesystem::path(table.name).filename();
    if (isPlainFile(table.path) ? areSameFile(table.path, output)
                                : isNamedSo && isPlainFile(output) && !hasOwnSideFile(output))
        throw InputError("would-overwrite",
                         "Writing " + output + " would overwrite the input, which is the run's own table",
                         "choose another name");
}

} // namespace icd
