#pragma once

#include "core/pipeline/run.h"

namespace icd {

/// Stands for the path of the test rows, which runs of versions 1 and 2 did not keep.
inline constexpr const char* unknownTestPath = "(in the saved run)";

/// Gives a run of version 1 or 2 the request and the test rows that lead to its data set and its settings.
void recoverRequest(SavedRun& run);

} // namespace icd
