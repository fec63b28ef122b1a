#pragma once

#include "core/platform/files.h"
#include "core/run/run.h"

namespace icd {

inline constexpr const char* runFileSuffix = ".icdrun";

/// By its suffix or its first bytes.
bool isRunFile(const std::string& path);

/// Leaves `file` for the caller to commit.
void writeRun(const SavedRun& run, OutputFile& file);
void saveRun(const SavedRun& run, const std::string& path);

/// Throws InputError for a file that is damaged, foreign or from a newer version.
SavedRun loadRun(const std::string& path);

} // namespace icd
