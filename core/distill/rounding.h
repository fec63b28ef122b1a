#pragma once

#include "core/distill/real_cells.h"
#include "core/nn/tensors/tensors.h"

namespace icd {

/// Straight-through rounding: the model sees cells on their categories and levels, and the gradient moves the unrounded
/// ones. Cells join a few at a time while the run anneals, since rounding all at once would undo much of the learning.
class StraightThroughRounding {
public:
    StraightThroughRounding(const DistillProblem& problem, const std::vector<ColumnCurve>& curves,
                            const at::TensorOptions& options);

    /// Numbers start annealing at this many times the rate that `advance` is given.
    static constexpr double numberGain = 3;

    /// Points [n, columns] with every such cell on its nearest category or level.
    at::Tensor rounded(const at::Tensor& points) const;

    /// Draws the share of the phase, [n, columns], after which each cell is rounded. It never comes for a free number.
    at::Tensor drawDeadlines(std::int64_t points, std::uint64_t seed) const;

    /// What the model sees, `share` of the way through the phase. Its gradient is applied to the unrounded points.
    at::Tensor partlyRounded(const at::Tensor& points, const at::Tensor& deadlines, const at::Tensor& share) const;

    /// The points after a step in `direction`, taken `share` of the way through the phase. That and the rate are
    /// single numbers on the device, where the step's other numbers are.
    at::Tensor advance(const at::Tensor& points, const at::Tensor& direction, const at::Tensor& rate,
                       const at::Tensor& deadlines, const at::Tensor& share) const;

private:
    // Each is [1, columns].
    at::Tensor m_isCategory;
    at::Tensor m_first;
    at::Tensor m_spacing;
    at::Tensor m_margin;
    at::Tensor m_last;
    at::Tensor m_isCoarse; ///< A category, or a number with so few levels that it moves as one.

    std::optional<RealCells> m_realCells;
};

} // namespace icd
