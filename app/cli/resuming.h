#pragma once

#include "app/common/arguments.h"
#include "core/pipeline/run.h"

namespace icd::cli {

/// Opens a saved run with the options that can still be changed. Any other must agree with what the run has.
Run resumeRun(const std::string& path, const Arguments& arguments, Device device);

} // namespace icd::cli
