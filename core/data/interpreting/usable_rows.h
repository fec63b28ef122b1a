#pragma once

#include "core/data/interpreting/sheet.h"

namespace icd {

/// Drops the rows that have no label, a weight of 0, or a class of fewer than `minClassRows`, with a note for each
/// kind.
void dropUnusableRows(Table& table, const Sheet& sheet, int minClassRows);

} // namespace icd
