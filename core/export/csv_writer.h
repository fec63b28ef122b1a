#pragma once

#include "core/encoding/encoding.h"

namespace icd {

/// One line of UTF-8, comma-separated text. What a spreadsheet would run as a formula is guarded.
std::string csvLine(const std::vector<std::string>& cells);

std::string csvText(const Table& table);

/// Encoded rows in the source's columns and units. Columns that are not features are present and empty.
std::string csvText(const LabelledRows& rows, const Encoding& encoding);

} // namespace icd
