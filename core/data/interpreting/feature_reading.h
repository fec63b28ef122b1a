#pragma once

#include "core/data/interpreting/sheet.h"

namespace icd {

/// Decides what one column other than the label is, and adds a note for each guess. `role` is the user's choice, if
/// any. `naMeansMissing` says that another column of the file has settled what "NA" is.
Column readFeature(const SheetColumn& cells, std::optional<Role> role, const DecimalHint& decimal,
                   const ColumnChoices& choices, bool naMeansMissing, Notes& notes);

Note ignoredColumnNote(const std::string& column, const std::string& reason);

/// Reads a code such as -999, which lies far from all other values and is often repeated, as missing. Queries then are
/// too.
void dropMissingCodes(Column& column, const ColumnChoices& choices, Notes& notes);

/// Such as ` ("NA", "?")`. Empty if the missing values are all just empty cells.
std::string missingSpellings(const SheetColumn& cells, const Column& column);

} // namespace icd
