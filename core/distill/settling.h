#pragma once

#include "core/distill/task.h"
#include "core/tensors/tensors.h"

namespace icd {

/// Brings categorical cells onto categories gradually. Rounding them all at once would undo much of the learning.
class Settling {
public:
    Settling(const std::vector<CategoryGrid>& categories, int columns, const at::TensorOptions& options);

    /// Numbers start settling at this many times the rate that `advance` is given.
    static constexpr double numberGain = 3;

    /// Points [n, columns] with every categorical cell on its nearest category.
    at::Tensor rounded(const at::Tensor& points) const;

    /// Draws the share of the phase, [n, columns], after which each cell is rounded. It never comes for a number.
    at::Tensor drawDeadlines(std::int64_t points, std::uint64_t seed) const;

    /// What the model sees, `share` of the way through the phase. Its gradient is applied to the unrounded points.
    at::Tensor partlyRounded(const at::Tensor& points, const at::Tensor& deadlines, double share) const;

    /// The points after a step in `direction`, taken `share` of the way through the phase.
    at::Tensor advance(const at::Tensor& points, const at::Tensor& direction, double rate, const at::Tensor& deadlines,
                       double share) const;

private:
    // Each is [1, columns].
    at::Tensor m_isCategory;
    at::Tensor m_first;
    at::Tensor m_spacing;
    at::Tensor m_last;
};

} // namespace icd
