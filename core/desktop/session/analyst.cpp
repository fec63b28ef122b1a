#include "core/desktop/session/analyst.h"

#include <utility>

namespace icd {

namespace {

constexpr std::size_t rememberedAnalyses = 4;

bool areSameQuestion(const Analyst::Question& first, const Analyst::Question& second)
{
    const Snapshot& own = *first.snapshot;
    const Snapshot& other = *second.snapshot;
    return first.data == second.data && first.model.sha256 == second.model.sha256 &&
           first.beforeEdit == second.beforeEdit &&
           std::tie(own.step, own.edited, own.context, own.twin) ==
               std::tie(other.step, other.edited, other.context, other.twin);
}

Analyst::Analysis analysisOf(const Analyst::Question& question, const SavedRun& saved, const StopToken& stop)
{
    const Run run(saved, question.model);
    stop.check();
    Analyst::Analysis made{std::make_shared<const Findings>(findingsOf(run, question.snapshot, stop))};
    if (question.beforeEdit) {
        const Predict before = predictionOf(
            run.model().model.prepare(asExported(question.beforeEdit->context, run.data()->encoding), stop));
        made.beforeEdit =
            std::make_shared<const Answers>(answersToRealRows(before, *run.data(), run.settings().forVote, stop));
    }
    return made;
}

} // namespace

std::optional<Analyst::Analysis> Analyst::ask(const Question& question, const std::function<SavedRun()>& run)
{
    for (const auto& [earlier, analysis] : m_known) {
        if (areSameQuestion(earlier, question))
            return analysis;
    }
    if (m_asked && !areSameQuestion(*m_asked, question))
        drop();
    if (!m_asked) {
        m_errands.remove_if([](const Errand<Analysis>& errand) { return errand.isDone(); });
        if (!m_errands.empty()) // Or a hand on the timeline would start a thread at every step.
            return {};
        m_errands.emplace_back(
            [question, saved = run()](const StopToken& stop) { return analysisOf(question, saved, stop); });
        m_asked = question;
    }
    if (!m_errands.back().isDone())
        return {};
    std::list<Errand<Analysis>> done = std::exchange(m_errands, {});
    m_asked.reset();
    std::erase_if(m_known, [&](const auto& known) { return known.first.data->table != question.data->table; });
    if (m_known.size() == rememberedAnalyses)
        m_known.pop_front();
    Analysis& analysis = m_known.emplace_back(question, Analysis()).second;
    return analysis = done.back().take({});
}

void Analyst::drop()
{
    if (std::exchange(m_asked, std::nullopt))
        m_errands.back().cancel();
}

} // namespace icd
