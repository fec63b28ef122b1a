#pragma once

#include "app/terminal/arguments.h"
#include "core/distill/recipe.h"
#include "core/interpreting/read_options.h"
#include "core/tensors/device.h"

// Options that several commands share, each with the function that reads it.

namespace icd::cli {

Option jsonOption();
Option modelOption();

Option recipeOption();
Recipe recipeOf(const Arguments& arguments);

Option seedOption();
std::uint64_t seedOf(const Arguments& arguments);

OptionList computeOptions();
int threadsOf(const Arguments& arguments);
/// Sets this process and thread up for computing, and returns the device.
Device startComputing(const Arguments& arguments);

OptionList readingOptions();
ReadOptions readOptionsOf(const Arguments& arguments);

} // namespace icd::cli
