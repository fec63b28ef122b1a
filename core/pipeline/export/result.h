#pragma once

#include "core/pipeline/explain/point_summaries.h"
#include "core/pipeline/export/assessment.h"
#include "core/serving/export/export.h"

namespace icd {

/// An export, and what to tell the user about it.
struct Result : Assessment {
    FittedContext written; ///< With its files, and all the notes on its run.
    int step = 0;
    std::vector<PointSummary> summaries = {}; ///< Of the written points, unless it was stopped.
};

/// `asked` is the run's request, or a copy with another `noCopies`. A stop leaves the files whole, but not their
/// scores.
Result exportStep(const Run& run, const Snapshot& snapshot, const Request& asked, const StopToken& stop = {});

/// What other learners are to be tried on: the written points, unless those have learnt the test rows.
Context testedPoints(const Run& run, const Snapshot& snapshot, const Result& made);

/// `distilled`, `random` and `gain`, each with its intervals, and `teacher`, `rows` and `folds`.
Json testToJson(const Assessment& found, const std::vector<std::string>& classes);

} // namespace icd
