#pragma once

#include "core/run/run.h"

namespace icd {

inline constexpr const char* runFileSuffix = ".icdrun";

/// By its suffix or its first bytes.
bool isRunFile(const std::string& path);

void saveRun(const SavedRun& run, const std::string& path);

/// Throws InputError for a file that is damaged, foreign or from a newer version.
SavedRun loadRun(const std::string& path);

} // namespace icd
