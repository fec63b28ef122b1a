#pragma once

#include "core/nn/fused/distance_attention.h"

namespace icd {

/// `attendByDistance` in Torch's operators, for any device. Its backward pass is written out, since autograd's would
/// take twice as many, and keep a matrix of weights however large.
at::Tensor attendPlainly(const at::Tensor& positions, const DistanceContext& context, bool skipSelf);

} // namespace icd
