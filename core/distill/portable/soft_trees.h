#pragma once

#include "core/nn/tensors/tensors.h"

// Tree learners that can be differentiated in their training rows. Their cuts are almost hard, but pass the gradient of
// softer ones, and each node takes a sharp softmax over the cuts instead of the best.
//
// Shapes: n points, R = n + m rows with the queries after the points, K candidate cuts, C classes.

namespace icd {

/// [R, K]: whether each of `rows` [R, columns] lies above each of some random cuts between two points.
at::Tensor drawSides(const at::Tensor& rows, std::int64_t points, const at::Generator& random);

// Both take those, and `labels` that are one-hot [n, C] or numbers [n, 1].

/// Shallow trees, each on a resample of the points, and with some of the cuts at each node. Gives the
/// mean labels [m, C] of the queries' leaves.
at::Tensor softForest(const at::Tensor& sides, const at::Tensor& labels, const at::Generator& random);
/// Second-order boosting with one cut for each class in a round, which is about all that so few rows allow XGBoost.
/// Gives the queries' logits [m, C], or their numbers.
at::Tensor softBoosting(const at::Tensor& sides, const at::Tensor& labels);

} // namespace icd
