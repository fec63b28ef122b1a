#pragma once

#include "core/model/memory_budget.h"

namespace icd {

struct QueryBatch {
    at::Tensor features; ///< [m, columns]
    at::Tensor labels;   ///< [m], as integers.
};

struct ContextGradient {
    at::Tensor loss;     ///< The mean of -log p(label | query, context).
    at::Tensor gradient; ///< Of the loss, with respect to the points: [n, columns].
};

/// Reads nothing back from the device, so a GPU keeps running after this returns.
ContextGradient contextGradient(const Network& network, const at::Tensor& points, const ContextLayout& layout,
                                const QueryBatch& batch, MemoryBudget& budget, const StopToken& stop = {});

} // namespace icd
