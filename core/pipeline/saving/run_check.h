#pragma once

#include "core/pipeline/run.h"
#include "core/serving/export/consistency.h"

// A checksum shows that a file is as it was written, not that it was written by us. These check every size and index
// that other code relies on.

namespace icd {

/// Its table, its split and its features; the encoded rows are not needed.
bool isConsistent(const Dataset& data);
bool isConsistent(const SavedRun& run);
bool isConsistent(const Inputs& inputs);

} // namespace icd
