#include "core/desktop/session/baselines.h"

#include "core/compare/baselines/comparison.h"

namespace icd {

void Baselines::follow(const Run& run)
{
    const std::tuple now(run.data(), run.model().sha256, run.points());
    if (std::exchange(m_trainedFor, now) != now) {
        m_trials.clear();
        m_scores.reset();
    }
}

void Baselines::fit(const Learner& learner, const Run& run, const StopToken& stop)
{
    if (m_trials.contains(learner.name))
        return;
    m_trials.emplace(learner.name, tryLearner(learner, learningProblemOf(run), run.data()->test, stop));
    BaselineScores scores;
    for (const Learner& other : learners()) {
        if (const auto made = m_trials.find(other.name); made != m_trials.end())
            scores.push_back(
                {&other, made->second ? made->second->result.scores : Scores::none(run.data()->training.task())});
    }
    m_scores = std::make_shared<const BaselineScores>(std::move(scores));
}

const FittedLearner* Baselines::find(const std::string& name) const
{
    const auto made = m_trials.find(name);
    return made != m_trials.end() && made->second ? &made->second->fitted : nullptr;
}

} // namespace icd
