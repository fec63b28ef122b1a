#pragma once

#include "core/data/table/table.h"

#include <span>

namespace icd {

struct Example {
    std::string_view name; ///< For the command line.
    std::string_view title;
    std::string_view summary;
};

struct ExampleSettings {
    int rows = 2000;
    double noise = 1; ///< Relative to what suits the shape.
    std::uint64_t seed = 0;
};

std::span<const Example> examples();

/// Throws InputError for an unknown name.
Table makeExample(std::string_view name, const ExampleSettings& settings = {});

} // namespace icd
