#pragma once

#include "core/base/matrix.h"

#include <vector>

namespace at {
class Tensor;
} // namespace at

// How a network for classes predicts a number. Each class stands for a knot, a point belongs to the two knots around
// its label, and the prediction is the knots' mean under the predicted probabilities.

namespace icd {

/// So many rising values from the least of `values` to the greatest, closer together where those are.
std::vector<float> knotsAmong(std::vector<float> values, int count);

/// From places [B, n] among `knots` knots to each point's shares of them, [B, knots, n].
at::Tensor knotShares(const at::Tensor& places, int knots);

/// From logits [m, K] to a number and a spread for each row, [m, 2]. `readout` may be undefined, and is then all 0.
at::Tensor numbersFrom(const at::Tensor& logits, const at::Tensor& knots, const at::Tensor& readout);

} // namespace icd
