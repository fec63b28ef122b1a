#pragma once

#include "core/base/random.h"
#include "core/model/tensors.h"

namespace icd {

struct SyntheticTable {
    at::Tensor features; ///< [rows, columns]
    at::Tensor labels;   ///< [rows], as integers.
};

/// Draws one classification task. Such tables are all that the built-in models ever train on.
SyntheticTable drawFromPrior(Random& random, std::int64_t rows, std::int64_t columns, std::int64_t classes);

} // namespace icd
