#pragma once

#include "core/learners/ensemble/fold.h"

namespace icd {

/// A weighted sum of members' outputs.
struct Stack {
    Eigen::VectorXf weights; ///< None is negative.
    Eigen::RowVectorXf offsets;

    Matrix of(const std::vector<Matrix>& members) const;
};

/// Stacking (Wolpert, 1992): the sum that best explains `labels` from each member's out-of-fold outputs there. It is
/// drawn towards equal weights, which matters where rows are few.
Stack fitStack(const std::vector<Matrix>& members, const Labels& labels);

} // namespace icd
