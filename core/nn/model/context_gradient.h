#pragma once

#include "core/nn/model/memory_budget.h"
#include "core/nn/target/target.h"

namespace icd {

struct QueryBatch {
    at::Tensor features;     ///< [m, columns]
    at::Tensor labels;       ///< [m], or a teacher's answers [m, ...].
    at::Tensor weights = {}; ///< [m]: factors on the rows' losses, if they are not all 1.
    const Target* target = &classTarget();
};

struct ContextGradient {
    at::Tensor loss;     ///< The mean of the target's.
    at::Tensor gradient; ///< Of the loss, with respect to the points: [n, columns].
    // With respect to these parts of the layout's parameters, where it has them.
    at::Tensor ofLabelShifts;
    at::Tensor ofColumnWeights;
    at::Tensor rowLosses; ///< [m], unweighted.
    at::Tensor ofReadout = {};
};

/// Reads nothing back from the device, so a GPU keeps running after this returns.
ContextGradient contextGradient(const Network& network, const at::Tensor& points, const ContextLayout& layout,
                                const QueryBatch& batch, MemoryBudget& budget, const StopToken& stop = {});

} // namespace icd
