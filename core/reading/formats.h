#pragma once

#include "core/interpreting/interpret.h"
#include "core/interpreting/source.h"

namespace icd {

/// Where a table's bytes are: in a file, which may be gzipped, or in memory.
struct TableFile {
    std::string name; ///< The path, or what to call `bytes` in messages.
    std::optional<std::string> bytes = {};
};

/// The one place that chooses a file's format.
std::unique_ptr<Source> openSource(TableFile file, const Dialect& dialect);

Sheet readSheet(TableFile file, const Dialect& dialect = {}, const ReportProgress& progress = {},
                const StopToken& stop = {});
Table readTable(TableFile file, const ReadOptions& options = {}, const ReportProgress& progress = {},
                const StopToken& stop = {});

} // namespace icd
