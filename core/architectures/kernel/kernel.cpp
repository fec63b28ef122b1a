#include "core/architectures/kernel/kernel.h"

#include "core/architectures/kernel/additive_head.h"
#include "core/architectures/kernel/column_reader.h"
#include "core/fused/class_mixer.h"
#include "core/fused/distance_attention.h"
#include "core/tensors/interruption.h"

namespace icd {
namespace {

struct KernelLayer {
    Linear value;
    std::optional<AdditiveHead> additive;
    ClassMixer mixer;

    static KernelLayer from(const Checkpoint& checkpoint, const std::string& prefix, const KernelDesign& design)
    {
        const std::int64_t width = design.width;
        return {Linear::from(checkpoint, prefix + "value", design.heads * design.valueWidth, width),
                design.refined ? std::optional(AdditiveHead(checkpoint, prefix, design)) : std::nullopt,
                {Linear::from(checkpoint, prefix + "mix", width, design.attendedWidth()),
                 Linear::from(checkpoint, prefix + "up", 2 * width, width),
                 checkpoint.tensor(prefix + "across_classes.weight", {2 * width, width}),
                 Linear::from(checkpoint, prefix + "down", width, 2 * width)}};
    }

    /// `added` is the additive head's answer, [B, C × A, R], if there is one.
    at::Tensor update(const at::Tensor& tokens, const at::Tensor& attended, const at::Tensor& added, int classes) const
    {
        return mixer(tokens,
                     additive ? at::cat({attended, added.view({tokens.size(0), -1, tokens.size(2)})}, 1) : attended,
                     classes);
    }
};

/// The memory is the context's positions, these for each layer, and then the column reading.
enum LayerMemory : std::uint8_t { Values, Scales, Sinks, Effects, TensorsPerLayer };

class Kernel final : public Network {
public:
    explicit Kernel(const Checkpoint& checkpoint)
        : m_design(KernelDesign::of(checkpoint)), m_reader(checkpoint, m_design),
          m_decoder(Mlp::from(checkpoint, "decoder", m_design.width, 2 * m_design.width, 1)),
          m_info{"kernel", mostFeatures, mostClasses, checkpoint.countWeights(),
                 checkpoint.setting<std::string>(provenanceKey, {})}
    {
        for (int layer = 0; layer < m_design.layers; ++layer)
            m_layers.push_back(KernelLayer::from(checkpoint, kernelLayerPrefix(layer), m_design));
        m_decoder.down = {2 * m_decoder.down.weight, 2 * m_decoder.down.bias};
    }

    ModelInfo info() const override { return m_info; }
    at::TensorOptions options() const override { return m_decoder.up.weight.options(); }
    bool readsEmptyColumns() const override { return false; }
    bool allowsForAbsentClasses() const override { return true; }
    int tunableHeads() const override { return static_cast<int>(m_design.allHeads()); }

    /// Every layer needs what the column reader found, so there is nowhere to cut.
    int stages() const override { return 1; }

    std::int64_t activationsPerRow(const ContextLayout& layout) const override
    {
        return layout.columns.numel() * (3 * m_design.bins + 10) +
               layout.classes * (m_design.layers + 2) * 2 * m_design.width;
    }

    StageOutput readContext(int /*stage*/, const at::Tensor& input, const ContextLayout& layout) const override
    {
        const EmbeddedContext context = m_reader.readContext(input, layout);
        const Tensors sinks = context.sinks.clamp(-largestSink, largestSink).split(m_design.heads, 1);
        // Without additive heads to refocus them, all layers' scales can be had at once.
        const Tensors scales = m_design.refined ? Tensors() : context.heads.scales().split(m_design.heads, 1);
        const Tensors weights = columnWeights(layout);
        std::optional<AdditiveHead::Bins> bins;
        if (m_design.refined)
            bins.emplace(context.rows.bins, context.binTotals);

        const at::Tensor& positions = context.rows.positions;
        Tensors memory{positions};
        at::Tensor tokens = context.rows.tokens;
        for (int index = 0; index < m_design.layers; ++index) {
            const KernelLayer& layer = m_layers[index];
            const AdditiveHead::Fit fit =
                bins ? layer.additive->fit(tokens, *bins, context.trust.narrow(1, 1 + index, 1)) : AdditiveHead::Fit();
            const at::Tensor own = bins ? refocused(context.heads, index, fit.refocus) : scales[index];
            const DistanceContext seen{positions, passThrough({layer.value}, tokens),
                                       weights.empty() ? own : own * weights[index], sinks[index]};
            memory.insert(memory.end(), {seen.values, seen.scales, seen.sinks, fit.effects});
            if (index + 1 < m_design.layers) // Nothing reads the context's tokens after the last layer.
                tokens = layer.update(tokens, attendByDistance(positions, seen, m_design.refined), fit.ofContext,
                                      layout.classes);
        }
        context.columns.appendTo(memory);
        return {{}, std::move(memory)};
    }

    at::Tensor logits(const ContextMemory& stages, const at::Tensor& queries,
                      const ContextLayout& layout) const override
    {
        const at::TensorList memory(stages[0]);
        const EmbeddedRows rows = m_reader.readQueries(
            queries, ColumnReading::from(memory.slice(1 + TensorsPerLayer * m_layers.size())), layout);
        at::Tensor tokens = rows.tokens;
        for (int index = 0; index < m_design.layers; ++index) {
            const at::TensorList own = memory.slice(1 + TensorsPerLayer * index);
            const DistanceContext seen{memory[0], own[Values], own[Scales], own[Sinks]};
            tokens = m_layers[index].update(tokens, attendByDistance(rows.positions, seen, false),
                                            m_design.refined ? stoppable(own[Effects].bmm(rows.bins)) : at::Tensor(),
                                            layout.classes);
        }
        return m_decoder(tokens).view({queries.size(0), layout.classes, -1}).mT();
    }

private:
    /// For each layer, factors [H, F + C] on its scales. None if the context has none for a network of this size.
    Tensors columnWeights(const ContextLayout& layout) const
    {
        const at::Tensor& logs = layout.tuning.columnWeights;
        if (!logs.defined() || logs.size(0) != tunableHeads() || layout.columns.numel() == 0)
            return {};
        const at::Tensor ofRidge = logs.narrow(1, logs.size(1) - layout.classes, layout.classes);
        return at::cat({logs.index_select(1, layout.columns), ofRidge}, 1).exp().split(m_design.heads);
    }

    at::Tensor refocused(const HeadSettings& all, int layer, const at::Tensor& change) const
    {
        const auto own = [&](const at::Tensor& part) { return part.narrow(1, layer * m_design.heads, m_design.heads); };
        return HeadSettings{own(all.focus) + change, own(all.sharpness), own(all.ridgeScales)}.scales();
    }

    KernelDesign m_design;
    ColumnReader m_reader;
    std::vector<KernelLayer> m_layers;
    Mlp m_decoder;
    ModelInfo m_info;
};

} // namespace

bool isKernel(const Checkpoint& checkpoint)
{
    return checkpoint.tensors.contains("relevance_sharpness");
}

std::unique_ptr<Network> makeKernel(const Checkpoint& checkpoint)
{
    return std::make_unique<Kernel>(checkpoint);
}

} // namespace icd
