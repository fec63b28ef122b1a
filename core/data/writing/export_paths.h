#pragma once

#include "core/data/table/table.h"

// Where an export's files go, and what they must never replace.

namespace icd {

inline constexpr std::int64_t maxSideFileBytes = 256 << 20;

std::string sideFilePath(const std::string& csvPath);

/// "z" and "z.csv" have the same side file's name, so only one of them can be an export.
bool hasOwnSideFile(const std::string& csvPath);
/// Throws InputError for a file that has none.
void requireExport(const std::string& csvPath);
void refuseToTakeAnothersSideFile(const std::string& csvPath);

/// Throws InputError now if an export could not be written, or would replace one of `inputs`, so that no run is wasted.
void checkExportPath(const std::string& csvPath, const std::vector<std::string>& inputs);

/// Throws InputError if `output` is the file that `table` was read from, which may have been long ago and elsewhere.
void refuseToOverwriteSource(const Table& table, const std::string& output);

} // namespace icd
