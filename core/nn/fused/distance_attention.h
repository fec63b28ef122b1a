#pragma once

#include "core/nn/tensors/tensors.h"

// Shapes: B tables, C classes, H heads, K coordinates, V values per head and class, n context rows, R asking rows.

namespace icd {

/// What rows attend to in one layer of `kernel`.
struct DistanceContext {
    at::Tensor positions; ///< [B, K, n]
    at::Tensor values;    ///< [B × C, H × V, n]
    at::Tensor scales;    ///< [B, H, K]: how far each head stretches each coordinate.
    at::Tensor sinks;     ///< [B, H]: the score of one more key, whose value is 0. Far rows fall back on it.
};

/// Sinks must lie within ± this. No other score is above 0, so the sums then need no running maximum.
inline constexpr double largestSink = 40;

/// Averages the values with the weights softmax(-distance² / 2), for rows at `positions` [B, K, R]: [B × C, H × V, R].
/// With `skipSelf` the first n are the context's own rows, and none of them sees itself.
at::Tensor attendByDistance(const at::Tensor& positions, const DistanceContext& context, bool skipSelf);

} // namespace icd
