#pragma once

#include "core/distill/recipe.h"
#include "core/nn/model/context_gradient.h"

namespace icd {

struct Batch {
    QueryBatch queries;
    at::Tensor rows = {}; ///< [m] indices of the training rows, unless the batch is all of them.
};

/// Draws each step's training rows, with replacement and from the step's own random stream. So the cost ignores the
/// table's length, and there is no generator to save.
///
/// The best recipe uses importance sampling. Rows that the context already gets right add little to the gradient, so
/// they are drawn less often and weighed up to match: the gradient has the same mean, and less noise.
class Batches {
public:
    Batches(const LabelledRows& training, const std::vector<ColumnCurve>& curves, const DistillSettings& settings,
            const at::TensorOptions& options);

    /// Of any rows, whose `labels` may be a teacher's targets. Those beyond the `weights` count as 1.
    Batches(const Matrix& rows, const at::Tensor& labels, std::vector<float> weights, const Target& target,
            const std::vector<ColumnCurve>& curves, const DistillSettings& settings, const at::TensorOptions& options);

    Batch draw(int step) const;
    void noteLosses(const Batch& batch, const at::Tensor& rowLosses);

    /// [1, training rows], or empty if all rows are drawn alike.
    Matrix difficulty() const;
    void setDifficulty(const Matrix& difficulty);

private:
    Batch of(const at::Tensor& rows, const at::Tensor& weights) const;

    QueryBatch m_training;
    int m_size;
    std::uint64_t m_seed;
    bool m_forVote;
    at::Tensor m_difficulty; ///< [training rows]: the target's measure of each, when it was last drawn.
};

} // namespace icd
