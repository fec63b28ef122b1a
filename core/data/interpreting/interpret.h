#pragma once

#include "core/base/error.h"
#include "core/data/interpreting/sheet.h"

namespace icd {

/// Of the note which says that missing numbers become the mean.
inline constexpr const char* missingNumbersCode = "missing-numbers";

/// Decides what each column is, and reports every guess and every change in the table's notes.
Table interpret(const Sheet& sheet, const ColumnChoices& choices = {}, const StopToken& stop = {});

/// Throws InputError, with the candidates, if the label was a guess among several that are about as likely.
void requireClearLabel(const Table& table);

} // namespace icd
