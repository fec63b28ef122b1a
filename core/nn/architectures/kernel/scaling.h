#pragma once

#include "core/nn/architectures/kernel/design.h"
#include "core/nn/model/network.h"

namespace icd {

/// Cells on the context's scale, all [B, F, R]. A missing cell is its column's mean.
struct ScaledCells {
    at::Tensor scores; ///< Standardised, and softly kept within ±5.
    at::Tensor even;   ///< Spread out where a long tail had left them crowded.
};

/// Puts rows [B, R, all columns] on the scale of a context. It is a list of shifts and gains, each [B, F, 1].
class ColumnScaling {
public:
    /// Learns the scale from the context's points, which are the first of `rows`. It leaves all of those in `scaled`.
    ColumnScaling(const at::Tensor& rows, const ContextLayout& layout, ScaledCells& scaled);
    explicit ColumnScaling(Tensors steps) : m_steps(std::move(steps)) {}

    ScaledCells apply(const at::Tensor& rows, const ContextLayout& layout) const;
    const Tensors& steps() const { return m_steps; }

private:
    Tensors m_steps;
};

} // namespace icd
