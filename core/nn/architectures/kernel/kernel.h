#pragma once

#include "core/nn/model/network.h"
#include "core/nn/weights/checkpoint.h"

namespace icd {

bool isKernel(const Checkpoint& checkpoint);

/// Our own prior-fitted network, whose attention scores are weighted distances between rows. No weight depends on the
/// number of columns or classes. It shares the checkpoint's tensors.
std::unique_ptr<Network> makeKernel(const Checkpoint& checkpoint);

} // namespace icd
