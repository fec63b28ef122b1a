#pragma once

#include "core/base/matrix.h"

#include "core/base/metrics/metrics.h"
#include <vector>

namespace icd {

/// Rows that were given about the same probability.
struct CalibrationBin {
    double stated = 0;   ///< Their mean probability.
    double observed = 0; ///< The share for which it came true.
    std::vector<int> rows = {};
};

/// Of the second class if there are two, and otherwise of each row's likeliest. Fewer rows get fewer bins.
std::vector<CalibrationBin> calibrationOf(const Matrix& probabilities, const std::vector<int>& labels,
                                          RowWeights weights = {});

} // namespace icd
