#pragma once

#include "core/learners/ensemble/fold.h"

namespace icd {

/// How a learner wants a column of few categories.
enum class CategoryUse : std::uint8_t {
    Splits,    ///< As their mean targets.
    Distances, ///< As one-hot columns.
};

/// The fold's rows as numbers alone. A column of many categories becomes its counts and its ordered target statistics
/// (Prokhorenkova et al., 2018): a learnt row gets the mean target of earlier rows only, so never its own label.
/// So does each pair of such columns that tells more than the two alone.
Matrix withCategoriesAsNumbers(const Fold& fold, CategoryUse use);

} // namespace icd
