#pragma once

#include "core/model/network.h"
#include "core/weights/checkpoint.h"

namespace icd {

// The first two throw BadContents.

/// Refuses a later generation of TabPFN, and numbers that are not finite.
void checkUsable(const Checkpoint& checkpoint);

/// Recognises the architecture from the tensors' names, and checks every shape.
std::unique_ptr<Network> makeNetwork(const Checkpoint& checkpoint);

/// Untrained weights for a built-in architecture: at the size that ships, or at the one of the speed figures.
enum class BuiltInSize : std::uint8_t { Shipped, Reference };
Checkpoint freshWeights(const std::string& builtIn, std::uint64_t seed, BuiltInSize size = BuiltInSize::Shipped);

} // namespace icd
