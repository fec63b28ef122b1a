#pragma once

#include "core/data/interpreting/interpret.h"
#include "core/data/interpreting/source.h"
#include "core/data/reading/table_file.h"

namespace icd {

/// The one place that chooses a file's format, which it does by the contents.
std::unique_ptr<Source> openSource(TableFile file, const Dialect& dialect, const StopToken& stop = {});

/// The sheets of a workbook, or the tables of a ZIP archive. None for any other file.
std::vector<std::string> sheetsOf(TableFile file);

Sheet readSheet(TableFile file, const Dialect& dialect = {}, const ReportProgress& progress = {},
                const StopToken& stop = {});
Table readTable(TableFile file, const ReadOptions& options = {}, const ReportProgress& progress = {},
                const StopToken& stop = {});

} // namespace icd
