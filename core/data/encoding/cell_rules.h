#pragma once

#include "core/data/encoding/encoding.h"

namespace icd {

/// Makes each number's landmarks its levels, and finds the one-hot groups of `rows`. That one rule keeps whole numbers
/// whole, flags and codes real, and every value within its column's range and decimals.
void addCellRules(Encoding& encoding, const Table& table, const std::vector<int>& rows, const StopToken& stop);

/// Encoded rows in which the highest member of each one-hot group is 1, and the others 0.
Matrix withOneHotGroupsRounded(Matrix rows, const Encoding& encoding);

} // namespace icd
