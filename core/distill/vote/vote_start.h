#pragma once

#include "core/base/context.h"
#include "core/base/random.h"
#include "core/distill/problem.h"
#include "core/distill/recipe.h"

namespace icd {

/// Gives starting points vote's parameters. Columns that tell more by themselves weigh more, categories start near
/// their mean targets, and the heads differ at random.
Context withVoteParameters(Context points, const DistillProblem& problem, const DistillSettings& settings);

/// A point keeps its category where there are many, so one that starts on a real row could stay a copy of it. Where
/// such cells would single a row out, each is instead taken from another of `rows`, at random.
void mixIdentifyingCells(Matrix& points, const Matrix& rows, const std::vector<PlaceGrid>& grids, Random& random);

int nearestKnot(const PlaceGrid& grid, float cell);

} // namespace icd
