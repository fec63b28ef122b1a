#pragma once

#include "core/base/stop_token.h"
#include "core/distill/recipe.h"
#include "core/distill/task.h"

namespace icd {

/// Training rows of each class, with whatever tuning the recipe asks for and the network can read.
LabelledRows startingContext(const DistillTask& task, const DistillSettings& settings, int tunableHeads,
                             const StopToken& stop = {});

/// One for each column. Those of categories change nothing.
std::vector<ColumnCurve> evenCurves(const DistillTask& task);

/// Takes a standardised column most of the way to its ranks. Empty for fewer than three values, which it cannot even.
ColumnCurve evenCurve(std::vector<float> cells);

} // namespace icd
