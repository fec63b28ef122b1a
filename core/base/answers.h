#pragma once

#include "core/base/error.h"
#include "core/base/rows.h"

namespace icd {

/// Encoded rows [m, columns] to probabilities [m, classes], or for a numeric label to its values [m, 1].
using Classifier = std::function<Matrix(const Matrix& rows, const StopToken& stop)>;

} // namespace icd
