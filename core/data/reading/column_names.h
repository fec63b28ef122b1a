#pragma once

#include "core/data/interpreting/sheet.h"

namespace icd {

/// Makes the names distinct and never empty. If they were `written` in the file, each change gets a note.
void settleNames(std::vector<SheetColumn>& columns, bool written, Notes& notes);

} // namespace icd
