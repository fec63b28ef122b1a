#pragma once

#include "core/data/interpreting/sheet.h"

namespace icd {

/// Takes out the rows that sum others up, with a note: subtotals anywhere, and totals, means and the like at the end.
void dropSummaryRows(Sheet& sheet);

} // namespace icd
