#pragma once

#include "core/table/table.h"

namespace icd {

/// One line of UTF-8, comma-separated text. What a spreadsheet would run as a formula is guarded.
std::string csvLine(const std::vector<std::string>& cells);

std::string csvText(const Table& table);

} // namespace icd
