#pragma once

#include "core/base/answers.h"

namespace icd {

struct BoostedTrees {
    Predict predict;
    int rounds = 0;     ///< 0 if the table is too large for enough of them, and then nothing predicts.
    Matrix fitted = {}; ///< Its outputs at the training rows.
};

/// Second-order boosting on binned columns, with one tree for each class, or for a numeric label, in a round. Unless
/// `rounds` is given, the validation rows choose it. With `earlier` logits, of the training and then the validation
/// rows, it learns only what those lack, and predicts factors for their probabilities.
BoostedTrees fitHistogramBoosting(const LabelledRows& training, const LabelledRows& validation, std::uint64_t seed,
                                  std::optional<int> rounds, const StopToken& stop, const Matrix& earlier = {});

} // namespace icd
