#pragma once

#include "core/nn/model/network.h"
#include "core/nn/pretrain/prior.h"

namespace icd {

/// The sizes of the tables in one batch.
struct BatchShape {
    int tables = 1;
    int length = 0; ///< Of the context.
    int queries = 0;
    int columns = 0;
    int classes = 0;
    bool isPicture = false; ///< Its tables are shapes, in place of the curriculum's families.
};

/// What one built-in architecture trains on. `share` runs from 0 to 1 as training goes on, and the tables grow with it.
struct Curriculum {
    double muonRate = 0;
    std::vector<int> families; ///< Indices of `tableFamilies`, each as often as it is to be drawn.

    BatchShape (*drawShape)(Random& random, double share) = nullptr;

    static Curriculum of(const std::string& architecture);

    /// Features [B, n + m, F] and labels [B, n + m].
    SyntheticTable drawBatch(Random& random, const BatchShape& shape) const;
};

/// The mean loss of a batch's queries, given its contexts.
at::Tensor batchLoss(const Network& network, const SyntheticTable& batch, const BatchShape& shape);

} // namespace icd
