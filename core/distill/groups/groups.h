#pragma once

#include "core/distill/problem.h"
#include "core/nn/model/model.h"

namespace icd {

/// The real rows that points stand for.
struct Population {
    /// Of the problem's first `mostRows` training rows.
    Population(const DistillProblem& problem, int mostRows);

    LabelledRows rows;
    MinGroup group;
    std::vector<CategoryGrid> categories;
};

/// Each row belongs to the point that is most like it, in the columns that matter to the model and in what it predicts.
/// A point with too few then takes its nearest rows from those that can spare them, or else shares them.
struct Groups {
    std::vector<std::vector<int>> members; ///< For each point, rows of the population.

    Eigen::ArrayXf importance; ///< Of each column, by permutation. They sum to 1.
    std::vector<int> twins;    ///< Points that hardly differ from an earlier one.

    /// The columns, the most important first.
    std::vector<int> ranked() const;
};

/// Permutation importance: how much the answers change when a column's cells come from other rows. They sum to 1.
Eigen::ArrayXf importanceOf(const PreparedContext& prepared, const LabelledRows& rows, const StopToken& stop);

Groups groupsOf(const Model& model, const Context& context, const Population& population, const StopToken& stop);

/// The place of a cell's category in its list, or -1 if it is unknown.
int codeOn(const CategoryGrid& grid, float cell);

} // namespace icd
