#pragma once

#include "core/base/matrix.h"
#include "core/base/stop_token.h"

namespace icd {

/// The mean of a Gaussian process at all `rows`, of which the first have `labels` and are in random order. Its kernel
/// is Matérn's (3/2) with a length for each column, plus a linear one, and is fitted by marginal likelihood.
Eigen::VectorXf gaussianProcessAnswers(const Matrix& rows, const Eigen::VectorXf& labels, const StopToken& stop);

} // namespace icd
