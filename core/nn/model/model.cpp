#include "core/nn/model/model.h"

#include "core/base/number_link.h"
#include "core/base/text.h"
#include "core/nn/model/context_gradient.h"
#include "core/nn/model/number_readout.h"
#include "core/nn/tensors/interruption.h"

#include <ATen/core/grad_mode.h>

namespace icd {
namespace {

/// Plain rows cannot learn to make up for few knots, as distilled ones do.
constexpr int knotsOfPlainRows = 8;
constexpr int mostIntervalRows = 2000;

Context withKnots(Context context)
{
    if (context.isRegression() && context.parameters.labelKnots.empty())
        context.parameters.labelKnots = knotsAmong(context.labels.numbers(), knotsOfPlainRows);
    return context;
}

/// Rising. None for a numeric label.
std::vector<int> classesToAnswerFor(const Network& network, const Labels& labels)
{
    std::vector<int> classes = indices(labels.classCount());
    if (!network.allowsForAbsentClasses())
        std::erase_if(classes, [&](int label) { return std::ranges::count(labels.classes(), label) == 0; });
    return classes;
}

Labels numberedAmong(const std::vector<int>& classes, const Labels& labels)
{
    std::vector<int> places = labels.classes();
    for (int& label : places)
        label = static_cast<int>(std::ranges::lower_bound(classes, label) - classes.begin());
    return {std::move(places), static_cast<int>(classes.size())};
}

} // namespace

struct PreparedContext::State {
    std::shared_ptr<const Network> network;
    ContextLayout layout;
    ContextMemory memory;
    std::vector<int> presentClasses; ///< Those that the network answers for, by its own numbers.
    int classes = 0;                 ///< 0 for a numeric label.
    int columns = 0;
    std::vector<ColumnCurve> curves;
    // For a numeric label.
    std::vector<float> errorQuantiles = {};
    float least = -std::numeric_limits<float>::max();
    float greatest = std::numeric_limits<float>::max();
    ContextParameters link = {}; ///< Only what number_link.h reads.
};

Answers PreparedContext::answers(const Matrix& queries, const StopToken& stop, double interval) const
{
    const State& state = *m_state;
    if (queries.cols() != state.columns)
        throw InputError(
            "wrong-columns",
            fmt::format("The queries have {} columns, but the context has {}", queries.cols(), state.columns),
            "give both the same columns");
    const c10::InferenceMode inference;
    const Interruption interruption(stop);
    const at::TensorOptions options = state.network->options();
    Matrix result(queries.rows(), state.classes > 0 ? state.classes : int{NumberOutputs});
    MemoryBudget budget = MemoryBudget::forDevice(options.device());
    // Only one stage's activations are alive at a time; a sixteenth of the budget keeps them in the processor's cache.
    const std::int64_t rowBytes = 16 * MemoryBudget::bytesPerRowAndStage(*state.network, state.layout);
    for (Eigen::Index first = 0; first < queries.rows();) {
        stop.check();
        const Matrix chunk = budget.fit([&] {
            const Eigen::Index count = std::min<Eigen::Index>(budget.rowsPerChunk(rowBytes), queries.rows() - first);
            const at::Tensor rows =
                toTensor(alongCurves(withinEdges(queries.middleRows(first, count), state.link), state.curves), options);
            return toMatrix(answersAlongCurves(rows, interval));
        });
        result.middleRows(first, chunk.rows()) = chunk;
        first += chunk.rows();
    }
    return state.classes > 0 ? Answers::ofClasses(std::move(result))
                             : Answers::ofNumbers(linkedOutputs(std::move(result), queries, state.link, interval));
}

at::Tensor PreparedContext::answersAlongCurves(const at::Tensor& rows, double interval) const
{
    const State& state = *m_state;
    const at::Tensor logits = state.network->logits(state.memory, rows.unsqueeze(0), state.layout).squeeze(0);
    const at::Tensor outputs = state.layout.outputsOf(logits);
    if (state.layout.isRegression()) {
        const auto [below, above] = reachOf(state.errorQuantiles, interval);
        const at::Tensor value = outputs.narrow(1, 0, 1).clamp(state.least, state.greatest);
        const at::Tensor spread = outputs.narrow(1, 1, 1);
        const at::Tensor ends = at::cat({value.add(spread, below), value.add(spread, above)}, 1);
        return at::cat({value, ends.clamp(state.least, state.greatest), spread}, 1);
    }
    at::Tensor shares = outputs.softmax(-1);
    if (std::ssize(state.presentClasses) == state.classes)
        return shares;
    const at::Tensor present = toIndexTensor(state.presentClasses, rows.device());
    return at::linear(shares, at::eye(state.classes, rows.options()).index_select(1, present));
}

Predict predictionOf(const PreparedContext& context)
{
    return [context](const Matrix& rows, const StopToken& stop) { return context.answers(rows, stop); };
}

Model::Model(std::shared_ptr<const Network> network) : m_network(std::move(network)), m_info(m_network->info()) {}

Device Model::device() const
{
    return deviceOf(m_network->options());
}

void Model::checkFits(int rows, int columns, int classes) const
{
    if (rows < 1 || rows > maxContextRows)
        throw InputError("too-many-points",
                         fmt::format("A context of {} rows is outside the limits of 1 to {}", rows, maxContextRows),
                         "distil the table to fewer points");
    if (columns > m_info.maxFeatures)
        throw InputError(
            "too-many-features",
            fmt::format("The context has {} features, but the model takes at most {}", columns, m_info.maxFeatures),
            "remove columns, or choose another model");
    if (classes > m_info.maxClasses)
        throw InputError(
            "too-many-classes",
            fmt::format("The label has {} classes, but the model takes at most {}", classes, m_info.maxClasses),
            "merge classes, or choose another label");
}

void Model::checkFits(int points, const LabelledRows& like) const
{
    if (like.isRegression() && !m_network->takesNumericLabels())
        throw InputError("no-regression", "This model predicts only classes, and the label is a number",
                         {"choose the model kernel, or cut the label into classes with {}", {{Setting::Bins, "N"}}});
    checkFits(points, like.columns(), like.labels.classCount());
}

PreparedContext Model::prepare(const Context& context, const StopToken& stop) const
{
    checkFits(context.size(), context);
    const std::vector<int> presentClasses = classesToAnswerFor(*m_network, context.labels);
    const Context adopted = m_network->adopted(context);
    Context renumbered = withKnots(adopted);
    if (!presentClasses.empty())
        renumbered.labels = numberedAmong(presentClasses, context.labels);
    const ContextParameters& parameters = adopted.parameters;
    if (parameters.classOffsets.size() > 0)
        renumbered.parameters.classOffsets = parameters.classOffsets(Eigen::indexing::all, presentClasses);

    const c10::InferenceMode inference;
    const Interruption interruption(stop);
    const at::TensorOptions options = m_network->options();
    ContextLayout layout = m_network->layoutOf(renumbered);
    ContextMemory memory = MemoryBudget::forDevice(options.device()).fit([&] {
        return m_network->remember(
            toTensor(alongCurves(renumbered.cells(), renumbered.cellCurves()), options).unsqueeze(0), layout, stop);
    });
    layout.constants.clear();
    PreparedContext::State state{m_network,
                                 layout,
                                 std::move(memory),
                                 presentClasses,
                                 context.labels.classCount(),
                                 context.columns(),
                                 parameters.curves,
                                 parameters.errorQuantiles};
    if (!parameters.labelKnots.empty() &&
        parameters.labelRange.empty()) // They span all the training rows, where a plain context's span only its own.
        std::tie(state.least, state.greatest) = std::pair(parameters.labelKnots.front(), parameters.labelKnots.back());
    state.link = {
        .labelRange = parameters.labelRange, .logLink = parameters.logLink, .extrapolation = parameters.extrapolation};
    return PreparedContext(std::make_shared<const PreparedContext::State>(std::move(state)));
}

Scores Model::score(const Context& context, const LabelledRows& rows, const StopToken& stop) const
{
    return icd::score(prepare(context, stop).answers(rows.features, stop), rows.labels);
}

Context Model::withIntervals(Context context, const LabelledRows& heldOut, const StopToken& stop) const
{
    if (context.isRegression()) {
        const LabelledRows rows = heldOut.head(mostIntervalRows);
        context.parameters.errorQuantiles =
            errorQuantilesOf(prepare(context, stop).answers(rows.features, stop), rows.labels);
    }
    return context;
}

Context Model::withIntervalsLike(Context context, const Matrix& rows, const Answers& other,
                                 std::vector<float> quantiles, const StopToken& stop) const
{
    const auto usualSpread = [](const Answers& answers) {
        return std::exp(answers.numbers(PredictedSpread).array().log().mean());
    };
    const float factor = usualSpread(other) / usualSpread(prepare(context, stop).answers(rows, stop));
    for (float& quantile : quantiles)
        quantile *= std::isnormal(factor) ? factor : 1;
    context.parameters.errorQuantiles = std::move(quantiles);
    return context;
}

Context Model::withOwnIntervals(Context context, const StopToken& stop) const
{
    constexpr int folds = 4;
    if (!context.isRegression() || context.size() < folds)
        return context;
    Matrix answers(context.size(), int{NumberOutputs});
    std::vector<int> asked;
    for (int fold = 0; fold < folds && asked.size() < mostIntervalRows / 2; ++fold) {
        std::array<std::vector<int>, 2> parts;
        for (int row = 0; row < context.size(); ++row)
            parts.at(row % folds == fold ? 1 : 0).push_back(row);
        answers(parts[1], Eigen::indexing::all) = prepare(context.select(parts[0]), stop)
                                                      .answers(context.features(parts[1], Eigen::indexing::all), stop)
                                                      .outputs();
        asked.insert(asked.end(), parts[1].begin(), parts[1].end());
    }
    context.parameters.errorQuantiles =
        errorQuantilesOf(Answers::ofNumbers(answers).pick(asked), context.labels.pick(asked));
    return context;
}

Matrix Model::gradient(const Context& context, const LabelledRows& queries, const StopToken& stop) const
{
    checkFits(context.size(), context);
    const at::TensorOptions options = m_network->options();
    MemoryBudget budget = MemoryBudget::forDevice(options.device());
    const Target& target = targetOf(context);
    const at::Tensor labels = target.labelsOf(queries.labels).to(options.device());
    const QueryBatch batch{toTensor(alongCurves(queries.features, context.parameters.curves), options),
                           context.isRegression() ? labels.unsqueeze(1) : labels,
                           {},
                           &target};
    const Context read = withKnots(m_network->adopted(context));
    const at::Tensor points = toTensor(alongCurves(read.cells(), read.cellCurves()), options);
    return toMatrix(contextGradient(*m_network, points, m_network->layoutOf(read), batch, budget, stop).gradient)
        .leftCols(context.columns());
}

} // namespace icd
