#pragma once

#include "core/base/answers.h"

#include <cstdint>

// The networks of the ICD paper's Table 1. docs/method.md gives their sizes, and where they depart from their papers.

namespace icd {

struct NeuralProblem {
    const LabelledRows& training;
    const LabelledRows& validation;
    std::uint64_t seed = 0;
    StopToken stop = {};
};

/// Logistic or ridge regression, with a penalty of half the squared weights on the summed loss. It reads no validation
/// rows.
Predict fitLinearModel(const NeuralProblem& problem);
Predict fitMlp(const NeuralProblem& problem);
// These three predict only classes.
Predict fitTabNet(const NeuralProblem& problem);
Predict fitSaint(const NeuralProblem& problem);
Predict fitVime(const NeuralProblem& problem);

/// Each row's nearest point among those whose entries are at least 0 and sum to 1 (Martins and Astudillo, 2016).
Matrix sparsemax(const Matrix& scores);

} // namespace icd
