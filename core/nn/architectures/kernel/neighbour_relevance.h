#pragma once

#include "core/nn/tensors/tensors.h"

namespace icd {

/// For each column, how much closer a row's neighbours of its own class are than its other neighbours: a soft Relief.
/// Unlike a column's own statistics, this notices interactions.
class NeighbourRelevance {
public:
    /// From the one-hot classes, [B, C, n]. The cost grows with the square of the rows, so a context longer than
    /// `mostRows` gives only every few.
    static at::Tensor sameClassOf(const at::Tensor& classes, std::int64_t mostRows);
    /// From `labels` [B, n], of which only the shape counts. These two are the `constants` below.
    static at::Tensor gainsFor(const at::Tensor& labels, std::int64_t mostRows);

    /// `cells` is [B, F, n].
    NeighbourRelevance(const at::Tensor& cells, at::TensorList constants, std::int64_t mostRows);

    /// From the weights [B, F, 1] by which rows count as near, to the relevance at two scales: [B × F, 2].
    at::Tensor operator()(const at::Tensor& weights) const;

private:
    at::Tensor m_cells;
    at::Tensor m_sameClass; ///< [B, row, neighbour]
    at::Tensor m_gains;
};

} // namespace icd
