#pragma once

#include "app/terminal/options.h"
#include "core/catalogue/catalogue.h"
#include "core/distill/recipe.h"
#include "core/distill/speed.h"
#include "core/tensors/device.h"

// What the programs share that needs LibTorch.

namespace icd::cli {

Recipe recipeOf(const Arguments& arguments);
/// Sets this process and thread up for computing, and returns the device.
Device startComputing(const Arguments& arguments);
/// Its name, and in a few words why "auto" took the CPU, if it did.
std::string deviceText(Device device, const Arguments& arguments);
void showDevices(const Arguments& arguments);

void pretrainInto(const std::string& architecture, std::uint64_t seed, const Arguments& arguments);

SpeedCase speedCaseOf(const Arguments& arguments);
/// `name` is the model's, unless --reference-size asks for its architecture with fresh weights.
Model modelToTime(const std::string& name, const Arguments& arguments, Device device);

} // namespace icd::cli
