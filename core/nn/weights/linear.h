#pragma once

#include "core/nn/tensors/tensors.h"
#include "core/nn/weights/checkpoint.h"

namespace icd {

struct Linear {
    at::Tensor weight; ///< [outputs, inputs]
    at::Tensor bias;   ///< [outputs]

    static Linear from(const Checkpoint& checkpoint, const std::string& name, std::int64_t outputs, std::int64_t inputs)
    {
        return {checkpoint.tensor(name + ".weight", {outputs, inputs}), checkpoint.tensor(name + ".bias", {outputs})};
    }

    /// The layer that computes only `count` of this one's outputs.
    Linear outputs(std::int64_t first, std::int64_t count) const
    {
        return {weight.narrow(0, first, count), bias.narrow(0, first, count)};
    }

    at::Tensor operator()(const at::Tensor& input) const
    {
        return biasCostsPrecision(input) ? at::linear(input, weight) + bias : at::linear(input, weight, bias);
    }
};

} // namespace icd
