#pragma once

#include "core/weights/checkpoint.h"
#include "core/model/network.h"

namespace icd {

// An InputError's text from either is a clause about the file, as `readCheckpoint`'s is.

/// Refuses a later generation of TabPFN, and numbers that are not finite.
void checkUsable(const Checkpoint& checkpoint);

/// Recognises the architecture from the tensors' names, and checks every shape.
std::unique_ptr<Network> makeNetwork(const Checkpoint& checkpoint);

/// Untrained weights for a built-in architecture: at the size that ships, or at the one that the speed targets name.
enum class BuiltInSize : std::uint8_t { Shipped, Reference };
Checkpoint freshWeights(const std::string& architecture, std::uint64_t seed, BuiltInSize size = BuiltInSize::Shipped);

} // namespace icd
