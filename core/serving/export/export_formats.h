#pragma once

#include "core/data/interpreting/sheet.h"
#include "core/serving/export/export.h"

// An export is a CSV in memory. On disk it may be in any format that a table can be written in.

namespace icd {

/// Reads the CSV of an export exactly as it was written, with no guessing.
Dialect exportDialect();

/// With the table in the format that `path` names, and a side file that has its hash.
ExportFiles inFormatOf(const std::string& path, const ExportFiles& files);

/// The opposite. `sheet` has the cells of `stored`.
ExportFiles asCsv(const ExportFiles& stored, const Sheet& sheet, bool isAsWritten);

} // namespace icd
