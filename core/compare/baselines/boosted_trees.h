#pragma once

#include "core/compare/baselines/learner.h"

namespace icd {

enum class TreeRecipe : std::uint8_t {
    Defaults, ///< XGBoost's own, for 100 rounds.
    Tuned,    ///< The ICD paper's settings, for up to 1,000 rounds. Only this one reads the validation rows.
    Forest,   ///< 100 deep trees, each on its own sample of rows and columns.
};

/// The same rows with a column for each category of those `grids`, whose ordered codes become 0.
Matrix withColumnPerCategory(const Matrix& rows, const std::vector<CategoryGrid>& grids);

/// Trains with the XGBoost library, on as many threads as the model uses.
Predict fitTrees(TreeRecipe recipe, const LabelledRows& training, const LabelledRows& validation, std::uint64_t seed,
                 const StopToken& stop = {});
/// A practitioner's best effort, chosen by validation loss: the paper's setting and `randomSettings` more, with the
/// categories as ordered codes or as one column each.
Predict fitBestTrees(const LearningProblem& problem, int randomSettings, const StopToken& stop = {});
/// The model of `fitTrees` as it was after each of its rounds.
std::vector<Predict> fitTreeRounds(TreeRecipe recipe, const LabelledRows& training, const LabelledRows& validation,
                                   std::uint64_t seed, const StopToken& stop = {});

} // namespace icd
