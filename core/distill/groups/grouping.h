#pragma once

#include "core/distill/groups/typical_members.h"
#include "core/distill/recipe.h"

namespace icd {

/// Keeps a run's points typical of their groups, by projected gradient descent: every so often the groups are found
/// again, and give each cell the bounds within which it then learns.
class Grouping {
public:
    Grouping(Model model, const DistillProblem& problem, const DistillSettings& settings);

    /// With the points from `firstNew` on, which are real rows, moved to the middles of their groups. Even points that
    /// are then to roam start so.
    Context withoutRealRows(Context context, int firstNew, const StopToken& stop) const;

    /// Without the points that hardly differ from an earlier one.
    Context withoutTwins(const Context& context, const StopToken& stop) const;

    /// Moves all but the `pinned` points. The bounds are along the curves.
    CellBounds regroup(Context& context, const std::vector<bool>& pinned, bool isAnnealing,
                       const StopToken& stop) const;

    /// Whether the groups are found again after that step. They stay for most of annealing.
    bool isDueAfter(int step, double annealingShare) const;

private:
    Model m_model;
    bool m_isForVote;
    TypicalMembers m_typical;
};

} // namespace icd
