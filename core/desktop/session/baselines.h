#pragma once

#include "core/desktop/session/frame.h"

namespace icd {

/// The other learners that have been trained on a run's split.
class Baselines {
public:
    /// Forgets them, unless `run` has the split, the model and the number of points that they were trained for.
    void follow(const Run& run);
    /// Does nothing if that has been done.
    void fit(const Learner& learner, const Run& run, const StopToken& stop);

    /// Null unless it has been trained and could take the table.
    const FittedLearner* find(const std::string& name) const;
    const std::shared_ptr<const BaselineScores>& scores() const { return m_scores; }

private:
    std::tuple<std::shared_ptr<const Dataset>, std::string, int> m_trainedFor;
    std::map<std::string, std::optional<Trial>> m_trials;
    std::shared_ptr<const BaselineScores> m_scores;
};

} // namespace icd
