#include "core/distill/optimiser.h"

namespace icd {
namespace {

// Chosen on validation rows.
constexpr double parameterGain = 3; // Label shifts and column weights learn at this many times the rate.
constexpr double quickBeta1 = 0.8;
constexpr double quickBeta2 = 0.95;

constexpr double leastLead = 0.2; // Of the vote for a point's own class, where a plain label's is 1.

/// The numbers that change from step to step. They reach a GPU in one upload.
enum Hyperparameter : std::uint8_t { AdamGain, AdamEpsilon, PointRate, ParameterRate, AnnealedShare, StepNumber };

Adam adamFor(Recipe recipe, const at::Tensor& mean, const at::Tensor& meanSquare, int updates)
{
    return recipe == Recipe::Best ? Adam{mean, meanSquare, updates, quickBeta1, quickBeta2}
                                  : Adam{mean, meanSquare, updates};
}

/// Of one number. It takes half of isfinite's operators.
at::Tensor isFiniteNumber(const at::Tensor& number)
{
    return number.abs() < std::numeric_limits<double>::infinity();
}

} // namespace

Iterate Iterate::lastGood() const
{
    Iterate earlier = *this;
    earlier.step = goodStep.item<int>();
    earlier.gradient = at::zeros_like(gradient);
    earlier.values = good;
    return earlier;
}

Optimiser::Optimiser(const Model& model, const DistillProblem& problem, const DistillSettings& settings,
                     const std::vector<ColumnCurve>& curves)
    : m_model(model), m_options(model.network().options()), m_recipe(settings.recipe), m_seed(settings.seed),
      m_rounding(problem, curves, m_options), m_categories(problem.categories), m_levels(problem.levels)
{
    if (!settings.forVote && !problem.training.isRegression())
        return;
    const Matrix range = alongCurves(problem.cellRange(), curves);
    m_range = {range.topRows(1), range.bottomRows(1)};
    if (!settings.forVote) { // Only the label is bound.
        m_range.lowest.leftCols(problem.training.columns()).setConstant(-std::numeric_limits<float>::infinity());
        m_range.highest.leftCols(problem.training.columns()).setConstant(std::numeric_limits<float>::infinity());
    }
}

void Optimiser::prepare(const Context& layoutSource, const std::vector<bool>& pinned)
{
    m_layout = m_model.network().layoutOf(layoutSource);
    m_pointsShape = {layoutSource.size(), layoutSource.cellColumns()};
    m_pinned = std::ranges::count(pinned, true) == 0
                   ? at::Tensor()
                   : toIndexTensor({pinned.begin(), pinned.end()}, m_options.device()).unsqueeze(1) > 0;
    m_isOwnClass = m_layout.labels.t() == at::arange(m_layout.classes, m_options);
    m_ownClass = m_isOwnClass.to(m_options);
    m_deadlines = m_rounding.drawDeadlines(layoutSource.size(), m_seed);
    confine({});
}

void Optimiser::confine(const CellBounds& bounds)
{
    const CellBounds& own = bounds.isEmpty() ? m_range : bounds;
    m_lowest = own.isEmpty() ? at::Tensor() : toTensor(own.lowest, m_options);
    m_highest = own.isEmpty() ? at::Tensor() : toTensor(own.highest, m_options);
}

at::Tensor Optimiser::Parts::joined() const
{
    Tensors present;
    for (const at::Tensor& part : {points, labelShifts, columnWeights, readout}) {
        if (part.defined())
            present.push_back(part.flatten());
    }
    return present.size() == 1 ? present[0] : at::cat(present);
}

Optimiser::Parts Optimiser::partsOf(const at::Tensor& values) const
{
    std::int64_t used = 0;
    const auto next = [&](at::IntArrayRef shape) {
        return values.narrow(0, std::exchange(used, used + shape[0] * shape[1]), shape[0] * shape[1]).view(shape);
    };
    const auto nextLike = [&](const at::Tensor& part) { return part.defined() ? next(part.sizes()) : part; };
    return {next(m_pointsShape), nextLike(m_layout.parameters.labelShifts), nextLike(m_layout.parameters.columnWeights),
            nextLike(m_layout.parameters.readout)};
}

at::Tensor Optimiser::joined(const Matrix& points, const Matrix& labelShifts, const Matrix& columnWeights,
                             const Matrix& readout) const
{
    const at::TensorOptions host = floatsOn(Device::cpu());
    return Parts{toTensor(points, host), toTensor(labelShifts, host), toTensor(columnWeights, host),
                 toTensor(readout, host)}
        .joined()
        .to(m_options);
}

Iterate Optimiser::startAt(const Context& context, int step) const
{
    const ContextParameters& parameters = context.parameters;
    const at::Tensor values = joined(alongCurves(context.cells(), context.cellCurves()), parameters.labelShifts,
                                     parameters.columnWeights, parameters.readout);
    return {step,
            values,
            adamFor(m_recipe, at::zeros_like(values), at::zeros_like(values), 0),
            values,
            at::full({}, step, m_options),
            at::ones({}, m_options.dtype(at::kBool)),
            at::zeros({}, m_options),
            {},
            at::zeros(m_pointsShape, m_options)};
}

void Optimiser::save(const Iterate& iterate, OptimiserState& state) const
{
    const std::array all{partsOf(iterate.values), partsOf(iterate.adam.mean), partsOf(iterate.adam.meanSquare)};
    const auto saved = [&](at::Tensor Parts::* part) {
        return (all[0].*part).defined()
                   ? LearnedValues{toMatrix(all[0].*part), toMatrix(all[1].*part), toMatrix(all[2].*part)}
                   : LearnedValues();
    };
    state.points = saved(&Parts::points);
    state.labelShifts = saved(&Parts::labelShifts);
    state.columnWeights = saved(&Parts::columnWeights);
    state.readout = saved(&Parts::readout);
    state.adamUpdates = iterate.adam.updates;
}

void Optimiser::restore(Iterate& iterate, const OptimiserState& state) const
{
    const auto restored = [&](Matrix LearnedValues::* kind) {
        return joined(state.points.*kind, state.labelShifts.*kind, state.columnWeights.*kind, state.readout.*kind);
    };
    iterate.good = iterate.values = restored(&LearnedValues::values);
    iterate.adam =
        adamFor(m_recipe, restored(&LearnedValues::mean), restored(&LearnedValues::meanSquare), state.adamUpdates);
}

void Optimiser::movePoints(Iterate& iterate, int first, const Matrix& places) const
{
    iterate.values = iterate.values.clone();
    partsOf(iterate.values).points.narrow(0, first, places.rows()).copy_(toTensor(places, m_options));
}

Iterate Optimiser::after(const Iterate& now, Objective& objective, double rate, std::optional<double> annealingShare,
                         const StopToken& stop) const
{
    stop.check();
    const Parts current = partsOf(now.values);
    ContextLayout layout = m_layout;
    layout.parameters.labelShifts = current.labelShifts;
    layout.parameters.columnWeights = current.columnWeights;
    layout.parameters.readout = current.readout;

    const Adam due = adamFor(m_recipe, {}, {}, now.adam.updates + 1);
    const double share = annealingShare.value_or(0);
    const at::Tensor onHost = at::tensor(
        {due.gain(), due.epsilon(), rate, parameterGain * rate * (1 - share), share, static_cast<double>(now.step)});
    const Tensors numbers = upload(onHost, m_options).unbind();

    const at::Tensor shown =
        annealingShare ? m_rounding.partlyRounded(current.points, m_deadlines, numbers[AnnealedShare]) : current.points;
    const ContextGradient found = objective.gradient(now.step + 1, shown, layout, stop);
    const Adam adam =
        now.adam.after(Parts{found.gradient, found.ofLabelShifts, found.ofColumnWeights, found.ofReadout}.joined());
    const Parts direction = partsOf(adam.direction(numbers[AdamGain], numbers[AdamEpsilon]));

    const auto unlessPinned = [&](const at::Tensor& old, const at::Tensor& changed) {
        return m_pinned.defined() ? at::where(m_pinned, old, changed) : changed;
    };
    const auto descended = [&](at::Tensor Parts::* part) {
        return (current.*part).defined() ? (current.*part).addcmul(direction.*part, numbers[ParameterRate], -1)
                                         : at::Tensor();
    };
    const at::Tensor points =
        moved(current.points, direction.points, numbers[PointRate], numbers[AnnealedShare], annealingShare.has_value());
    Parts next{unlessPinned(current.points, points), descended(&Parts::labelShifts), descended(&Parts::columnWeights),
               descended(&Parts::readout)};
    if (next.labelShifts.defined())
        next.labelShifts = votingForOwnClass(unlessPinned(current.labelShifts, next.labelShifts));
    return stepFrom(now, numbers[StepNumber], next.joined(), adam, found);
}

Iterate Optimiser::stepFrom(const Iterate& now, const at::Tensor& stepNumber, const at::Tensor& values,
                            const Adam& adam, const ContextGradient& found)
{
    const at::Tensor wasGood = now.healthy & isFiniteNumber(found.loss + found.gradient.sum());
    return {.step = now.step + 1,
            .values = values,
            .adam = adam,
            .good = at::where(wasGood, now.values, now.good),
            .goodStep = at::where(wasGood, stepNumber, now.goodStep),
            .healthy = wasGood & isFiniteNumber(values.sum()),
            .loss = found.loss,
            .rowLosses = found.rowLosses,
            .gradient = found.gradient};
}

/// Where another class's vote comes too near the point's own, the two meet halfway.
at::Tensor Optimiser::votingForOwnClass(const at::Tensor& shifts) const
{
    const at::Tensor own = (shifts * m_ownClass).sum(1, true) + (1 - leastLead); // The most that another may get.
    const at::Tensor excess = (shifts.sub(m_ownClass, 1e9).amax(1, true) - own).relu();
    return at::where(m_isOwnClass, shifts.add(excess, 0.5), at::minimum(shifts, own.add(excess, 0.5)));
}

at::Tensor Optimiser::moved(const at::Tensor& points, const at::Tensor& direction, const at::Tensor& rate,
                            const at::Tensor& share, bool isAnnealing) const
{
    // The best recipe learns as annealing starts, so that nothing jumps between the two.
    const bool isBest = m_recipe == Recipe::Best;
    const bool isPlain = !isAnnealing && (!isBest || (m_categories.empty() && m_levels.empty()));
    const at::Tensor next =
        isPlain ? points.addcmul(direction, rate, -1)
                : m_rounding.advance(points, direction, isBest ? rate / StraightThroughRounding::numberGain : rate,
                                     m_deadlines, share);
    return m_lowest.defined() ? next.clamp(m_lowest, m_highest) : next;
}

Snapshot Optimiser::describe(const Iterate& iterate, const Snapshot& earlier, bool isRounded) const
{
    Snapshot described{.step = iterate.step,
                       .context = earlier.context,
                       .pinned = earlier.pinned,
                       .gradient = toMatrix(iterate.gradient).leftCols(earlier.context.columns()),
                       .loss = iterate.loss.item<float>(),
                       .validation = {},
                       .isRounded = isRounded};
    const Parts parts = partsOf(iterate.values);
    ContextParameters& parameters = described.context.parameters;
    std::vector<ColumnCurve> back;
    std::ranges::transform(earlier.context.cellCurves(), std::back_inserter(back), &ColumnCurve::inverse);
    const Matrix earlierCells = earlier.context.cells();
    Matrix cells = alongCurves(toMatrix(isRounded ? m_rounding.rounded(parts.points) : parts.points), back);
    // Going along a curve and back can change a number's last digit.
    for (Eigen::Index column = 0; column < std::ssize(back); ++column) {
        for (int point = 0; point < cells.rows() && !back[column].from.empty(); ++point)
            cells(point, column) = (earlier.pinned[point] ? earlierCells : cells)(point, column);
    }
    described.context.setCells(cells);
    if (parts.labelShifts.defined())
        parameters.labelShifts = toMatrix(parts.labelShifts);
    if (parts.columnWeights.defined())
        parameters.columnWeights = toMatrix(parts.columnWeights);
    if (parts.readout.defined())
        parameters.readout = toMatrix(parts.readout);
    return described;
}

} // namespace icd
