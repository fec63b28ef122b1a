#pragma once

#include "app/common/arguments.h"
#include "core/data/interpreting/read_options.h"

// Options that several commands share, each with the function that reads it.

namespace icd::cli {

Option jsonOption();
Option modelOption();

Option recipeOption();

Option seedOption();
std::uint64_t seedOf(const Arguments& arguments);

OptionList computeOptions();
int threadsOf(const Arguments& arguments);

OptionList readingOptions();
ReadOptions readOptionsOf(const Arguments& arguments);

} // namespace icd::cli
