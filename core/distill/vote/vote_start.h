#pragma once

#include "core/base/context.h"
#include "core/distill/problem.h"

namespace icd {

/// Gives starting points vote's parameters. Columns that tell more by themselves weigh more, categories start near
/// their mean targets, and the heads differ at random.
Context withVoteParameters(Context points, const DistillProblem& problem, std::uint64_t seed);

int nearestKnot(const PlaceGrid& grid, float cell);

} // namespace icd
