#pragma once

#include "core/nn/model/context_gradient.h"

namespace icd {

/// A context of vote as tensors, or a gradient in one. vote.h has the shapes.
struct VoteTensors {
    at::Tensor cells;    ///< [n, F], along the curves.
    at::Tensor ofPoints; ///< [n, O + H]: the whole votes, and the masses.
    at::Tensor weights;
};

/// The grids as the plain form reads them.
at::Tensor gridTensorOf(const std::vector<PlaceGrid>& grids, const at::TensorOptions& options);

/// [H, m, n]: each point's mass, less half its squared distance from each of `rows` [m, F]. Unless `isExact`, a row's
/// scores all have the same added, which a softmax ignores.
at::Tensor voteScores(const at::Tensor& grids, const VoteTensors& context, const at::Tensor& rows,
                      bool isExact = false);

/// [m, O], before a layout's `outputsOf`. `gridTensor` is that of `grids`.
at::Tensor voteLogits(const std::vector<PlaceGrid>& grids, const at::Tensor& gridTensor, const VoteTensors& context,
                      const at::Tensor& rows);

/// Writes the gradient of a batch's mean loss into `gradient`, and returns the rows' losses. The batch has a teacher's
/// targets and weights.
at::Tensor voteGradient(const ContextLayout& layout, const VoteTensors& context, const QueryBatch& batch,
                        const VoteTensors& gradient);

} // namespace icd
