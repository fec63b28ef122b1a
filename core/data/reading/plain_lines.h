#pragma once

#include "core/data/interpreting/column_builder.h"
#include "core/data/reading/record_reader.h"

// The quick way through delimited text. Most pieces of most files are whole, regular lines. Those need nothing from the
// pieces before them, so several are cut at once, and each number is parsed where it stands.

namespace icd {

struct PlainShape {
    Separator separator;
    std::vector<ColumnBuilder::Form> forms; ///< Of each column.
    std::string firstName;                  ///< A row that starts with it may repeat the header.
};

struct PlainLines {
    int rows = 0;
    std::vector<CellRun> columns; ///< Their texts point into the piece.
};

/// Empty if any line needs more thought, and so the whole piece must go through RecordReader.
std::optional<PlainLines> cutPlainLines(std::string_view piece, const PlainShape& shape);

} // namespace icd
