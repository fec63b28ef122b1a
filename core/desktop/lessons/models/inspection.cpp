#include "core/desktop/lessons/models/inspection.h"

#include "core/nn/model/network.h"
#include "core/nn/pretrain/prior.h"
#include "core/nn/tensors/positions.h"

namespace icd {

AttentionWeights attentionIn(const Model& model, const Context& context, const Matrix& queries)
{
    const Network& network = model.network();
    AttentionWeights weights;
    for (const at::Tensor& layer :
         network.attention(toTensor(context.features, network.options()).unsqueeze(0),
                           toTensor(queries, network.options()).unsqueeze(0), network.layoutOf(context)))
        std::ranges::transform(layer[0].unbind(), std::back_inserter(weights.emplace_back()), toMatrix);
    return weights;
}

Predict withRowPositions(const Model& model, const Context& context, double strength)
{
    const Network& network = model.network();
    const ContextLayout layout = network.layoutOf(context);
    ContextMemory memory;
    at::Tensor carried = toTensor(context.features, network.options()).unsqueeze(0);
    for (int stage = 0; stage < network.stages(); ++stage) {
        if (stage == 1) // The rows have just become tokens.
            carried = carried + strength * sinusoidalPositions(context.size(), carried.size(-1)).to(network.options());
        StageOutput output = network.readContext(stage, carried, layout);
        carried = std::move(output.carried);
        memory.push_back(std::move(output.memory));
    }
    return [model, layout, memory](const Matrix& rows, const StopToken&) {
        const at::Tensor queries = toTensor(rows, model.network().options()).unsqueeze(0);
        return Answers::ofClasses(toMatrix(model.network().logits(memory, queries, layout)[0].softmax(-1)));
    };
}

LabelledRows tableFromPrior(int rows, int classes, std::uint64_t seed, int index)
{
    Random random(seed, Stream::Sample, index);
    const SyntheticTable table = drawSmoothTable(random, rows, 2, classes);
    const Matrix labels = toMatrix(table.labels.unsqueeze(0));
    return {toMatrix(unitColumns(table.features)), {std::vector<int>(labels.data(), labels.data() + rows), classes}};
}

} // namespace icd
