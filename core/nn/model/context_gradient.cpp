#include "core/nn/model/context_gradient.h"

#include "core/nn/tensors/differentiating.h"
#include "core/nn/tensors/interruption.h"

#include <ATen/core/grad_mode.h>
#include <torch/csrc/autograd/autograd.h>

namespace icd {
namespace {

at::Tensor asLeaf(const at::Tensor& tensor)
{
    return tensor.defined() ? tensor.detach().requires_grad_() : tensor;
}

/// Zeros for a leaf that the network did not read.
at::Tensor gradientOf(const at::Tensor& leaf)
{
    if (!leaf.defined())
        return {};
    return leaf.grad().defined() ? leaf.grad() : at::zeros_like(leaf);
}

class GradientPass {
public:
    GradientPass(const Network& network, ContextLayout layout, const QueryBatch& batch, const StopToken& stop)
        : m_network(network), m_layout(std::move(layout)), m_batch(batch), m_stop(stop)
    {
        m_layout.parameters.labelShifts = asLeaf(m_layout.parameters.labelShifts);
        m_layout.parameters.columnWeights = asLeaf(m_layout.parameters.columnWeights);
        m_layout.parameters.readout = asLeaf(m_layout.parameters.readout);
    }

    /// `points` is [1, n, columns].
    ContextGradient run(const at::Tensor& points, const MemoryBudget& budget)
    {
        const std::int64_t rowBytes = MemoryBudget::bytesPerRowAndStage(m_network, m_layout);
        const std::int64_t chunkRows = budget.rowsPerChunk(rowBytes * m_network.stages());
        const std::int64_t queries = m_batch.labels.size(0);
        if (points.size(1) + queries <= chunkRows) {
            const at::Tensor leaf = asLeaf(points);
            const at::Tensor loss =
                lossShare(m_network.logitsAtOnce(leaf, m_batch.features.unsqueeze(0), m_layout, m_stop), 0);
            loss.backward(); // Quicker than asking for one gradient, which first searches the graph.
            return result(loss.detach(), leaf.grad());
        }

        // The graph is cut at the context's memory, where the chunks' gradients add up before going further back.
        readContext(points, budget.contextBytes / (rowBytes * points.size(1)));
        at::Tensor loss = at::zeros({}, points.options());
        for (std::int64_t first = 0; first < queries; first += chunkRows) {
            m_stop.check();
            const at::Tensor chunk = m_batch.features.slice(0, first, first + chunkRows).unsqueeze(0);
            const at::Tensor share = lossShare(m_network.logits(m_memory, chunk, m_layout), first);
            m_stop.check();
            share.backward();
            loss += share.detach();
        }
        return result(loss, backThroughContext());
    }

private:
    ContextGradient result(const at::Tensor& loss, const at::Tensor& ofPoints) const
    {
        return {loss,
                ofPoints.squeeze(0),
                gradientOf(m_layout.parameters.labelShifts),
                gradientOf(m_layout.parameters.columnWeights),
                m_rowLosses.size() == 1 ? m_rowLosses[0] : at::cat(m_rowLosses),
                gradientOf(m_layout.parameters.readout)};
    }

    /// From the logits [1, count, C] of the queries from `first` on.
    at::Tensor lossShare(const at::Tensor& logits, std::int64_t first)
    {
        const std::int64_t count = logits.size(1);
        const at::Tensor losses =
            m_batch.target->rowLosses(m_layout.outputsOf(logits.squeeze(0)), m_batch.labels.narrow(0, first, count));
        m_rowLosses.push_back(losses.detach());
        return (m_batch.weights.defined() ? losses * m_batch.weights.narrow(0, first, count) : losses).sum() /
               m_batch.labels.size(0);
    }

    /// Keeps the graphs of the last `storedStages` stages, and only the inputs of the others.
    void readContext(at::Tensor carried, std::int64_t storedStages)
    {
        for (int stage = 0; stage < m_network.stages(); ++stage) {
            m_stop.check();
            const bool store = m_network.stages() - stage <= storedStages;
            const at::AutoGradMode mode(store);
            m_inputs.push_back(asLeaf(carried));
            StageOutput output = m_network.readContext(stage, m_inputs.back(), m_layout);
            carried = output.carried;
            m_memory.emplace_back();
            std::ranges::transform(output.memory, std::back_inserter(m_memory.back()), asLeaf);
            m_outputs.push_back(store ? std::optional(std::move(output)) : std::nullopt);
        }
    }

    at::Tensor backThroughContext()
    {
        at::Tensor carriedGradient;
        for (int stage = m_network.stages() - 1; stage >= 0; --stage) {
            m_stop.check();
            std::optional<StageOutput> output = std::exchange(m_outputs[stage], std::nullopt);
            if (!output)
                output = m_network.readContext(stage, m_inputs[stage], m_layout);
            Tensors results;
            Tensors gradients;
            const auto include = [&](const at::Tensor& result, const at::Tensor& gradient) {
                if (gradient.defined() && result.requires_grad()) {
                    results.push_back(result);
                    gradients.push_back(gradient);
                }
            };
            include(output->carried, carriedGradient);
            for (std::size_t slot = 0; slot < output->memory.size(); ++slot) {
                if (output->memory[slot].defined())
                    include(output->memory[slot], m_memory[stage][slot].grad());
            }
            torch::autograd::backward(results, gradients);
            carriedGradient = m_inputs[stage].grad();
            m_inputs.pop_back();
            m_memory.pop_back();
        }
        return carriedGradient;
    }

    const Network& m_network;
    ContextLayout m_layout;
    const QueryBatch& m_batch;
    const StopToken& m_stop;
    Tensors m_inputs;
    std::vector<std::optional<StageOutput>> m_outputs;
    ContextMemory m_memory;
    Tensors m_rowLosses; ///< Of each chunk.
};

} // namespace

ContextGradient contextGradient(const Network& network, const at::Tensor& points, const ContextLayout& layout,
                                const QueryBatch& batch, MemoryBudget& budget, const StopToken& stop)
{
    const Interruption interruption(stop);
    const Differentiating differentiating;
    return budget.fit([&] { return GradientPass(network, layout, batch, stop).run(points.unsqueeze(0), budget); });
}

} // namespace icd
