#include "core/distill/arranger.h"

namespace icd {

Arranger::Arranger(const Model& model, const DistillProblem& problem, const DistillSettings& settings)
    : m_isGrouped(settings.isGrouped), m_growsAndPrunes(settings.growsAndPrunes())
{
    if (m_isGrouped || problem.group.size > 1)
        m_grouping.emplace(model, problem, settings);
    if (problem.teacher != nullptr && m_growsAndPrunes)
        m_search.emplace(model, problem, settings.seed);
}

Context Arranger::opening(Context start, const StopToken& stop) const
{
    for (int round = 0; m_grouping && round < (m_isGrouped ? 2 : 1); ++round)
        start = m_grouping->withoutRealRows(std::move(start), 0, stop);
    return start;
}

float Arranger::gapOf(const Snapshot& validated) const
{
    const float price = m_growsAndPrunes ? priceOfPoints(validated.context.size()) : 0;
    return std::max(0.0F, validated.heldOutLoss.value_or(0) - price);
}

std::optional<Schedule> Arranger::nextSize(Schedule stalled, int points, const Snapshot& origin,
                                           const Snapshot& best) const
{
    if (!m_search || origin.edited || best.context.size() != points)
        return std::nullopt;
    const std::optional<int> next = m_search->sizeAfter(points, gapOf(best), origin.context.size());
    if (!next)
        return std::nullopt;
    stalled.duePoints = *next;
    stalled.gainStep = stalled.step;
    stalled.gainLoss = Schedule().gainLoss;
    return stalled;
}

int Arranger::pointsDue(const Schedule& schedule, int points) const
{
    return m_search ? pointsForNextStep(schedule, points) : points;
}

Context Arranger::resized(const Context& context, int points, const std::function<Eigen::ArrayXf()>& importance) const
{
    return points > context.size() ? m_search.value().grown(context, points, m_grouping)
                                   : pruned(context, points, importance());
}

Arranger::Regrouped Arranger::regrouped(Context context, const std::vector<bool>& pinned, const Schedule& schedule,
                                        const Snapshot& origin, const StopToken& stop) const
{
    const Grouping& grouping = m_grouping.value();
    const bool isAnnealing = schedule.phase == Phase::Annealing;
    if (isAnnealing && schedule.step == schedule.firstStep && m_growsAndPrunes && !origin.edited)
        context = grouping.withoutTwins(context, stop);
    CellBounds bounds = grouping.regroup(context, pinned, isAnnealing, stop);
    return {std::move(context), std::move(bounds)};
}

bool Arranger::regroupsAfter(int step, double annealingShare) const
{
    return m_grouping && m_grouping->isDueAfter(step, annealingShare);
}

} // namespace icd
