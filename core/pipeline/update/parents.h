#pragma once

#include "core/data/interpreting/sheet.h"
#include "core/pipeline/request.h"
#include "core/serving/export/fitted_context.h"

namespace icd {

/// The exports that are to teach a run. Throws InputError unless they can, and no two are the same.
std::vector<FittedContext> readParents(const Request& request);

/// These two throw InputError for new rows that could only spoil an update.
void refuseRowsLearntBefore(const Sheet& sheet, const FittedContext& parent);
void requireSameUnits(const Table& table, const std::string& group, const FittedContext& parent);

/// Empty if they differ in it, or in their classes from `encoding`.
std::optional<Decision> sharedDecision(const std::vector<FittedContext>& parents, const Encoding& encoding);

} // namespace icd
