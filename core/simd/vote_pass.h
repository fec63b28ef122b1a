#pragma once

#include "core/base/matrix.h"
#include "core/base/place_grid.h"

#include <functional>
#include <span>

namespace icd::fused {

// core/nn/architectures/vote/vote.h has the formula and the shapes.

/// A context of vote, or a gradient in one.
struct VoteValues {
    Eigen::Ref<Matrix> cells;   ///< [n, F], along the curves.
    Eigen::Ref<Matrix> votes;   ///< [n, O]
    Eigen::Ref<Matrix> masses;  ///< [n, H]
    Eigen::Ref<Matrix> weights; ///< [F + 1 + knots, H]
};

/// Runs each job from 0 to `count` - 1, on any threads.
using RunJobs = void (*)(int count, const std::function<void(int job)>& work);

/// The outputs [m, O] for rows [m, F].
void voteOn(std::span<const PlaceGrid> grids, const VoteValues& context, const Eigen::Ref<const Matrix>& rows,
            Eigen::Ref<Matrix> outputs, RunJobs inParallel);

/// Replaces the outputs of the rows from `first` on by the loss's gradient in them.
using LossSlopes = std::function<void(Matrix& outputs, int first)>;

/// Both passes at once, a tile at a time, so that no attention weight leaves the cache. It overwrites `gradient`.
void voteGradient(std::span<const PlaceGrid> grids, const VoteValues& context, const Eigen::Ref<const Matrix>& rows,
                  const LossSlopes& slopes, VoteValues gradient, RunJobs inParallel);

} // namespace icd::fused
