#pragma once

#include "core/data/table/table_encoder.h"

namespace icd {

/// An Excel .xlsx file with one sheet, through libxlsxwriter. A text is never stored as a formula.
std::unique_ptr<TableEncoder> createWorkbook(const std::string& path, const std::vector<OutputColumn>& columns);

} // namespace icd
