#pragma once

#include "core/nn/tensors/tensors.h"

namespace icd {

/// Cells with their gaps set to 0 and a mask beside them, because a NaN would poison the backward pass even times 0.
struct Cells {
    at::Tensor values; ///< [B, rows, F]
    at::Tensor known;  ///< [B, rows, F], 1 or 0.
};

struct Moments {
    at::Tensor mean;      ///< [B, 1, F]
    at::Tensor deviation; ///< [B, 1, F], dividing by count - 1.
};

struct ClipBounds {
    at::Tensor low;
    at::Tensor high;
};

Cells selectCells(const at::Tensor& rows, const at::Tensor& columns);
Moments momentsOf(const Cells& cells);

/// Mean ∓ `width` deviations, taken again without the values that the first pass leaves outside.
ClipBounds clipBoundsOf(const Cells& cells, double width);

/// Leaves values within the bounds alone, and lets the others grow only logarithmically.
at::Tensor softClip(const at::Tensor& values, const ClipBounds& bounds);

} // namespace icd
