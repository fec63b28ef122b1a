#pragma once

#include "core/nn/target/target.h"

namespace icd {

struct Teacher;

/// The values that a categorical column can take: `first`, `first + spacing` and so on.
struct CategoryGrid {
    int column = 0;
    int count = 0;
    float first = 0;
    float spacing = 1;
};

/// The values that a numeric column's cells are to end on.
struct CellLevels {
    int column = 0;
    std::vector<float> values; ///< Rising.
    int oneHotGroup = -1;      ///< Of the columns that share one, exactly one has its higher value.
};

/// All that a distiller sees. There is no place for test rows, so they can influence nothing.
struct DistillProblem {
    const LabelledRows& training;
    const LabelledRows& validation;
    std::vector<CategoryGrid> categories = {};
    std::vector<CellLevels> levels =
        {};                           ///< Empty if numbers are free. A numeric label is the column after the features.
    const Teacher* teacher = nullptr; ///< Without one, the points learn the training rows' own labels.
};

} // namespace icd
