#pragma once

#include "core/nn/tensors/tensors.h"

namespace icd {

/// [count, width]: for each place, the sines and cosines of it at ever slower rates (Vaswani et al., 2017).
inline at::Tensor sinusoidalPositions(std::int64_t count, std::int64_t width)
{
    const at::Tensor rates = at::pow(10'000.0, at::arange(0, width, 2, at::kFloat) / -static_cast<double>(width));
    const at::Tensor angles = at::arange(count, at::kFloat).outer(rates);
    return at::stack({angles.sin(), angles.cos()}, -1).flatten(1);
}

} // namespace icd
