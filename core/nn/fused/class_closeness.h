#pragma once

#include "core/nn/tensors/tensors.h"

// Shapes: B tables, F columns, n rows.

namespace icd {

/// For each column of `cells` [B, F, n], how much closer a row's neighbours of its own class are than its others, in
/// half squares summed over the rows: [B, F, 1]. A row's neighbours are all other rows, weighted by softmax(-distance²
/// / 2), where `weights` [B, F, 1] are factors on the squares. `sameClass` is [B, n, n], from 0 to 1, and gets no
/// gradient.
at::Tensor classCloseness(const at::Tensor& cells, const at::Tensor& weights, const at::Tensor& sameClass);

} // namespace icd
