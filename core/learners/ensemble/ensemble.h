#pragma once

#include "core/learners/ensemble/fold.h"

#include "core/nn/model/model.h"
#include <optional>

namespace icd {

struct EnsembleProblem {
    Matrix rows; ///< As a Fold's. The first have labels.
    std::vector<int> categories;
    Labels labels;
    /// The fold that watches each labelled row, or -1. A fold learns from all the rows that it does not watch.
    std::vector<int> foldOfRow;
    int folds = 1;
    std::uint64_t seed = 0;
    std::optional<Model> network = {}; ///< A frozen one, as one more member.
};

/// Fold `number`, and the place of each of its rows in the problem. With none, it learns from all labelled rows.
std::pair<Fold, std::vector<int>> foldOf(const EnsembleProblem& problem, std::optional<int> number);

struct EnsembleOutputs {
    Matrix atRows;
    std::vector<int> watched; ///< The rows that some fold watched,
    Matrix outOfFold;         ///< and that fold's outputs there.
};

/// Boosted trees, a perceptron, extra trees and a Gaussian process, each fitted on every fold, and stacked by their
/// out-of-fold outputs. The folds share Torch's threads.
EnsembleOutputs fitEnsemble(const EnsembleProblem& problem, const StopToken& stop);

} // namespace icd
