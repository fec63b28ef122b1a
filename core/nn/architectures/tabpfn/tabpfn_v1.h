#pragma once

#include "core/nn/model/network.h"
#include "core/nn/weights/checkpoint.h"

namespace icd {

bool isTabPfnV1(const Checkpoint& checkpoint);

/// TabPFN v1 (Hollmann et al., 2023), one token per row, as a single ensemble member. It shares the checkpoint's
/// tensors.
std::unique_ptr<Network> makeTabPfnV1(const Checkpoint& checkpoint);

} // namespace icd
