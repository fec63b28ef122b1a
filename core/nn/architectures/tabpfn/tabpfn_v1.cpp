#include "core/nn/architectures/tabpfn/tabpfn_v1.h"

#include "core/nn/architectures/tabpfn/column_statistics.h"
#include "core/nn/fused/encoder_layer.h"

namespace icd {
namespace {

constexpr double temperature = 0.8;
constexpr double clipWidth = 4;

LayerNorm readNorm(const Checkpoint& checkpoint, const std::string& name, std::int64_t width)
{
    return {checkpoint.tensor(name + ".weight", {width}).contiguous(),
            checkpoint.tensor(name + ".bias", {width}).contiguous()};
}

struct Layer {
    Linear keyAndValue;
    EncoderLayer encode;
};

Layer readLayer(const Checkpoint& checkpoint, const std::string& prefix, std::int64_t width, int heads)
{
    const std::int64_t hidden = checkpoint.extent(prefix + "linear1.weight", 0);
    const Linear projections{checkpoint.tensor(prefix + "self_attn.in_proj_weight", {3 * width, width}),
                             checkpoint.tensor(prefix + "self_attn.in_proj_bias", {3 * width})};
    return {projections.outputs(width, 2 * width),
            {.heads = heads,
             .query = projections.outputs(0, width),
             .mix = Linear::from(checkpoint, prefix + "self_attn.out_proj", width, width),
             .up = Linear::from(checkpoint, prefix + "linear1", hidden, width),
             .down = Linear::from(checkpoint, prefix + "linear2", width, hidden),
             .afterAttention = readNorm(checkpoint, prefix + "norm1", width),
             .afterMlp = readNorm(checkpoint, prefix + "norm2", width)}};
}

at::Tensor standardised(const at::Tensor& values, const Moments& moments)
{
    return ((values - moments.mean) / (moments.deviation + 1e-6)).clamp(-100, 100);
}

class TabPfnV1 final : public Network {
public:
    explicit TabPfnV1(const Checkpoint& checkpoint) : m_scaleByRoot(checkpoint.setting("normalize_with_sqrt", false))
    {
        for (const std::string option : {"normalize_to_ranking", "canonical_y_encoder"}) {
            if (checkpoint.setting(option, false))
                throw BadContents("it was trained with the unsupported option " + option);
        }
        const std::int64_t width = checkpoint.extent("encoder.weight", 0);
        const std::int64_t inputs = checkpoint.extent("encoder.weight", 1);
        const std::int64_t hidden = checkpoint.extent("decoder.0.weight", 0);
        const std::int64_t outputs = checkpoint.extent("decoder.2.weight", 0);
        const auto heads = checkpoint.setting<std::int64_t>("nhead", 0);
        if (heads <= 0 || width % heads != 0)
            throw BadContents("its config has no nhead that divides its width of " + std::to_string(width));

        m_encoder = Linear::from(checkpoint, "encoder", width, inputs);
        m_labelEncoder = Linear::from(checkpoint, "y_encoder", width, 1);
        for (int layer = 0, count = checkpoint.countLayers("linear1.weight"); layer < count; ++layer)
            m_layers.push_back(readLayer(checkpoint, layerPrefix(layer), width, static_cast<int>(heads)));
        m_decoderUp = Linear::from(checkpoint, "decoder.0", hidden, width);
        m_decoderDown = Linear::from(checkpoint, "decoder.2", outputs, hidden);
        m_info = {"tabpfn-v1", static_cast<int>(inputs), static_cast<int>(outputs), checkpoint.countWeights(),
                  checkpoint.setting<std::string>(provenanceKey, {})};
    }

    ModelInfo info() const override { return m_info; }
    at::TensorOptions options() const override { return m_encoder.weight.options(); }
    bool readsEmptyColumns() const override { return true; }
    int stages() const override { return static_cast<int>(m_layers.size()) + 1; }

