#pragma once

#include "core/data/interpreting/source.h"
#include "core/data/reading/zip_archive.h"

namespace icd {

bool isWorkbook(const ZipArchive& archive);

std::vector<std::string> sheetsOfWorkbook(const ZipArchive& archive);

/// One sheet of an Excel .xlsx file. It becomes delimited text, a line for each row, so that titles, units and totals
/// are found as they are in a CSV.
std::unique_ptr<Source> openWorkbook(const ZipArchive& archive, const Dialect& dialect, const StopToken& stop);

} // namespace icd
