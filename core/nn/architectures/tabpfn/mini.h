#pragma once

#include "core/nn/weights/checkpoint.h"

namespace icd {

/// Untrained weights for `mini`, which is TabPFN v1's architecture with width 128, 4 layers and 4 heads.
Checkpoint freshMini(std::uint64_t seed);

/// v1 multiplies its inputs by √(100/F), ten times what keeps their length at 1. The encoder's matrix starts and
/// learns that much smaller.
inline constexpr double miniEncoderScale = 0.1;

} // namespace icd
