#pragma once

#include <cstdint>
#include <functional>

namespace icd {

/// Suits the whole process's memory allocation to a loop that makes and frees the same tensors in every step.
void tuneAllocation();

/// The most that the CPU tensors which `work` makes hold at once. No other thread may use Torch meanwhile.
std::int64_t peakTensorBytes(const std::function<void()>& work);

} // namespace icd