    std::int64_t activationsPerRow(const ContextLayout& /*layout*/) const override
    {
        return 7 * m_encoder.bias.numel() + m_layers[0].encode.up.bias.numel();
    }

    StageOutput readContext(int stage, const at::Tensor& input, const ContextLayout& layout) const override
    {
        if (stage == 0) {
            const Cells cells = selectCells(input, layout.columns);
            Tensors statistics = fitColumns(cells);
            return {embed(cells, statistics) + m_labelEncoder(layout.labels.unsqueeze(-1)), std::move(statistics)};
        }
        const Layer& layer = m_layers[stage - 1];
        const at::Tensor memory = layer.keyAndValue(input);
        // Nothing reads the context's tokens after the last layer.
        return {stage + 1 < stages() ? layer.encode(input, memory) : at::Tensor(), {memory}};
    }

    at::Tensor logits(const ContextMemory& memory, const at::Tensor& queries,
                      const ContextLayout& layout) const override
    {
        at::Tensor tokens = embed(selectCells(queries, layout.columns), memory[0]);
        for (std::size_t layer = 0; layer < m_layers.size(); ++layer)
            tokens = m_layers[layer].encode(tokens, memory[layer + 1][0]);
        return m_decoderDown(at::gelu(m_decoderUp(tokens))).narrow(-1, 0, layout.classes) / temperature;
    }

    Tensors attention(const at::Tensor& points, const at::Tensor& queries, const ContextLayout& layout) const override
    {
        const StageOutput first = readContext(0, points, layout);
        at::Tensor tokens = at::cat({first.carried, embed(selectCells(queries, layout.columns), first.memory)}, 1);
        Tensors weights;
        for (const Layer& layer : m_layers) {
            const at::Tensor memory = layer.keyAndValue(tokens.narrow(1, 0, points.size(1)));
            weights.push_back(layer.encode.attention(tokens, memory));
            tokens = layer.encode(tokens, memory);
        }
        return weights;
    }

private:
    enum Statistic : std::uint8_t { Mean, Deviation, Low, High, Gain };

    /// One [B, 1, F] tensor for each Statistic.
    Tensors fitColumns(const Cells& cells) const
    {
        const Moments moments = momentsOf(cells);
        const ClipBounds bounds = clipBoundsOf({standardised(cells.values, moments), cells.known}, clipWidth);
        const double padding = m_info.maxFeatures / std::max(1.0, static_cast<double>(cells.values.size(-1)));
        const at::Tensor usable = (cells.known.sum(1, true) >= 2).to(cells.values.scalar_type());
        return {moments.mean, moments.deviation, bounds.low, bounds.high,
                usable * (m_scaleByRoot ? std::sqrt(padding) : padding)};
    }

    at::Tensor embed(const Cells& cells, const Tensors& statistics) const
    {
        const at::Tensor scores = standardised(cells.values, {statistics[Mean], statistics[Deviation]});
        const at::Tensor inputs =
            softClip(scores, {statistics[Low], statistics[High]}) * (cells.known * statistics[Gain]);
        // Leaving out the unused weights equals padding the inputs with zeros.
        return at::linear(inputs, m_encoder.weight.narrow(1, 0, inputs.size(-1)), m_encoder.bias);
    }

    ModelInfo m_info;
    bool m_scaleByRoot;
    Linear m_encoder, m_labelEncoder, m_decoderUp, m_decoderDown;
    std::vector<Layer> m_layers;
};

} // namespace

bool isTabPfnV1(const Checkpoint& checkpoint)
{
    return checkpoint.tensors.contains(layerPrefix(0) + "self_attn.in_proj_weight") &&
           checkpoint.tensors.contains("y_encoder.weight");
}

std::unique_ptr<Network> makeTabPfnV1(const Checkpoint& checkpoint)
{
    return std::make_unique<TabPfnV1>(checkpoint);
}

} // namespace icd
