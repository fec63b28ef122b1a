#pragma once

#include "core/nn/tensors/tensors.h"

namespace icd {

/// Adam (Kingma and Ba, 2015), as a plain value that can be saved or thrown away.
struct Adam {
    at::Tensor mean;
    at::Tensor meanSquare;
    int updates = 0;
    double beta1 = 0.9;
    double beta2 = 0.999;

    static Adam startFor(const at::Tensor& values) { return {at::zeros_like(values), at::zeros_like(values), 0}; }

    Adam after(const at::Tensor& gradient) const
    {
        return {mean.lerp(gradient, 1 - beta1), meanSquare.lerp(gradient.square(), 1 - beta2), updates + 1, beta1,
                beta2};
    }

    /// Both means start at 0, and these make up for that.
    double gain() const { return std::sqrt(1 - std::pow(beta2, updates)) / (1 - std::pow(beta1, updates)); }
    double epsilon() const { return 1e-8 * std::sqrt(1 - std::pow(beta2, updates)); }

    /// What to subtract from the values, per unit of learning rate. Those two may be given as tensors.
    at::Tensor direction(const auto& ownGain, const auto& ownEpsilon) const
    {
        return mean / (meanSquare.sqrt() + ownEpsilon) * ownGain;
    }
    at::Tensor direction() const { return direction(gain(), epsilon()); }
};

} // namespace icd
