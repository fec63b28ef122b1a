#pragma once

#include "core/base/note.h"
#include "core/base/text.h"
#include "core/data/interpreting/sheet.h"
#include "core/data/reading/record_reader.h"

namespace icd {

/// Where the table is in a file, and how its cells are written.
struct Layout {
    Separator separator;
    std::vector<SheetColumn> columns;     ///< With no cells. Their names are distinct and never empty.
    std::vector<std::string> headerCells; ///< As written. Empty if there is no header.
    std::int64_t firstDataLine = 1;
    std::optional<char> decimalMark; ///< What the file's first rows show, if they show it.
    Notes notes;
    bool isOranges = false; ///< Then "~" and "." are missing values.
};

/// Judges from the start of a file, which is `name` in messages.
Layout findLayout(const std::string& name, std::string_view start, bool isWholeFile, const Dialect& dialect);

} // namespace icd
