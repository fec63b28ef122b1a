#pragma once

#include "core/base/stop_token.h"
#include "core/distill/problem.h"
#include "core/distill/recipe.h"

namespace icd {

/// Training rows of each class, with whatever parameters the recipe asks for and the network can read.
Context startingContext(const DistillProblem& problem, const DistillSettings& settings, int tunableHeads,
                        const StopToken& stop = {});

/// One for each column. Those of categories change nothing.
std::vector<ColumnCurve> quantileTransforms(const DistillProblem& problem);

/// A partial quantile transform: it takes a standardised column most of the way to its ranks. Empty for fewer than
/// three values. Its knots are among any `landmarks`.
ColumnCurve quantileTransform(std::vector<float> cells, std::span<const float> landmarks = {});

} // namespace icd
