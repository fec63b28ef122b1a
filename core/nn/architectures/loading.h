#pragma once

#include "core/nn/model/model.h"

#include <filesystem>

namespace icd {

/// Recognises the architecture and its sizes from the file.
Model loadModel(const std::filesystem::path& path, Device device);
/// `name` is for messages.
Model loadModel(std::istream& file, const std::string& name, Device device);

} // namespace icd
