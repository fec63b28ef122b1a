#pragma once

#include "app/common/options.h"

#include "core/pipeline/request.h"

#include "core/nn/tensors/device.h"

// What the programs share that needs LibTorch.

namespace icd::cli {

Recipe recipeOf(const Arguments& arguments);
/// With no source yet.
Request requestOf(const Arguments& arguments);
/// Sets this process and thread up for computing, and returns the device.
Device startComputing(const Arguments& arguments);
/// Its name, and in a few words why "auto" took the CPU, if it did.
std::string deviceText(Device device, const Arguments& arguments);

} // namespace icd::cli
