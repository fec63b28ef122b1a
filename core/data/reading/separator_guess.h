#pragma once

#include "core/data/reading/record_reader.h"

#include <optional>

namespace icd {

/// A record that owns its cells, from the start of a file.
struct SampleRow {
    std::int64_t line = 0;
    std::vector<std::string> cells;
    int filled = 0; ///< Cells up to the last that is not empty.

    int size() const { return static_cast<int>(cells.size()); }
};

struct Sample {
    Separator separator;
    std::vector<SampleRow> rows; ///< Without the empty ones.
    int usualSize = 0;           ///< The commonest number of cells.
};

/// Cuts the start of a file with the separator that gives the most regular table, or with the one that is `given`.
Sample sampleRows(std::string_view start, bool isWholeFile, std::optional<char> given, std::optional<char> quote,
                  int skipLines);

} // namespace icd
