#pragma once

#include "core/learners/ensemble/fold.h"

namespace icd {

/// The covariance of a Gaussian process: Matérn's (3/2) with a length for each column, plus a linear one and noise.
struct ProcessShape {
    Eigen::VectorXf logs; ///< Of each column's inverse length, and then of those three variances.
};

/// By marginal likelihood, on some of the first rows, which have `targets`.
ProcessShape fitProcessShape(const Matrix& rows, const Matrix& targets, std::uint64_t seed, const StopToken& stop);

/// The process's mean at all `rows`, of which the first have `targets`. A long table is cut into regions, each with
/// its own process, so the cost is linear. A row's noise is in inverse proportion to its weight.
Matrix processMeans(const ProcessShape& shape, const Matrix& rows, const Matrix& targets,
                    const Eigen::VectorXf& weights, const StopToken& stop);

} // namespace icd
