#pragma once

#include "core/target/target.h"

namespace icd {

/// The values that a categorical column can take: `first`, `first + spacing` and so on.
struct CategoryGrid {
    int column = 0;
    int count = 0;
    float first = 0;
    float spacing = 1;
};

/// All that a distiller sees. There is no place for test rows, so they can influence nothing.
struct DistillTask {
    const LabelledRows& training;
    const LabelledRows& validation;
    std::vector<CategoryGrid> categories = {};
    const Target& target = classTarget();
};

} // namespace icd
