#pragma once

#include "core/base/rows.h"

namespace icd {

struct ColumnPair {
    int first = 0;
    int second = 0;
};

/// Column indices, by how much each tells about the class on its own (mutual information over quantile bins).
std::vector<int> columnsByRelevance(const LabelledRows& rows);

/// Up to `count` pairs among the most relevant columns, by how much they tell together.
std::vector<ColumnPair> pairsByRelevance(const LabelledRows& rows, int count);

} // namespace icd
