#pragma once

#include "core/base/context.h"
#include "core/base/random.h"
#include "core/distill/problem.h"
#include "core/distill/recipe.h"

namespace icd {

/// Gives starting points vote's parameters. Columns that tell more by themselves weigh more, categories start near
/// their mean targets, and the heads differ at random.
Context withVoteParameters(Context points, const DistillProblem& problem, const DistillSettings& settings);

int nearestKnot(const PlaceGrid& grid, float cell);

} // namespace icd
