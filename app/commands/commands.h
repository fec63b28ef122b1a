#pragma once

#include "app/terminal/program.h"

namespace icd::cli {

using RunCommand = std::function<void(const std::string& command, const Arguments&)>;

/// The commands of icd, with their options and help.
Program icdProgram(const RunCommand& run);

/// Those that decide a run's result, but for the reading options.
OptionList distillationOptions();

} // namespace icd::cli
