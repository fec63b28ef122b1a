#pragma once

#include "core/distill/sizing.h"

#include <functional>

namespace icd {

/// Decides, between steps, which points a run has and where each may go: the search for a size, and the groups.
class Arranger {
public:
    struct Regrouped {
        Context context;
        CellBounds bounds; ///< Along the curves.
    };

    Arranger(const Model& model, const DistillProblem& problem, const DistillSettings& settings);

    /// With points that are real rows moved off them.
    Context opening(Context start, const StopToken& stop) const;

    /// A step's gap to the teacher, without the price of its points.
    float gapOf(const Snapshot& validated) const;

    /// The schedule with which learning goes on at another size, now that it has stalled with so many `points`.
    /// Empty if the search is over.
    std::optional<Schedule> nextSize(Schedule stalled, int points, const Snapshot& origin, const Snapshot& best) const;

    /// How many points the next step should have.
    int pointsDue(const Schedule& schedule, int points) const;
    /// Only pruning asks for the points' `importance`.
    Context resized(const Context& context, int points, const std::function<Eigen::ArrayXf()>& importance) const;

    /// When annealing starts, this may also drop twins.
    Regrouped regrouped(Context context, const std::vector<bool>& pinned, const Schedule& schedule,
                        const Snapshot& origin, const StopToken& stop) const;
    bool regroupsAfter(int step, double annealingShare) const;

private:
    bool m_isGrouped;
    bool m_growsAndPrunes;
    std::optional<Grouping> m_grouping;
    std::optional<SizeSearch> m_search;
};

} // namespace icd
