#pragma once

#include "core/nn/architectures/kernel/design.h"

namespace icd {

/// The context's rows, counted into each column's soft bins.
struct BinCounts {
    at::Tensor totals;   ///< [B, 1, F × bins]
    at::Tensor evidence; ///< [B, C, F × bins]: the log of a class's share in the bin over its share in the context.
    at::Tensor prior;    ///< [B, C, 1]
    std::int64_t rows = 0;
};

/// Stretches each column where the classes change along it, so that a distance respects thresholds.
class ColumnWarp {
public:
    ColumnWarp(const Checkpoint& checkpoint, const KernelDesign& design);

    /// Where each bin is to lie, rising from bin to bin: [B, F, bins, 1]. `columnTokens` is [B × F, E].
    at::Tensor levels(const BinCounts& counts, const at::Tensor& columnTokens, const at::Tensor& weights) const;
    /// Its `weights` for a context of so many rows: the first layer's, with the facts' own factors folded in.
    at::Tensor factWeights(std::int64_t rows) const;

private:
    std::int64_t m_bins;
    Mlp m_gap;
    Linear m_column;
    // Products with these take the place of many small operators.
    at::Tensor m_differences; ///< [bins, gaps]: from the bin before a gap to the one after it.
    at::Tensor m_around;      ///< [bins, 6 × gaps]: the sums of bins that `levels` names,
    at::Tensor m_imagined;    ///< and the rows that are imagined in them.
    at::Tensor m_climb;       ///< [gaps, bins]: from steps to levels.
};

} // namespace icd
