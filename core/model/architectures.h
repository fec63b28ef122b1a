#pragma once

#include "core/model/checkpoint.h"
#include "core/model/network.h"

namespace icd {

/// Recognises the architecture from the tensors' names, and checks every shape.
/// An InputError's text is a clause about the file, as `readCheckpoint`'s is.
std::unique_ptr<Network> makeNetwork(const Checkpoint& checkpoint);

} // namespace icd
