#pragma once

#include "core/base/answers.h"
#include "core/nn/model/model.h"

#include <cstdint>

// Looks inside mini, or any other network of TabPFN v1's architecture. Contexts must have every class, and no
// parameters.

namespace icd {

/// By layer and head, [n + m, n]: how each context row, and then each query, shares its attention among the context.
using AttentionWeights = std::vector<std::vector<Matrix>>;

AttentionWeights attentionIn(const Model& model, const Context& context, const Matrix& queries);

/// The model, with each context row's place in the list added to its token as a language model would add it.
Predict withRowPositions(const Model& model, const Context& context, double strength = 1);

/// A standardised table of two columns, from the family that mini learnt on.
LabelledRows tableFromPrior(int rows, int classes, std::uint64_t seed, int index);

} // namespace icd
