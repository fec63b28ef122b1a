#include "core/distill/vote/vote_optimiser.h"

#include "core/distill/vote/vote_start.h"
#include "core/nn/architectures/vote/vote.h"
#include "core/nn/architectures/vote/vote_attention.h"

namespace icd {
namespace {

// Chosen on validation rows. The rates are factors on that of the cells.
constexpr float classVoteRate = 3;
constexpr float numberVoteRate = 1.4F;
constexpr float massRate = 2;
constexpr float gainRate = 0.1F;
constexpr float bendRate = 0.3F;
constexpr float rareRows = 10; // A category of so few learns its place more slowly, lest it learn its rows by heart.
constexpr float voteDecay = 0.01F;
constexpr float bendDecay = 0.02F;
constexpr float rareDecay = 0.5F;
constexpr double voteBeta1 = 0.95;
constexpr double voteBeta2 = 0.99;
constexpr double warmUpUpdates = 10;

/// While learning, the rate falls over each cycle, so that a validated step shows what annealing would give.
double shareOfCycle(double step)
{
    return std::min(1.0, std::lerp(1.5, 0.1, std::fmod(step, voteCycleSteps) / voteCycleSteps));
}

/// As a teacher would give them, and with weights.
QueryBatch asSoft(QueryBatch batch, const ContextLayout& layout)
{
    if (batch.labels.dim() == 1 && layout.isRegression())
        batch.labels = at::pad(batch.labels.unsqueeze(1), {0, 1});
    else if (batch.labels.dim() == 1)
        batch.labels = (batch.labels.unsqueeze(1) == at::arange(layout.classes, batch.labels.options())).to(at::kFloat);
    if (!batch.weights.defined())
        batch.weights = at::ones({batch.labels.size(0)}, batch.labels.options());
    return batch;
}

/// Each row's likeliest class, but every class gets the row where it is likeliest, if that row's own can spare it.
std::vector<int> classesWithNoneAbsent(const Matrix& probabilities)
{
    std::vector<int> classes = predictedClasses(probabilities);
    std::vector<int> counts(probabilities.cols());
    for (const int label : classes)
        ++counts[label];
    for (int label = 0; label < probabilities.cols(); ++label) {
        if (counts[label] > 0)
            continue;
        const int point = std::ranges::max(indices(static_cast<int>(classes.size())), {}, [&](int row) {
            return std::pair(counts[classes[row]] > 1, probabilities(row, label));
        });
        --counts[std::exchange(classes[point], label)];
        ++counts[label];
    }
    return classes;
}

} // namespace

VoteOptimiser::VoteOptimiser(const Model& model, const DistillProblem& problem, const DistillSettings& settings,
                             const std::vector<ColumnCurve>& curves)
    : Optimiser(model, problem, settings, curves), m_batch(settings.batch),
      m_updates(updatesPerStep(settings, problem.training.columns())),
      m_sample(problem.training.features.topRows(
          problem.categories.empty() ? 0 : std::min(100'000, problem.training.size()))),
      m_epsilon(at::full({}, 1e-20, options())), m_isFine(Eigen::RowVectorXf::Zero(problem.training.cellColumns()))
{

    for (const CellLevels& own : problem.levels) {
        m_isFine[own.column] = std::ssize(own.values) > fewCategories ? 1 : 0;
        if (own.column == problem.training.columns())
            m_labelLevels = own.values;
    }
}

Optimiser::Parts VoteOptimiser::ratesFor(const Context& context, const std::vector<bool>& pinned) const
{
    const ContextParameters& parameters = context.parameters;
    const int columns = context.columns();
    Matrix ofCells = Matrix::Zero(context.size(), context.cellColumns());
    Matrix ofPoints = Matrix::Constant(context.size(), parameters.labelShifts.cols(),
                                       context.isRegression() ? numberVoteRate : classVoteRate);
    ofPoints.rightCols(voteHeads).setConstant(massRate);
    Matrix ofWeights = Matrix::Ones(parameters.columnWeights.rows(), voteHeads);
    ofWeights.row(columns).setConstant(gainRate);
    for (int column = 0, start = columns + 1; column < columns; start += parameters.grids[column++].knots) {
        const PlaceGrid& grid = parameters.grids[column];
        ofCells.col(column).setConstant(!grid.isCategory ? 1 : grid.knots <= fewCategories ? grid.spacing : 0);
        Eigen::ArrayXf rates = Eigen::ArrayXf::Constant(grid.knots, bendRate);
        if (grid.isCategory) {
            Eigen::ArrayXf rows = Eigen::ArrayXf::Zero(grid.knots);
            for (const float cell : m_sample.col(column))
                ++rows[nearestKnot(grid, cell)];
            rows[grid.knots - 1] += grid.placesUnknown ? rareRows : 0;
            rates = ((rows + 0.1F) / (rows + rareRows)).sqrt();
        }
        ofWeights.middleRows(start, grid.knots).colwise() = rates.matrix();
    }
    for (int point = 0; point < std::ssize(pinned); ++point) {
        ofCells.row(point) *= pinned[point] ? 0 : 1;
        ofPoints.row(point) *= pinned[point] ? 0 : 1;
    }
    return {toTensor(ofCells, options()), toTensor(ofPoints, options()), toTensor(ofWeights, options()), {}};
}

void VoteOptimiser::prepare(const Context& layoutSource, const std::vector<bool>& pinned)
{
    Optimiser::prepare(layoutSource, pinned);
    m_rates = ratesFor(layoutSource, pinned).joined();
    m_decays = at::zeros_like(m_rates);
    const Parts decays = partsOf(m_decays);
    decays.labelShifts.slice(1, 0, -voteHeads).fill_(voteDecay);
    std::int64_t start = layoutSource.columns() + 1;
    for (const PlaceGrid& grid : layoutSource.parameters.grids) {
        const at::Tensor own = decays.columnWeights.narrow(0, start, grid.knots);
        if (grid.isCategory) // The rarer, the lower its rate.
            own.copy_(rareDecay * (1 - partsOf(m_rates).columnWeights.narrow(0, start, grid.knots).square()));
        else
            own.fill_(bendDecay);
        start += grid.knots;
    }
    m_decays.mul_(m_rates);
    m_roundings = at::where(toTensor(m_isFine, options()) > 0, 0.85, 0.15 + 0.7 * deadlines());
}

Iterate VoteOptimiser::startAt(const Context& context, int step) const
{
    Context whole = context;
    const Matrix plain = plainVotes(context.labels);
    whole.parameters.labelShifts.leftCols(plain.cols()) += plain;
    return Optimiser::startAt(whole, step);
}

Iterate VoteOptimiser::after(const Iterate& now, Objective& objective, double rate,
                             std::optional<double> annealingShare, const StopToken& stop) const
{
    stop.check();
    const QueryBatch drawn = asSoft(objective.draw(now.step + 1), layout());
    const std::int64_t count = drawn.labels.size(0);
    // Every update takes an even sample of the drawn rows, which come in the table's order.
    const at::Tensor order = at::arange(std::int64_t{m_batch} * m_updates, options().dtype(at::kLong))
                                 .view({m_batch, m_updates})
                                 .t()
                                 .flatten()
                                 .remainder(count);
    const auto inUpdates = [&](const at::Tensor& all) { return all.index_select(0, order).chunk(m_updates); };
    const std::array batches{inUpdates(drawn.features), inUpdates(drawn.labels), inUpdates(drawn.weights)};

    const at::Tensor values = now.values.clone();
    const at::Tensor slopes = at::zeros_like(values);
    const at::Tensor rates = m_rates.clone();
    const at::Tensor points = partsOf(values).points;
    const at::Tensor isFree = partsOf(rates).points > 0;
    if (annealingShare) {
        const at::Tensor isDue = isFree & (m_roundings <= *annealingShare);
        points.copy_(at::where(isDue, rounding().rounded(points), points));
        partsOf(rates).points.masked_fill_(isDue, 0);
    }
    // A point that was dragged out of the range by hand may stay where it was put.
    const auto [least, greatest] = bounds();
    const at::Tensor lowest = at::minimum(points, least);
    const at::Tensor highest = at::maximum(points, greatest);

    const auto tensorsOf = [&](const at::Tensor& all) {
        const Parts parts = partsOf(all);
        return VoteTensors{parts.points.narrow(1, 0, std::ssize(layout().grids)), parts.labelShifts,
                           parts.columnWeights};
    };
    const VoteTensors context = tensorsOf(values);
    const VoteTensors gradient = tensorsOf(slopes);
    // The root keeps a rate that was chosen for a frozen network near to what suits vote.
    const double ownRate = std::sqrt(rate * bestRecipeRate);
    Adam adam{now.adam.mean.clone(), now.adam.meanSquare.clone(), now.adam.updates, voteBeta1, voteBeta2};
    at::Tensor scaled = at::empty_like(values);
    Tensors losses;
    double travelled = 0;
    for (int update = 0; update < m_updates; ++update) {
        stop.check();
        losses.push_back(voteGradient(
            layout(), context, {batches[0][update], batches[1][update], batches[2][update], drawn.target}, gradient));
        ++adam.updates;
        adam.mean.lerp_(slopes, 1 - voteBeta1);
        adam.meanSquare.lerp_(at::mul_out(scaled, slopes, slopes), 1 - voteBeta2);
        const double share =
            annealingShare ? std::max(0.01, 1 - *annealingShare) : shareOfCycle(now.step + (update + 0.5) / m_updates);
        const double stride = ownRate * share * std::min(1.0, adam.updates / warmUpUpdates);

        at::add_out(scaled, adam.meanSquare, m_epsilon).rsqrt_().mul_(rates);
        values.addcmul_(adam.mean, scaled, -stride * adam.gain());
        points.clamp_(lowest, highest);
        travelled += stride;
    }
    values.mul_((m_decays * -travelled).exp_());

    const at::Tensor all = at::cat(losses);
    const at::Tensor rowLosses = at::zeros({count}, options()).scatter_(0, order, all);
    return stepFrom(now, at::full({}, now.step, options()), values, adam,
                    {.loss = (all * at::cat(batches[2])).mean(),
                     .gradient = partsOf(adam.mean).points,
                     .ofLabelShifts = {},
                     .ofColumnWeights = {},
                     .rowLosses = rowLosses});
}

Labels VoteOptimiser::labelsAt(const Context& context) const
{
    const Answers answers = model().prepare(context).answers(context.features);
    if (!answers.outputs().allFinite())
        return context.labels;
    if (!context.isRegression())
        return {classesWithNoneAbsent(answers.probabilities()), context.labels.classCount()};
    Eigen::VectorXf numbers = answers.numbers();
    for (float& number : numbers) {
        if (!m_labelLevels.empty()) // An export rounds a label at any step, which would then move its vote.
            number = std::ranges::min(m_labelLevels, {}, [&](float level) { return std::abs(level - number); });
    }
    return context.labels.withNumbers(numbers);
}

Snapshot VoteOptimiser::describe(const Iterate& iterate, const Snapshot& earlier, bool isRounded) const
{
    Snapshot described = Optimiser::describe(iterate, earlier, isRounded);
    Context& context = described.context;
    const Matrix whole = context.parameters.labelShifts;
    const auto relabel = [&](const Labels& labels) {
        const Matrix plain = plainVotes(context.labels = labels);
        context.parameters.labelShifts.leftCols(plain.cols()) = whole.leftCols(plain.cols()) - plain;
    };
    // From labels that are the same at every step, so that rounding errors do not depend on which steps were watched.
    relabel(context.isRegression() ? context.labels.withNumbers(Eigen::VectorXf::Zero(context.size()))
                                   : Labels(std::vector<int>(context.size()), context.labels.classCount()));
    Labels labels = labelsAt(context);
    for (int point = 0; point < context.size(); ++point) {
        if (earlier.pinned[point])
            labels.assign(point, earlier.context.labels.pick({point}));
    }
    relabel(labels);
    return described;
}

Eigen::ArrayXf VoteOptimiser::importanceOfPoints(const Iterate& iterate) const
{
    return toMatrix(partsOf(iterate.adam.meanSquare).labelShifts.narrow(1, -voteHeads, voteHeads).sqrt().sum(1, true))
        .col(0);
}

} // namespace icd
