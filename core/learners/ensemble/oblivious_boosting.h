#pragma once

#include "core/learners/ensemble/fold.h"

namespace icd {

/// Second-order boosting of oblivious trees, whose nodes of one depth share a cut, as in CatBoost. Returns the outputs
/// at all the fold's rows, after the round that suited its watched rows best. With `earlier` outputs at those rows, it
/// starts from them.
Matrix boostedOutputs(const Fold& fold, const StopToken& stop, const Matrix& earlier = {});

} // namespace icd
