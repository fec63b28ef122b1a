#pragma once

#include "app/common/program.h"

namespace icd::cli {

using RunCommand = std::function<void(const std::string& command, const Arguments&)>;

/// Parses the words of icd, and gives help or calls `run`. Returns the exit status.
int runIcd(const std::vector<std::string>& words, const RunCommand& run);

/// Those that decide a run's result, but for the reading options.
OptionList distillationOptions();

} // namespace icd::cli
