#pragma once

#include "core/compare/baselines/learner.h"
#include "core/pipeline/run.h"

namespace icd {

/// A run's split, model, points and seed, for other learners.
LearningProblem learningProblemOf(const Run& run, Context distilled = {});

/// Scores a learner on the run's test rows. One that needs the distilled rows gets the best so far, as an export would
/// hold them. Empty where the learner cannot take the problem.
std::optional<LearnerResult> compareWith(const Learner& learner, const Run& run, const StopToken& stop = {});

/// Whether an export also serves a model that it was not made for: XGBoost's test scores when it is trained on it.
struct Transfer {
    Scores distilled;
    Scores random; ///< When it is trained on equally many random rows instead.

    std::string sentence() const;
};

/// The scores are NaN if it is stopped, or if XGBoost would hold the export up for long.
Transfer measureTransfer(const Run& run, const Context& written, const StopToken& stop = {});

} // namespace icd
