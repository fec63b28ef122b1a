#pragma once

#include "core/base/rows.h"
#include "core/base/stop_token.h"

#include <cstdint>

namespace icd {

/// What one member of an ensemble learns from, and where it is asked.
struct Fold {
    /// The learnt rows, the watched ones, and then others. Numbers are roughly standardised. A category's cell holds
    /// its code, or -1 if it is unknown.
    Matrix rows;
    std::vector<int> categories; ///< How many each column has. 0 for numbers.
    Labels learnt;
    Labels watched; ///< They say when to stop.
    std::uint64_t seed = 0;
    int number = 0; ///< Among the ensemble's folds, which vary some settings.

    int size() const { return static_cast<int>(rows.rows()); }
    /// One for a number, and one logit for two classes.
    int outputs() const { return learnt.classCount() > 2 ? learnt.classCount() : 1; }
};

/// What a fold's outputs stand for: the numbers, the second class's indicator, or one-hot rows.
inline Matrix outputTargets(const Labels& labels)
{
    return labels.classCount() == 2 ? Matrix(labels.targets().rightCols(1)) : labels.targets();
}

/// From outputs [rows, outputs] to what they expect of those targets.
Matrix expectedTargets(const Eigen::Ref<const Matrix>& outputs, Task task);
/// The mean log loss, or squared error.
double lossOfOutputs(const Eigen::Ref<const Matrix>& outputs, const Labels& labels);
/// The best outputs [1, outputs] that ignore the features.
Matrix constantOutputs(const Labels& labels);

} // namespace icd
