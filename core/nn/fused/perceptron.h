#pragma once

#include "core/nn/weights/linear.h"

namespace icd {

/// Applies linear layers, with a GELU between each two, to rows [R, inputs] or to tokens [planes, inputs, R].
at::Tensor passThrough(const std::vector<Linear>& layers, const at::Tensor& input);

} // namespace icd
