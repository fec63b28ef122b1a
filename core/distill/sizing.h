#pragma once

#include "core/distill/groups/grouping.h"
#include "core/distill/schedule.h"
#include "core/distill/teacher/teacher.h"

// How vote finds its size. Whenever learning stalls, the run doubles or halves its points, and goes on so while that
// lowers the sum of its gap to the teacher and the points' price.

namespace icd {

/// What the answers add to the teacher's own log loss or RMSE, as a share of that.
float gapToTeacher(const Answers& answers, const Matrix& targets);

/// In the gap's units.
float priceOfPoints(int points);

/// What to try after `points`, which has done best so far and has that gap. Empty if the search is over.
std::optional<int> sizeToTry(int points, float gap, int firstPoints, int mostPoints, int leastPoints);
int mostVotePoints(const DistillProblem& problem);

/// How many points the next step should have, on the way to the schedule's `duePoints`. `points` if nothing is due.
int pointsForNextStep(const Schedule& schedule, int points);

/// Keeps the points of the greatest `importance`.
Context pruned(const Context& context, int points, const Eigen::ArrayXf& importance);

/// For a run that has a teacher, and grows and prunes.
class SizeSearch {
public:
    SizeSearch(Model model, const DistillProblem& problem, std::uint64_t seed);

    /// As `sizeToTry`.
    std::optional<int> sizeAfter(int points, float gap, int firstPoints) const;

    /// Adds points on training rows, each drawn by how far the context is from the teacher there. Any `grouping` moves
    /// them off those rows.
    Context grown(const Context& context, int points, const std::optional<Grouping>& grouping) const;

private:
    Model m_model;
    std::uint64_t m_seed;
    int m_mostPoints;
    LabelledRows m_rows;
    Matrix m_targets; ///< The teacher's answers at those.
};

} // namespace icd
