#pragma once

#include "core/distill/recipe.h"
#include "core/distill/teacher.h"

namespace icd {

/// Distils briefly at growing sizes, from at `least` so many points, and returns the last that fitted clearly better
/// than the one before. Once `seconds` have passed, it returns the best so far.
int choosePoints(const Model& model, const DistillTask& task, const DistillSettings& settings, const Teaching& teaching,
                 int least, double seconds, const StopToken& stop);

} // namespace icd
