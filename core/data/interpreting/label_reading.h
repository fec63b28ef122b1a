#pragma once

#include "core/data/interpreting/sheet.h"

namespace icd {

/// Reads the column that `table` names as its label: as classes, as a number, or cut at its quantiles. It adds the
/// class edges and its notes to `table`.
Column readLabel(const Sheet& sheet, const ColumnChoices& choices, bool naMeansMissing, Table& table);

/// Whether the label is a measurement with too many values to be classes, which regression or quantile classes would
/// mend.
bool labelNeedsQuantiles(const Table& table);

/// Adds a note if the classes are such a measurement's values, or if some are too rare to split.
void adviseOnClasses(Table& table);

} // namespace icd
