#pragma once

#include "core/nn/tensors/adam.h"
#include "core/nn/weights/linear.h"

#include <ATen/core/grad_mode.h>

// The parts that small networks trained on the spot are made of. They all run on the CPU.

namespace icd {

/// The weights of one network, with their optimiser and its source of random numbers.
class Weights {
public:
    explicit Weights(std::uint64_t seed);

    at::Tensor learned(at::Tensor start);
    /// Kept and restored with the rest, but changed by its layer rather than by gradients.
    at::Tensor running(at::Tensor start);
    /// Uniform within ±1 / √inputs.
    at::Tensor drawn(at::IntArrayRef shape, std::int64_t inputs);
    Linear linear(std::int64_t inputs, std::int64_t outputs);

    /// One step of Adam. Call it only once all the weights exist.
    void descend(const at::Tensor& loss, double rate);

    Tensors copy() const;
    void restore(const Tensors& copy);

    at::Generator generator;

private:
    Tensors m_learned;
    Tensors m_all;
    Adam m_adam;
};

/// Linear layers of these widths, with a ReLU between each two.
struct ReluStack {
    ReluStack(Weights& weights, const std::vector<std::int64_t>& widths);
    at::Tensor operator()(at::Tensor input) const;

    std::vector<Linear> layers;
};

} // namespace icd
