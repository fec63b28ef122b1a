#include "core/distill/sizing.h"

#include "core/base/random.h"
#include "core/distill/vote/vote_start.h"
#include "core/nn/architectures/vote/vote.h"

namespace icd {
namespace {

constexpr float wideGap = 0.025F; // From its first size, a run grows if its gap is wider, and else prunes.
constexpr float priceOfHundred = 0.002F;
constexpr double leastTeacherNats = 0.05; // Against less, any gap would look wide.
constexpr double leastTeacherVariance = 1e-3;
constexpr int mostPointCells = 48'000; // Points × (columns + 10), to which a step's time is proportional.
constexpr int growthRows = 8000;
constexpr int pruningSteps = 4; // At once, twins that stand in for each other would both go.

/// Each row's Kullback-Leibler divergence from a teacher's targets, or its squared difference.
Eigen::ArrayXf divergencesFrom(const Matrix& targets, const Answers& answers)
{
    if (answers.isRegression())
        return (answers.numbers() - targets.col(0)).array().square();
    const Matrix ratios = (targets.array() + 1e-6F) / (answers.probabilities().array() + 1e-6F);
    return (targets.array() * ratios.array().log()).rowwise().sum();
}

} // namespace

float gapToTeacher(const Answers& answers, const Matrix& targets)
{
    const double own =
        answers.isRegression()
            ? 2 * std::max<double>(leastTeacherVariance, targets.col(1).mean())
            : std::max<double>(leastTeacherNats, -(targets.array() * (targets.array() + 1e-9F).log()).sum() /
                                                     static_cast<float>(targets.rows()));
    return static_cast<float>(divergencesFrom(targets, answers).mean() / own);
}

float priceOfPoints(int points)
{
    return priceOfHundred * static_cast<float>(points) / 100;
}

std::optional<int> sizeToTry(int points, float gap, int firstPoints, int mostPoints, int leastPoints)
{
    const bool isWide = gap > wideGap;
    if (points > firstPoints || (points == firstPoints && isWide && 2 * points <= mostPoints))
        return isWide && 2 * points <= mostPoints ? std::optional(2 * points) : std::nullopt;
    return points / 2 >= std::max(4, leastPoints) ? std::optional(points / 2) : std::nullopt;
}

int mostVotePoints(const DistillProblem& problem)
{
    return std::min(mostGroups(problem), mostPointCells / (problem.training.columns() + 10));
}

int pointsForNextStep(const Schedule& schedule, int points)
{
    const int due = schedule.duePoints;
    if (due == 0 || schedule.phase != Phase::Learning)
        return points;
    const int stepsToGo = std::max(0, schedule.gainStep + pruningSteps - 1 - schedule.step);
    return std::clamp(points, due, due + due * stepsToGo / pruningSteps);
}

Context pruned(const Context& context, int points, const Eigen::ArrayXf& importance)
{
    std::vector<int> order = indices(context.size());
    std::ranges::stable_sort(order, std::greater(), [&](int point) { return importance[point]; });
    order.resize(points);
    std::ranges::sort(order);
    return context.select(order);
}

SizeSearch::SizeSearch(Model model, const DistillProblem& problem, std::uint64_t seed)
    : m_model(std::move(model)), m_seed(seed), m_mostPoints(mostVotePoints(problem)),
      m_rows(problem.training.head(std::min(growthRows, static_cast<int>(problem.teacher->learnt.rows.rows())))),
      m_targets(problem.teacher->learnt.targets.topRows(m_rows.size()))
{
    m_rows.features = problem.teacher->learnt.rows.topRows(m_rows.size()); // An update's are not the problem's.
}

std::optional<int> SizeSearch::sizeAfter(int points, float gap, int firstPoints) const
{
    return sizeToTry(points, gap, firstPoints, m_mostPoints, m_rows.leastPoints());
}

Context SizeSearch::grown(const Context& context, int points, const std::optional<Grouping>& grouping) const
{
    // Weighted sampling without replacement, by exponential keys.
    const Context plain = unlinked(context);
    Random random(m_seed, Stream::Start, points);
    Eigen::ArrayXf keys = divergencesFrom(m_targets, m_model.prepare(plain).answers(m_rows.features)).max(1e-9F);
    for (float& key : keys)
        key = static_cast<float>(-std::log(1 - random.uniform())) / key;
    std::vector<int> order = indices(m_rows.size());
    std::ranges::stable_sort(order, {}, [&](int row) { return keys[row]; });
    order.resize(points - context.size());

    Context longer = withQuietPoints(plain, m_rows.pick(order));
    if (grouping)
        longer = grouping->withoutRealRows(std::move(longer), context.size(), {});
    std::vector<int> added = indices(points);
    added.erase(added.begin(), added.begin() + context.size());
    return withQuietPoints(context, longer.pick(added));
}

} // namespace icd
