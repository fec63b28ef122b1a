#pragma once

#include "core/data/table/table.h"

namespace icd {

/// In quotes if it needs them. What a spreadsheet would run as a formula is guarded, unless it `isVerbatim`.
std::string csvCell(const std::string& cell, bool isVerbatim = false);
/// One line of UTF-8, comma-separated text.
std::string csvLine(const std::vector<std::string>& cells);

std::string csvText(const Table& table);

} // namespace icd
