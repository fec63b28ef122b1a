#include "core/nn/architectures/tabpfn/tabpfn_v2.h"

#include "core/nn/architectures/tabpfn/column_statistics.h"
#include "core/nn/weights/linear.h"

#include <ATen/CPUGeneratorImpl.h>

// Tokens are [B, rows, T, E]: T - 1 groups of g columns each, and then the label.

namespace icd {
namespace {

constexpr double v2Temperature = 0.9;
constexpr double v2ClipWidth = 12;
constexpr double missingFlag = -2;
constexpr int v2FeatureLimit = 500; // The makers' stated limit; no tensor's shape implies it.

struct Attention {
    at::Tensor projections; ///< [3E, E]: queries, keys and values, head by head.
    at::Tensor mix;         ///< [E, E], stored as [inputs, outputs].
    std::int64_t heads = 0;
    std::int64_t width = 0;

    static Attention from(const Checkpoint& checkpoint, const std::string& name, std::int64_t width)
    {
        const std::int64_t heads = checkpoint.extent(name + "._w_qkv", 1);
        if (width % heads != 0)
            throw BadContents("its number of heads does not divide its width");
        return {checkpoint.tensor(name + "._w_qkv", {3, heads, width / heads, width}).flatten(0, 2),
                checkpoint.tensor(name + "._w_out", {heads, width / heads, width}).flatten(0, 1), heads, width};
    }

    /// Tokens [..., E] to queries, keys and values, each [..., H, E/H].
    Tensors project(const at::Tensor& tokens) const
    {
        return at::linear(tokens, projections).unflatten(-1, {3, heads, -1}).unbind(-3);
    }
};

/// Each argument, and the result, is [sequences, length, H, E/H].
at::Tensor attend(const at::Tensor& queries, const at::Tensor& keys, const at::Tensor& values)
{
    return at::scaled_dot_product_attention(queries.transpose(1, 2), keys.transpose(1, 2), values.transpose(1, 2))
        .transpose(1, 2);
}

/// LayerNorm(tokens + inputs · weight), with the sum folded into the matrix product.
at::Tensor addAndNormalise(const at::Tensor& tokens, const at::Tensor& inputs, const at::Tensor& weight)
{
    const std::int64_t width = tokens.size(-1);
    const at::Tensor sum = at::addmm(tokens.reshape({-1, width}), inputs.reshape({-1, weight.size(0)}), weight);
    return at::layer_norm(sum, {width}).view(tokens.sizes());
}

/// [B, rows, T, ...] to [B·T, rows, ...]: each token position is a sequence of rows.
at::Tensor byPosition(const at::Tensor& perRow)
{
    return perRow.transpose(1, 2).flatten(0, 1);
}

at::Tensor byRow(const at::Tensor& perPosition, std::int64_t tables)
{
    return perPosition.unflatten(0, {tables, -1}).transpose(1, 2);
}

class TwoWayLayer {
public:
    TwoWayLayer(const Checkpoint& checkpoint, const std::string& prefix, std::int64_t width)
        : m_features(Attention::from(checkpoint, prefix + "self_attn_between_features", width)),
          m_items(Attention::from(checkpoint, prefix + "self_attn_between_items", width))
    {
        const std::int64_t hidden = checkpoint.extent(prefix + "mlp.linear1.weight", 0);
        m_up = checkpoint.tensor(prefix + "mlp.linear1.weight", {hidden, width});
        m_down = checkpoint.tensor(prefix + "mlp.linear2.weight", {width, hidden});
    }

    /// The memory is head 0's keys and values, each [B·T, n, 1, E/H]: queries use no others.
    StageOutput readContext(const at::Tensor& input, bool isLast) const
    {
        const at::Tensor tokens = acrossFeatures(input, isLast);
        Tensors projected = m_items.project(tokens);
        for (at::Tensor& part : projected)
            part = byPosition(part);
        Tensors memory{projected[1].narrow(2, 0, 1).contiguous(), projected[2].narrow(2, 0, 1).contiguous()};
        if (isLast)
            return {{}, std::move(memory)};
        return {finish(tokens, attend(projected[0], projected[1], projected[2])), std::move(memory)};
    }

