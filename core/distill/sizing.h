#pragma once

#include "core/distill/recipe.h"
#include "core/distill/teacher/teacher.h"

// How vote finds its size. Whenever learning stalls, the run doubles or halves its points, and goes on so while that
// lowers the sum of its gap to the teacher and the points' price.

namespace icd {

/// Each row's Kullback-Leibler divergence from a teacher's targets, or its squared difference.
Eigen::ArrayXf divergencesFrom(const Matrix& targets, const Answers& answers);

/// What the answers add to the teacher's own log loss or RMSE, as a share of that.
float gapToTeacher(const Answers& answers, const Matrix& targets);

/// In the gap's units.
float priceOfPoints(int points);

/// What to try after `points`, which has done best so far and has that gap. Empty if the search is over.
std::optional<int> sizeToTry(int points, float gap, int firstPoints, int mostPoints, int leastPoints);
int mostVotePoints(const DistillProblem& problem);

/// Adds points on some of `rows`, each drawn by how far the context is from the teacher's `targets` there.
Context grown(const Model& model, const Context& context, int points, const LabelledRows& rows, const Matrix& targets,
              std::uint64_t seed);

/// Keeps the points of the greatest `importance`.
Context pruned(const Context& context, int points, const Eigen::ArrayXf& importance);

} // namespace icd
