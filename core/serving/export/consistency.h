#pragma once

#include "core/base/context.h"
#include "core/data/encoding/encoding.h"

namespace icd {

// Checks of the sizes and indices that other code relies on, for whatever is read from a file.

bool isRising(const auto& values)
{
    return std::ranges::all_of(values, [](double value) { return std::isfinite(value); }) &&
           std::ranges::adjacent_find(values, std::greater_equal()) == values.end();
}

bool isConsistent(const Notation& notation);
bool isConsistent(const FeatureEncoding& feature, int columns);
/// A numeric label has 0 classes.
bool isConsistent(const ContextParameters& parameters, int points, int columns, int classes);

} // namespace icd