    at::Tensor answer(const at::Tensor& input, const Tensors& memory, bool isLast) const
    {
        const at::Tensor tokens = acrossFeatures(input, isLast);
        const at::Tensor queries = byPosition(at::linear(tokens, m_items.projections.narrow(0, 0, m_items.width)));
        // All heads share the keys and values, so they can pass as H times more queries of a single head.
        const at::Tensor folded = queries.reshape({queries.size(0), -1, 1, m_items.width / m_items.heads});
        return finish(tokens, attend(folded, memory[0], memory[1]).reshape(queries.sizes()));
    }

    std::int64_t activationsPerToken() const { return 14 * m_items.width + m_up.size(0); }

private:
    /// The decoder reads only the label's token, so the last layer drops the others as early as it can.
    at::Tensor acrossFeatures(const at::Tensor& tokens, bool labelOnly) const
    {
        const Tensors projected = m_features.project(tokens.flatten(0, 1));
        const at::Tensor queries = labelOnly ? projected[0].narrow(1, -1, 1) : projected[0];
        return addAndNormalise(labelOnly ? tokens.narrow(2, -1, 1) : tokens,
                               attend(queries, projected[1], projected[2]), m_features.mix);
    }

    at::Tensor finish(const at::Tensor& tokens, const at::Tensor& attendedByPosition) const
    {
        const at::Tensor mixed = addAndNormalise(tokens, byRow(attendedByPosition, tokens.size(0)), m_items.mix);
        return addAndNormalise(mixed, at::gelu(at::linear(mixed, m_up)), m_down.t());
    }

    Attention m_features, m_items;
    at::Tensor m_up, m_down;
};

/// The encoders are chains of steps with one linear layer, whose place in the chain differs between files.
std::string linearStepOf(const Checkpoint& checkpoint, const std::string& chain)
{
    for (int step = 0; step < 16; ++step) {
        std::string name = chain + "." + std::to_string(step) + ".layer";
        if (checkpoint.tensors.contains(name + ".weight"))
            return name;
    }
    throw BadContents("its " + chain + " is not TabPFN v2's");
}

class TabPfnV2 final : public Network {
public:
    explicit TabPfnV2(const Checkpoint& checkpoint) : m_seed(checkpoint.setting<std::int64_t>("seed", 0))
    {
        const std::string encoder = linearStepOf(checkpoint, "encoder") + ".weight";
        const std::int64_t width = checkpoint.extent(encoder, 0);
        m_groupSize = std::max<std::int64_t>(1, checkpoint.extent(encoder, 1) / 2);
        m_encoder = checkpoint.tensor(encoder, {width, 2 * m_groupSize});
        m_labelEncoder = Linear::from(checkpoint, linearStepOf(checkpoint, "y_encoder"), width, 2);
        m_position = Linear::from(checkpoint, "feature_positional_embedding_embeddings", width, width / 4);
        for (int layer = 0, count = checkpoint.countLayers("mlp.linear1.weight"); layer < count; ++layer)
            m_layers.emplace_back(checkpoint, layerPrefix(layer), width);
        const std::int64_t hidden = checkpoint.extent("decoder_dict.standard.0.weight", 0);
        const std::int64_t outputs = checkpoint.extent("decoder_dict.standard.2.weight", 0);
        if (outputs > 100)
            throw BadContents("it is a regressor, not a classifier");
        m_decoderUp = Linear::from(checkpoint, "decoder_dict.standard.0", hidden, width);
        m_decoderDown = Linear::from(checkpoint, "decoder_dict.standard.2", outputs, hidden);
        m_info = {"tabpfn-v2", v2FeatureLimit, static_cast<int>(outputs), checkpoint.countWeights(), {}};
    }

    ModelInfo info() const override { return m_info; }
    at::TensorOptions options() const override { return m_encoder.options(); }
    bool readsEmptyColumns() const override { return false; }
    int stages() const override { return static_cast<int>(m_layers.size()) + 1; }
    std::int64_t activationsPerRow(const ContextLayout& layout) const override
    {
        return (groupsFor(layout.columns.numel()) + 1) * m_layers[0].activationsPerToken();
    }

    /// The groups' positions, [T - 1, E]. The network learnt with these very draws: float32, on the CPU, from a fresh
    /// generator.
    Tensors constantsOf(const ContextLayout& layout) const override
    {
        const at::Tensor draws = at::randn({groupsFor(layout.columns.numel()), m_position.weight.size(1)},
                                           at::detail::createCPUGenerator(m_seed));
        return {m_position(upload(draws, options()))};
    }

