#pragma once

#include "core/distill/recipe.h"
#include "core/distill/teacher/teacher.h"

namespace icd {

/// The size to try after `points`, on the way to `most`.
int sizeAfter(int points, int most);

/// Distils briefly at growing sizes, from the problem's teacher, and returns the last that fitted clearly better
/// than the one before. After a great gain it takes a dear size on trust. Once `seconds` have passed, it returns the
/// best so far.
int choosePoints(const Model& model, const DistillProblem& problem, const DistillSettings& settings, double seconds,
                 const StopToken& stop);

} // namespace icd
