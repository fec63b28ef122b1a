#pragma once

#include "core/base/platform/files.h"
#include "core/data/reading/run_file_name.h"
#include "core/pipeline/run.h"

namespace icd {

/// Leaves `file` for the caller to commit.
void writeRun(const SavedRun& run, OutputFile& file);
void saveRun(const SavedRun& run, const std::string& path);

/// Throws InputError for a file that is damaged, foreign or from a newer version.
SavedRun loadRun(const std::string& path);

} // namespace icd
