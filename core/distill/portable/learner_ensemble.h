#pragma once

#include "core/distill/problem.h"
#include "core/nn/tensors/tensors.h"

namespace icd {

/// Simple learners whose answers can be differentiated in their training rows: ridge regression, nearest neighbours,
/// a kernel ridge that stands for small networks, a forest and boosting. Rows that serve them all serve the real ones.
class LearnerEnsemble {
public:
    LearnerEnsemble(const DistillProblem& problem, const at::TensorOptions& options);

    /// [m]: the members' weighted mean loss at each query, having learnt from `points` with integer `labels`. A numeric
    /// label is the points' last column instead.
    at::Tensor rowLosses(const at::Tensor& points, const at::Tensor& labels, const at::Tensor& queries,
                         const at::Tensor& answers, std::uint64_t seed) const;

private:
    at::Tensor asRecipientsEncode(const at::Tensor& rows, std::int64_t points) const;

    at::Tensor m_classShares; ///< [C]: the table's, which the points' need not be. Undefined for a numeric label.
    at::Tensor m_numbers;     ///< The places of the numeric columns.
    // For each category of each other column: that column, where the category lies, and the step to the next.
    at::Tensor m_sources;
    at::Tensor m_places;
    at::Tensor m_spacings;
};

} // namespace icd