    StageOutput readContext(int stage, const at::Tensor& input, const ContextLayout& layout) const override
    {
        if (stage > 0)
            return m_layers[stage - 1].readContext(input, stage + 1 == stages());
        const Cells cells = selectCells(input, layout.columns);
        Tensors statistics = fitColumns(cells, layout);
        return {embed(cells, statistics, layout.labels, 0), std::move(statistics)};
    }

    at::Tensor logits(const ContextMemory& memory, const at::Tensor& queries,
                      const ContextLayout& layout) const override
    {
        const at::Tensor labels = at::full({queries.size(0), queries.size(1)}, layout.meanLabelCeiling, options());
        at::Tensor tokens = embed(selectCells(queries, layout.columns), memory[0], labels, missingFlag);
        for (std::size_t layer = 0; layer < m_layers.size(); ++layer)
            tokens = m_layers[layer].answer(tokens, memory[layer + 1], layer + 1 == m_layers.size());
        const at::Tensor outputs = m_decoderDown(at::gelu(m_decoderUp(tokens.squeeze(2))));
        return outputs.narrow(-1, 0, layout.classes) / v2Temperature;
    }

private:
    enum Statistic : std::uint8_t { Low, High, Mean, Divisor, GroupGain, Positions };

    std::int64_t groupsFor(std::int64_t columns) const { return (columns + m_groupSize - 1) / m_groupSize; }

    /// [..., F] to [..., T - 1, g], padded with zeros.
    at::Tensor grouped(const at::Tensor& columns) const
    {
        const std::int64_t groups = groupsFor(columns.size(-1));
        if (groups == 0)
            return columns.unflatten(-1, {0, m_groupSize});
        return at::constant_pad_nd(columns, {0, groups * m_groupSize - columns.size(-1)}).unflatten(-1, {groups, -1});
    }

    /// One tensor for each Statistic.
    Tensors fitColumns(const Cells& cells, const ContextLayout& layout) const
    {
        const ClipBounds bounds = clipBoundsOf(cells, v2ClipWidth);
        const Moments observed = momentsOf({softClip(cells.values, bounds), cells.known});
        // Gaps are filled with the mean, so they add to the count but not to the sum of squares.
        const auto degreesOfFreedom = static_cast<double>(std::max<std::int64_t>(1, cells.known.size(1) - 1));
        const at::Tensor deviation = observed.deviation * ((cells.known.sum(1, true) - 1) / degreesOfFreedom).sqrt();
        const at::Tensor divisor = deviation.masked_fill(layout.varying == 0, 1) + std::ldexp(1.0, -23);
        const at::Tensor usedInGroup = grouped(layout.varying).sum(-1, true).clamp_min(1);
        return {bounds.low,         bounds.high, observed.mean, divisor, (m_groupSize / usedInGroup).sqrt(),
                layout.constants[0]};
    }

    at::Tensor embed(const Cells& cells, const Tensors& statistics, const at::Tensor& labels, double labelFlag) const
    {
        const at::Tensor clipped = softClip(cells.values, {statistics[Low], statistics[High]});
        const at::Tensor scores = ((clipped - statistics[Mean]) / statistics[Divisor]).clamp(-100, 100) * cells.known;
        const at::Tensor inputs =
            at::cat({grouped(scores) * statistics[GroupGain], grouped((1 - cells.known) * missingFlag)}, -1);
        const at::Tensor labelToken = m_labelEncoder(at::stack({labels, at::full_like(labels, labelFlag)}, -1));
        return at::cat({at::linear(inputs, m_encoder) + statistics[Positions], labelToken.unsqueeze(2)}, 2);
    }

    ModelInfo m_info;
    std::uint64_t m_seed;
    std::int64_t m_groupSize = 1;
    at::Tensor m_encoder; ///< [E, 2g]: a group's values, then its flags.
    Linear m_labelEncoder, m_position, m_decoderUp, m_decoderDown;
    std::vector<TwoWayLayer> m_layers;
};

} // namespace

bool isTabPfnV2(const Checkpoint& checkpoint)
{
    return checkpoint.tensors.contains(layerPrefix(0) + "self_attn_between_items._w_qkv");
}

std::unique_ptr<Network> makeTabPfnV2(const Checkpoint& checkpoint)
{
    return std::make_unique<TabPfnV2>(checkpoint);
}

} // namespace icd
