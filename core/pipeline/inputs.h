#pragma once

#include "core/data/interpreting/source.h"
#include "core/pipeline/request.h"
#include "core/pipeline/teachers/callers_teacher.h"
#include "core/serving/export/fitted_context.h"

namespace icd {

/// Opens a caller's own cells, in place of a file.
using OpenSource = std::function<std::unique_ptr<Source>(const Dialect&)>;

/// What a request names, in memory. A run keeps these, so it can start again when the files are gone.
struct Inputs {
    std::shared_ptr<const Table> table = {}; ///< Null for a merge.
    std::shared_ptr<const Sheet> testRows = {};
    std::shared_ptr<const std::vector<FittedContext>> parents = {};
    std::shared_ptr<const Sheet> answers = {};
    std::shared_ptr<const CallersTeacher> teacher = {}; ///< No file holds it.

    /// Of all the parents together.
    int parentPoints() const;

    bool operator==(const Inputs&) const = default;
};

/// Reads what the request names and `known` lacks, and drops what it no longer names.
Inputs readInputs(const Request& request, Inputs known = {}, const OpenSource& open = {},
                  const ReportProgress& progress = {}, const StopToken& stop = {});

/// The request's own, or else its first parent's, or else the built-in one that suits the table.
std::string modelFor(const Request& request, const Inputs& inputs);

} // namespace icd
