#pragma once

namespace icd {

/// Suits the whole process's memory allocation to a loop that makes and frees the same tensors in every step.
void tuneAllocation();

} // namespace icd
