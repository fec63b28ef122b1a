#pragma once

#include "core/base/stop_token.h"
#include "core/distill/problem.h"

namespace icd {

/// So many mixup rows, the last, judge the steps and are not learnt.
inline constexpr int heldOutRows = 1000;

struct MixedRows {
    Matrix rows;
    std::vector<std::array<int, 2>>
        sources; ///< For each, the row that it starts from, and the one that it moves towards.
};

/// Mixup among nearest neighbours (as in SMOTE): each is a real row with every number moved a random part of the way to
/// a neighbour's, and every category or code taken from one of the two. Neighbours are judged after the quantile
/// transforms. A third of the rows instead take a few whole cells from any other row. The rows are drawn by their
/// weights.
MixedRows mixupRows(const DistillProblem& problem, const LabelledRows& among, int count, std::uint64_t seed,
                    const StopToken& stop);

} // namespace icd
