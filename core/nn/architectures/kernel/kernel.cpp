#include "core/nn/architectures/kernel/kernel.h"

#include "core/nn/architectures/kernel/additive_head.h"
#include "core/nn/architectures/kernel/column_reader.h"
#include "core/nn/architectures/kernel/layer_scales.h"
#include "core/nn/fused/class_mixer.h"
#include "core/nn/fused/distance_attention.h"
#include "core/nn/model/number_readout.h"
#include "core/nn/tensors/interruption.h"

namespace icd {
namespace {

struct KernelLayer {
    Linear read; ///< The values, and then the numbers of the additive head.
    AdditiveHead additive;
    ClassMixer mixer;

    static KernelLayer from(const Checkpoint& checkpoint, const std::string& prefix, const KernelDesign& design)
    {
        const std::int64_t width = design.width;
        const Linear value = Linear::from(checkpoint, prefix + "value", design.heads * design.valueWidth, width);
        const Linear read{at::cat({value.weight, checkpoint.tensor(prefix + "additive.weight",
                                                                   {KernelDesign::additiveWidth, width})}),
                          at::pad(value.bias, {0, KernelDesign::additiveWidth})};
        return {read,
                AdditiveHead(checkpoint, prefix, design),
                {Linear::from(checkpoint, prefix + "mix", width, design.attendedWidth()),
                 Linear::from(checkpoint, prefix + "up", 2 * width, width),
                 checkpoint.tensor(prefix + "across_classes.weight", {2 * width, width}),
                 Linear::from(checkpoint, prefix + "down", width, 2 * width)}};
    }

    /// `added` is the additive head's answer, [B, C × A, R].
    at::Tensor update(const at::Tensor& tokens, const at::Tensor& attended, const at::Tensor& added, int classes) const
    {
        return mixer(tokens, at::cat({attended, added.reshape({tokens.size(0), -1, tokens.size(2)})}, 1), classes);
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
    bool takesNumericLabels() const override { return true; }
    int tunableHeads() const override { return static_cast<int>(m_design.allHeads()); }

    /// Every layer needs what the column reader found, so there is nowhere to cut.
    int stages() const override { return 1; }

    std::int64_t activationsPerRow(const ContextLayout& layout) const override
    {
        return layout.columns.numel() * (3 * m_design.bins + 10) +
               layout.classes * (m_design.layers + 2) * 2 * m_design.width;
    }

    Tensors constantsOf(const ContextLayout& layout) const override { return m_reader.constantsOf(layout); }

    StageOutput readContext(int /*stage*/, const at::Tensor& input, const ContextLayout& layout) const override
    {
        return {{}, read(featuresOf(input, layout), withLabelsOf(input, layout)).memory};
    }

    at::Tensor logitsAtOnce(const at::Tensor& points, const at::Tensor& queries, const ContextLayout& layout,
                            const StopToken& /*stop*/) const override
    {
        return decode(read(at::cat({featuresOf(points, layout), queries}, 1), withLabelsOf(points, layout)).ofQueries,
                      layout);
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
                                            stoppable(own[Effects].bmm(rows.bins)), layout.classes);
        }
        return decode(tokens, layout);
    }

private:
    struct Reading {
        Tensors memory;
        at::Tensor ofQueries; ///< Their last tokens, if there are any.
    };

    static at::Tensor featuresOf(const at::Tensor& points, const ContextLayout& layout)
    {
        return layout.isRegression() ? points.narrow(2, 0, points.size(2) - 1) : points;
    }

    /// A numeric label moves with its point, so what follows from it is no constant.
    ContextLayout withLabelsOf(const at::Tensor& points, ContextLayout layout) const
    {
        if (layout.isRegression())
            m_reader.setClasses(layout.constants, knotShares(points.select(2, -1), layout.classes));
        return layout;
    }

    /// Of the context's points, and of any queries that follow them in `rows` and go through the layers beside them.
    Reading read(const at::Tensor& rows, const ContextLayout& layout) const
    {
        const std::int64_t points = layout.labels.size(1);
        const EmbeddedContext context = m_reader.readContext(rows, layout);
        const Tensors sinks = at::hardtanh(context.sinks, -largestSink, largestSink).split(m_design.heads, 1);
        const LayerScales scales(context.heads, columnWeights(layout), m_design);
        const AdditiveHead::Bins bins(context.rows.bins, points, context.binTotals,
                                      context.trust.narrow(1, 1, m_design.layers));

        const at::Tensor& positions = context.rows.positions;
        Reading reading{{firstRows(positions, points)}, {}};
        at::Tensor tokens = context.rows.tokens;
        for (int index = 0; index < m_design.layers; ++index) {
            const KernelLayer& layer = m_layers[index];
            // Nothing reads the context's tokens after the last layer.
            const bool isLast = index + 1 == m_design.layers;
            const auto ofQueries = [&](const at::Tensor& all) { return all.slice(2, points); };
            const at::Tensor numbers = passThrough({layer.read}, firstRows(tokens, points));
            const Tensors parts =
                numbers.split_with_sizes({m_design.heads * m_design.valueWidth, KernelDesign::additiveWidth}, 1);
            const AdditiveHead::Fit fit = layer.additive.fit(parts[1], bins, index);
            const DistanceContext seen{reading.memory[0], parts[0], scales.of(index, fit.refocus), sinks[index]};
            reading.memory.insert(reading.memory.end(), {seen.values, seen.scales, seen.sinks, fit.effects});
            if (!isLast)
                tokens = layer.update(tokens, attendByDistance(positions, seen, true), fit.added, layout.classes);
            else if (rows.size(1) > points)
                reading.ofQueries = layer.update(ofQueries(tokens), attendByDistance(ofQueries(positions), seen, false),
                                                 ofQueries(fit.added), layout.classes);
        }
        context.columns.appendTo(reading.memory);
        return reading;
    }

    at::Tensor decode(const at::Tensor& tokens, const ContextLayout& layout) const
    {
        return m_decoder(tokens).view({layout.labels.size(0), layout.classes, -1}).mT();
    }

    /// [L × H, F + C]: logs of factors on the scales. Undefined if the context has none for a network of this size.
    at::Tensor columnWeights(const ContextLayout& layout) const
    {
        const at::Tensor& logs = layout.parameters.columnWeights;
        if (!logs.defined() || logs.size(0) != tunableHeads() || layout.columns.numel() == 0)
            return {};
        if (layout.columns.numel() + layout.classes == logs.size(1))
            return logs;
        const at::Tensor ofRidge = logs.narrow(1, logs.size(1) - layout.classes, layout.classes);
        return at::cat({logs.index_select(1, layout.columns), ofRidge}, 1);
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
