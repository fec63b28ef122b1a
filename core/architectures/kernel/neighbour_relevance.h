#pragma once

#include "core/tensors/tensors.h"

namespace icd {

/// For each column, how much closer a row's neighbours of its own class are than its other neighbours: a soft Relief.
/// Unlike a column's own statistics, this notices interactions.
class NeighbourRelevance {
public:
    /// `cells` is [B, F, n], and `classes` is one-hot, [B, C, n]. The cost grows with the square of the rows, so a
    /// context longer than `mostRows` gives only every few.
    NeighbourRelevance(const at::Tensor& cells, const at::Tensor& classes, std::int64_t mostRows);

    /// From the weights [B, F, 1] by which rows count as near, to the relevance at two scales: [B × F, 2].
    at::Tensor operator()(const at::Tensor& weights) const;

private:
    at::Tensor m_cells, m_across, m_squares;
    at::Tensor m_sameClass, m_notSelf; ///< [B, row, neighbour]
    at::Tensor m_gains;
};

} // namespace icd
