#include "core/distill/groups/grouping.h"

#include "core/distill/sizing.h"

namespace icd {
namespace {

// Chosen on validation rows. A frozen network has less to learn beside its cells, so those get more room.
constexpr double voteLeeway = 0.4;
constexpr double frozenLeeway = 0.7;
constexpr int frozenInterval = 30;
constexpr double lastRegroupedShare = 0.3;

} // namespace

Grouping::Grouping(Model model, const DistillProblem& problem, const DistillSettings& settings)
    : m_model(std::move(model)), m_isForVote(settings.forVote),
      m_typical(problem,
                settings.growsAndPrunes() ? std::min(mostVotePoints(problem), 4 * settings.points) : settings.points)
{
}

Context Grouping::withoutRealRows(Context context, int firstNew, const StopToken& stop) const
{
    m_typical.apply(context, groupsOf(m_model, context, m_typical.population(), stop), 0, firstNew);
    return context;
}

Context Grouping::withoutTwins(const Context& context, const StopToken& stop) const
{
    const std::vector<int> twins = groupsOf(m_model, context, m_typical.population(), stop).twins;
    std::vector<int> kept = indices(context.size());
    std::erase_if(kept, [&](int point) { return std::ranges::binary_search(twins, point); });
    return std::ssize(kept) < context.leastPoints() ? context : context.select(kept);
}

CellBounds Grouping::regroup(Context& context, const std::vector<bool>& pinned, bool isAnnealing,
                             const StopToken& stop) const
{
    const Matrix before = context.cells();
    const Groups groups = groupsOf(m_model, context, m_typical.population(), stop);
    CellBounds bounds = m_typical.apply(context, groups, m_isForVote ? voteLeeway : frozenLeeway, context.size());
    Matrix cells = context.cells();
    for (int point = 0; point < context.size(); ++point) {
        if (pinned[point])
            bounds.lowest.row(point) = bounds.highest.row(point) = cells.row(point) = before.row(point);
    }
    context.setCells(cells);
    for (const CategoryGrid& grid : m_typical.population().categories) {
        if (isAnnealing || m_isForVote)
            break;
        // A frozen network may try other categories, and keeps those that its groups turn out to have.
        bounds.lowest.col(grid.column).setConstant(grid.first);
        bounds.highest.col(grid.column).setConstant(grid.first + grid.spacing * static_cast<float>(grid.count - 1));
    }
    return {alongCurves(bounds.lowest, context.cellCurves()), alongCurves(bounds.highest, context.cellCurves())};
}

bool Grouping::isDueAfter(int step, double annealingShare) const
{
    return step % (m_isForVote ? voteCycleSteps : frozenInterval) == 0 && annealingShare <= lastRegroupedShare;
}

} // namespace icd
