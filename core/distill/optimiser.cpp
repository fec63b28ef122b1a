#include "core/distill/optimiser.h"

namespace icd {
namespace {

// Chosen on validation rows.
constexpr double tuningGain = 3; // Label shifts and column weights learn at this many times the rate.
constexpr double quickBeta1 = 0.8;
constexpr double quickBeta2 = 0.95;

constexpr double leastLead = 0.2; // Of the vote for a point's own class, where a plain label's is 1.

/// How far a realistic point may move in each numeric column, in standard deviations.
constexpr float leash = 0.25F;

} // namespace

LearnedValues Learned::saved() const
{
    return values.defined() ? LearnedValues{toMatrix(values), toMatrix(adam.mean), toMatrix(adam.meanSquare)}
                            : LearnedValues();
}

void Learned::restore(const LearnedValues& saved, int updates)
{
    if (!values.defined())
        return;
    good = values = toTensor(saved.values, values.options());
    adam.mean = toTensor(saved.mean, values.options());
    adam.meanSquare = toTensor(saved.meanSquare, values.options());
    adam.updates = updates;
}

Iterate Iterate::lastGood() const
{
    Iterate earlier = *this;
    earlier.step = goodStep.item<int>();
    earlier.gradient = at::zeros_like(gradient);
    for (Learned* part : {&earlier.points, &earlier.labelShifts, &earlier.columnWeights})
        part->values = part->good;
    return earlier;
}

Optimiser::Optimiser(const Model& model, const DistillTask& task, const DistillSettings& settings,
                     const std::vector<ColumnCurve>& curves)
    : m_model(model), m_options(model.network().options()), m_recipe(settings.recipe), m_seed(settings.seed),
      m_settling(task, curves, m_options), m_categories(task.categories), m_levels(task.levels)
{
    if (settings.realistic) {
        m_range.resize(2, task.training.columns());
        m_range << task.training.features.colwise().minCoeff(), task.training.features.colwise().maxCoeff();
    }
}

void Optimiser::prepare(const LabelledRows& layoutSource, const LabelledRows& origin, const std::vector<bool>& pinned)
{
    m_layout = m_model.network().layoutOf(layoutSource);
    m_pinned = toIndexTensor({pinned.begin(), pinned.end()}, m_options.device()).unsqueeze(1) > 0;
    m_ownClass = (m_layout.labels.t() == at::arange(m_layout.classes, m_options)).to(m_options);
    m_deadlines = m_settling.drawDeadlines(origin.size(), m_seed);
    if (m_range.size() == 0)
        return;
    const auto bound = [&](float reach) {
        const auto cells = origin.features.array();
        // A point that was dragged out of the range by hand may stay where it was put.
        Matrix limits = (cells + reach)
                            .max(cells.min(m_range.row(0).replicate(origin.size(), 1).array()))
                            .min(cells.max(m_range.row(1).replicate(origin.size(), 1).array()));
        for (const CategoryGrid& grid : m_categories)
            limits.col(grid.column) = origin.features.col(grid.column);
        // To the farthest level within reach, so that rounding stays there too.
        for (const CellLevels& own : m_levels) {
            for (int point = 0; point < origin.size(); ++point) {
                float& limit = limits(point, own.column);
                const float slack = limit + std::copysign(1e-5F, reach);
                const auto place =
                    std::ranges::lower_bound(own.values, slack) - own.values.begin() - (reach > 0 ? 1 : 0);
                limit = own.oneHotGroup >= 0
                            ? origin.features(point, own.column)
                            : own.values[std::clamp<std::ptrdiff_t>(place, 0, std::ssize(own.values) - 1)];
            }
        }
        return toTensor(alongCurves(limits, origin.tuning.curves), m_options);
    };
    m_lowest = bound(-leash);
    m_highest = bound(leash);
}

Iterate Optimiser::startAt(const LabelledRows& context, int step) const
{
    const auto learn = [&](const Matrix& part) {
        if (part.size() == 0)
            return Learned();
        const at::Tensor values = toTensor(part, m_options);
        Adam adam = Adam::startFor(values);
        if (m_recipe.quickAdam) {
            adam.beta1 = quickBeta1;
            adam.beta2 = quickBeta2;
        }
        return Learned{values, adam, values};
    };
    const Learned points = learn(alongCurves(context.features, context.tuning.curves));
    return {step,
            points,
            learn(context.tuning.labelShifts),
            learn(context.tuning.columnWeights),
            at::zeros({}, m_options),
            {},
            at::zeros_like(points.values),
            at::ones({}, m_options.dtype(at::kBool)),
            at::full({}, step, m_options.dtype(at::kLong))};
}

Iterate Optimiser::after(const Iterate& now, Objective& objective, double rate, std::optional<double> settlingShare,
                         const StopToken& stop)
{
    const at::Tensor& points = now.points.values;
    ContextLayout layout = m_layout;
    layout.tuning.labelShifts = now.labelShifts.values;
    layout.tuning.columnWeights = now.columnWeights.values;
    const at::Tensor shown = settlingShare ? m_settling.partlyRounded(points, m_deadlines, *settlingShare) : points;
    const ContextGradient found = objective.gradient(now.step + 1, shown, layout, stop);

    const at::Tensor wasGood = now.healthy & (found.loss + found.gradient.sum()).isfinite();
    at::Tensor healthy = wasGood;
    const auto update = [&](const Learned& part, const at::Tensor& gradient, const auto& move) {
        if (!part.values.defined())
            return part;
        const Adam adam = part.adam.after(gradient);
        const at::Tensor values = move(part.values, adam.direction());
        healthy = healthy & values.isfinite().all();
        return Learned{values, adam, at::where(wasGood, part.values, part.good)};
    };
    const double tuningRate = tuningGain * rate * (1 - settlingShare.value_or(0));
    using Values = const at::Tensor&;
    return {now.step + 1,
            update(now.points, found.gradient,
                   [&](Values values, Values direction) {
                       return at::where(m_pinned, values, moved(values, direction, rate, settlingShare));
                   }),
            update(now.labelShifts, found.ofLabelShifts,
                   [&](Values values, Values direction) {
                       const at::Tensor shifts = values - tuningRate * direction.masked_fill(m_pinned, 0);
                       return m_recipe.keepsClasses ? votingForOwnClass(shifts) : shifts;
                   }),
            update(now.columnWeights, found.ofColumnWeights,
                   [&](Values values, Values direction) { return values - tuningRate * direction; }),
            found.loss,
            found.rowLosses,
            found.gradient,
            healthy,
            now.goodStep.masked_fill(wasGood, now.step)};
}

/// Where another class's vote comes too near the point's own, the two meet halfway.
at::Tensor Optimiser::votingForOwnClass(const at::Tensor& shifts) const
{
    const at::Tensor votes = shifts + m_ownClass;
    const at::Tensor isOwn = m_ownClass > 0;
    const at::Tensor own = (votes * m_ownClass).sum(1, true);
    const at::Tensor lack = (votes.masked_fill(isOwn, -1e9).amax(1, true) + leastLead - own).relu() / 2;
    return at::where(isOwn, shifts + lack, at::minimum(shifts, own + lack - leastLead));
}

at::Tensor Optimiser::moved(const at::Tensor& points, const at::Tensor& direction, double rate,
                            std::optional<double> settlingShare) const
{
    // An annealing recipe learns as settling starts, so that nothing jumps between the two.
    const double settlingRate = m_recipe.anneals ? rate / Settling::numberGain : rate;
    const bool isPlain = !settlingShare && (!m_recipe.anneals || (m_categories.empty() && m_levels.empty()));
    const at::Tensor next =
        isPlain ? points - rate * direction
                : m_settling.advance(points, direction, settlingRate, m_deadlines, settlingShare.value_or(0));
    return m_lowest.defined() ? next.clamp(m_lowest, m_highest) : next;
}

Snapshot Optimiser::describe(const Iterate& iterate, const Snapshot& earlier, bool settled) const
{
    Snapshot described{.step = iterate.step,
                       .context = earlier.context,
                       .pinned = earlier.pinned,
                       .gradient = toMatrix(iterate.gradient),
                       .loss = iterate.loss.item<float>(),
                       .validation = {},
                       .settled = settled};
    Tuning& tuning = described.context.tuning;
    std::vector<ColumnCurve> back;
    std::ranges::transform(tuning.curves, std::back_inserter(back), &ColumnCurve::inverse);
    Matrix& cells = described.context.features;
    cells = alongCurves(toMatrix(settled ? m_settling.rounded(iterate.points.values) : iterate.points.values), back);
    // Going along a curve and back can change a number's last digit.
    for (Eigen::Index column = 0; column < std::ssize(back); ++column) {
        for (int point = 0; point < cells.rows() && !back[column].from.empty(); ++point)
            cells(point, column) = (earlier.pinned[point] ? earlier.context.features : cells)(point, column);
    }
    if (iterate.labelShifts.values.defined())
        tuning.labelShifts = toMatrix(iterate.labelShifts.values);
    if (iterate.columnWeights.values.defined())
        tuning.columnWeights = toMatrix(iterate.columnWeights.values);
    return described;
}

} // namespace icd
