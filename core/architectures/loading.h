#pragma once

#include "core/model/model.h"

#include <filesystem>

namespace icd {

/// Recognises the architecture and its sizes from the file.
Model loadModel(const std::filesystem::path& path, Device device);
/// `name` is for messages.
Model loadModel(std::istream& file, const std::string& name, Device device);
/// A built-in architecture at its reference size, with random weights, for timing.
Model untrainedModel(const std::string& architecture, Device device);

} // namespace icd
