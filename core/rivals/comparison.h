#pragma once

#include "core/rivals/learner.h"
#include "core/export/export.h"

namespace icd {

/// A run's split, model, points and seed, for other learners.
LearningTask taskOf(const Run& run, LabelledRows distilled = {});

struct ComparisonReports {
    std::function<void()> stepped = [] {};
    /// The result is empty where the learner cannot take the task.
    std::function<void(const Learner&, const std::optional<LearnerResult>&)> finished;
};

/// Scores each learner on the run's test rows. If one needs the distilled rows, the run is finished first, and they
/// are read back from its export.
void compare(Run& run, const std::vector<std::string>& names, const ComparisonReports& reports,
             const StopToken& stop = {});

/// Whether an export also serves a model that it was not made for: XGBoost's test scores when it is trained on it.
struct Transfer {
    Scores distilled;
    Scores random; ///< When it is trained on equally many random rows instead.

    std::string sentence() const;
};

/// The scores are NaN if it is stopped, or if XGBoost would hold the export up for long.
Transfer measureTransfer(const Run& run, const Export& made, const StopToken& stop = {});

} // namespace icd
