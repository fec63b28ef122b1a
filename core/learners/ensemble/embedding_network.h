#pragma once

#include "core/learners/ensemble/fold.h"

namespace icd {

/// A small perceptron on periodic embeddings, whose weights are a running mean over its updates. Returns the outputs at
/// all the fold's rows, from when they suited its watched rows best.
Matrix perceptronOutputs(const Fold& fold, const StopToken& stop);

} // namespace icd
