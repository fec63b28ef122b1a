#pragma once

#include "core/nn/model/network.h"
#include "core/nn/weights/checkpoint.h"

namespace icd {

// The first two throw BadContents.

/// Refuses a later generation of TabPFN, and numbers that are not finite.
void checkUsable(const Checkpoint& checkpoint);

/// Recognises the architecture from the tensors' names, and checks every shape.
std::unique_ptr<Network> makeNetwork(const Checkpoint& checkpoint);

/// Untrained weights for a built-in architecture.
Checkpoint freshWeights(const std::string& builtIn, std::uint64_t seed);

} // namespace icd
