#pragma once

#include "core/base/answers.h"

namespace icd {

/// The probabilities [m, classes] that 100 extremely randomised trees give to `queries` (Geurts, Ernst and Wehenkel,
/// 2006). The queries go down each tree as it grows, so none is stored. For a numeric label the answers are
/// the mean label of their leaves and its mean square, [m, 2].
Matrix extraTreesAnswers(const LabelledRows& training, const Matrix& queries, std::uint64_t seed,
                         const StopToken& stop);

} // namespace icd
