#pragma once

#include "core/base/stop_token.h"
#include "core/distill/task.h"

namespace icd {

/// Each is a real row with every number moved a random part of the way to a neighbour's, and every category or code
/// taken from one of the two.
/// Neighbours are judged along even curves.
Matrix mixedRows(const DistillTask& task, const Matrix& real, int count, std::uint64_t seed, const StopToken& stop);

} // namespace icd
