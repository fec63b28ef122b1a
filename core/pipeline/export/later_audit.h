#pragma once

#include "core/data/interpreting/read_options.h"
#include "core/pipeline/export/audit.h"

namespace icd {

/// Audits any export, however old, against the table at `tablePath`. Held-out rows come from `testPath` if that is not
/// empty, and else from the export's own split, unless it has learnt every row.
Audit auditAgainst(const FittedContext& written, const std::string& tablePath, const std::string& testPath,
                   const ReadOptions& reading, const StopToken& stop);

} // namespace icd
