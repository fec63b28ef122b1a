#pragma once

#include "core/table/table.h"

namespace icd {

/// Indices of a table's rows. Each part is shuffled, so its first rows are a fair sample of it.
struct Split {
    std::vector<int> training;
    std::vector<int> validation;
    std::vector<int> test;
};

/// 80/10/10 within each of the target's strata, with at least one row of it in each part.
Split splitRows(const Table& table, std::uint64_t seed);

/// A caller's split of the source's rows, as one of the table's. Throws InputError if it cannot serve.
Split adoptSplit(const Table& table, const Split& given, std::uint64_t seed);

} // namespace icd
