#include "core/session/rivals.h"

#include "core/rivals/comparison.h"

namespace icd {

void Rivals::follow(const Run& run)
{
    const std::tuple now(run.data(), run.model().sha256, run.settings().points);
    if (std::exchange(m_trainedFor, now) != now) {
        m_attempts.clear();
        m_scores.reset();
    }
}

void Rivals::fit(const Learner& learner, const Run& run, const StopToken& stop)
{
    if (m_attempts.contains(learner.name))
        return;
    m_attempts.emplace(learner.name, attempt(learner, taskOf(run), run.data()->test, stop));
    RivalScores scores;
    for (const Learner& other : learners()) {
        if (const auto made = m_attempts.find(other.name); made != m_attempts.end())
            scores.push_back(
                {&other, made->second ? made->second->result.scores : Scores::none(run.data()->training.isNumeric())});
    }
    m_scores = std::make_shared<const RivalScores>(std::move(scores));
}

const FittedLearner* Rivals::find(const std::string& name) const
{
    const auto made = m_attempts.find(name);
    return made != m_attempts.end() && made->second ? &made->second->fitted : nullptr;
}

} // namespace icd
