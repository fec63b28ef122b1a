#include "core/model/model.h"

#include "core/base/text.h"
#include "core/model/context_gradient.h"
#include "core/tensors/interruption.h"

#include <ATen/core/grad_mode.h>
#include <set>

namespace icd {

struct PreparedContext::State {
    std::shared_ptr<const Network> network;
    ContextLayout layout;
    ContextMemory memory;
    std::vector<int> presentClasses; ///< Those that the network answers for, by its own numbers.
    int classes = 0;
    int columns = 0;
    std::vector<ColumnCurve> curves;
};

Matrix PreparedContext::probabilities(const Matrix& queries, const StopToken& stop) const
{
    const State& state = *m_state;
    if (queries.cols() != state.columns)
        throw InputError("wrong-columns",
                         concat("The queries have ", queries.cols(), " columns, but the context has ", state.columns),
                         "give both the same columns");
    const c10::InferenceMode inference;
    const Interruption interruption(stop);
    const at::TensorOptions options = state.network->options();
    Matrix result(queries.rows(), state.classes);
    MemoryBudget budget = MemoryBudget::forDevice(options.device());
    // Only one stage's activations are alive at a time; a sixteenth of the budget keeps them in the processor's cache.
    const std::int64_t rowBytes = 16 * MemoryBudget::bytesPerRowAndStage(*state.network, state.layout);
    for (Eigen::Index first = 0; first < queries.rows();) {
        stop.check();
        const Matrix chunk = budget.fit([&] {
            const Eigen::Index count = std::min<Eigen::Index>(budget.rowsPerChunk(rowBytes), queries.rows() - first);
            const at::Tensor rows = toTensor(alongCurves(queries.middleRows(first, count), state.curves), options);
            return toMatrix(probabilitiesAlongCurves(rows));
        });
        result.middleRows(first, chunk.rows()) = chunk;
        first += chunk.rows();
    }
    return result;
}

at::Tensor PreparedContext::probabilitiesAlongCurves(const at::Tensor& rows) const
{
    const State& state = *m_state;
    const at::Tensor logits = state.network->logits(state.memory, rows.unsqueeze(0), state.layout).squeeze(0);
    at::Tensor shares = state.layout.offset(logits).softmax(-1);
    if (std::ssize(state.presentClasses) == state.classes)
        return shares;
    const at::Tensor present = toIndexTensor(state.presentClasses, rows.device());
    return at::linear(shares, at::eye(state.classes, rows.options()).index_select(1, present));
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
                         concat("A context of ", rows, " rows is outside the limits of 1 to ", maxContextRows),
                         "distil the table to fewer points");
    if (columns > m_info.maxFeatures)
        throw InputError(
            "too-many-features",
            concat("The context has ", columns, " features, but the model takes at most ", m_info.maxFeatures),
            "remove columns, or choose another model");
    if (classes > m_info.maxClasses)
        throw InputError("too-many-classes",
                         concat("The label has ", classes, " classes, but the model takes at most ", m_info.maxClasses),
                         "merge classes, or choose another label");
}

PreparedContext Model::prepare(const LabelledRows& context, const StopToken& stop) const
{
    checkFits(context.size(), context.columns(), context.classes);
    std::set<int> present(context.labels.begin(), context.labels.end());
    for (int label = 0; m_network->allowsForAbsentClasses() && label < context.classes; ++label)
        present.insert(label);
    LabelledRows renumbered = context;
    renumbered.classes = static_cast<int>(present.size());
    for (int& label : renumbered.labels)
        label = static_cast<int>(std::distance(present.begin(), present.find(label)));
    const std::vector<int> presentClasses(present.begin(), present.end());
    const Tuning& tuning = context.tuning;
    if (tuning.classOffsets.size() > 0)
        renumbered.tuning.classOffsets = tuning.classOffsets(Eigen::all, presentClasses);

    const c10::InferenceMode inference;
    const Interruption interruption(stop);
    const at::TensorOptions options = m_network->options();
    ContextLayout layout = m_network->layoutOf(renumbered);
    ContextMemory memory = MemoryBudget::forDevice(options.device()).fit([&] {
        return m_network->remember(toTensor(alongCurves(context.features, tuning.curves), options).unsqueeze(0), layout,
                                   stop);
    });
    layout.constants.clear();
    return PreparedContext(std::make_shared<const PreparedContext::State>(PreparedContext::State{
        m_network, layout, std::move(memory), presentClasses, context.classes, context.columns(), tuning.curves}));
}

Scores Model::score(const LabelledRows& context, const LabelledRows& rows, const StopToken& stop) const
{
    return icd::score(prepare(context, stop).probabilities(rows.features, stop), rows.labels);
}

Matrix Model::gradient(const LabelledRows& context, const LabelledRows& queries, const StopToken& stop) const
{
    checkFits(context.size(), context.columns(), context.classes);
    const at::TensorOptions options = m_network->options();
    MemoryBudget budget = MemoryBudget::forDevice(options.device());
    const std::vector<ColumnCurve>& curves = context.tuning.curves;
    const QueryBatch batch{toTensor(alongCurves(queries.features, curves), options),
                           toIndexTensor(queries.labels, options.device())};
    const at::Tensor points = toTensor(alongCurves(context.features, curves), options);
    return toMatrix(contextGradient(*m_network, points, m_network->layoutOf(context), batch, budget, stop).gradient);
}

} // namespace icd
