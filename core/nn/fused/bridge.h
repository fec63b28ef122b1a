#pragma once

#include "core/nn/tensors/interruption.h"

#include "core/simd/tile.h"
#include <functional>

// What a fused operator needs from Torch: its threads, and a place in its graph.

namespace icd::fused {

/// While one is alive, this thread uses LibTorch's plain operators, and other threads go on as they were.
class PlainOperators {
public:
    PlainOperators();
    PlainOperators(const PlainOperators&) = delete;
    PlainOperators& operator=(const PlainOperators&) = delete;
    ~PlainOperators();
};

/// Whether the fused operators serve tensors like this one.
bool handles(const at::Tensor& tensor);

bool needsGradient(const Tensors& inputs);

/// From the gradient of a result, which on a CPU is contiguous, to one for each input. Unwanted ones may be undefined.
using Backward = std::function<Tensors(const at::Tensor& gradient)>;

/// Makes `result` a function of `inputs` for autograd, which can then differentiate it once.
at::Tensor withBackward(const at::Tensor& result, const Tensors& inputs, Backward backward);

/// The same for several results, whose gradients may have any layout. That of an unused one is undefined.
Tensors withBackward(const Tensors& results, const Tensors& inputs, std::function<Tensors(const Tensors&)> backward);

/// Runs each job from 0 to `count` - 1 on Torch's threads, which take equally many. A long job calls
/// Interruption::check now and then.
void inParallel(int count, const std::function<void(int job)>& work);

} // namespace icd::fused
