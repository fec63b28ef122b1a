#pragma once

#include "core/nn/model/network.h"
#include "core/nn/weights/checkpoint.h"

namespace icd {

bool isTabPfnV2(const Checkpoint& checkpoint);

/// TabPFN v2 (Hollmann et al., 2025), one token per row and group of columns, as a single ensemble member.
std::unique_ptr<Network> makeTabPfnV2(const Checkpoint& checkpoint);

} // namespace icd
