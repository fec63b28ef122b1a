#include "core/nn/fused/encoder_layer.h"

#include "core/nn/fused/bridge.h"
#include "core/nn/fused/tensor_tiles.h"

#include <ATen/Parallel.h>

namespace icd {
namespace {

constexpr float layerNormEpsilon = 1e-5F;

/// A wider layer's tiles leave the cache, and its time goes into large products that Torch does well.
constexpr int widestFusedLayer = 256;

} // namespace

namespace fused {
namespace {

/// The layer with frozen weights, for one table.
class Encoding {
public:
    Encoding(EncoderLayer layer, const at::Tensor& tokens, const at::Tensor& context)
        : m_layer(std::move(layer)), m_context(context.contiguous()), m_rows(tokens.size(1)), m_width(tokens.size(2)),
          m_headWidth(m_width / m_layer.heads), m_keys(context.size(1)),
          m_output(at::empty(tokens.sizes(), at::kFloat)),
          m_activations(needsGradient({tokens, context}) ? countTiles(m_rows) : 0)
    {
        const at::Tensor input = tokens.contiguous();
        inParallel(countTiles(m_rows), [&](int tile) {
            Activations activations = encode(input, spanOfTile(tile, m_rows));
            if (!m_activations.empty())
                m_activations[tile] = std::move(activations);
        });
    }

    const at::Tensor& output() const { return m_output; }

    /// For the tokens and the context.
    Tensors backward(const at::Tensor& gradient) const
    {
        const int shares = std::min(countTiles(m_rows), at::get_num_threads());
        const at::Tensor ofTokens = at::empty(m_output.sizes(), at::kFloat);
        std::vector<Tile> ofContext(shares);
        inParallel(shares, [&](int index) {
            ofContext[index] = Tile::zeros(2 * m_layer.heads * m_keys, m_headWidth);
            const Share tiles(countTiles(m_rows), shares, index);
            for (int tile = tiles.begin; tile < tiles.end; ++tile) {
                Interruption::check();
                const RowSpan span = spanOfTile(tile, m_rows);
                const Tile incoming = Tile::of(planeOf(gradient).middleRows(span.first, span.count).transpose());
                backwardOf(m_activations[tile], incoming, ofContext[index]);
                planeOf(ofTokens).middleRows(span.first, span.count) = incoming.matrix(span.count).transpose();
            }
        });
        const at::Tensor sum = at::zeros(m_context.sizes(), at::kFloat);
        for (const Tile& share : ofContext) {
            for (int part = 0; part < 2 * m_layer.heads; ++part)
                planeOf(sum).middleCols(part * m_headWidth, m_headWidth) +=
                    share.matrix(m_headWidth).middleRows(part * m_keys, m_keys);
        }
        return {ofTokens, sum};
    }

private:
    struct Normalised {
        Tile values;
        Tile gains;
    };

    /// What the backward pass needs of one tile, except the attention weights, which would grow with the context.
    struct Activations {
        Tile queries; ///< Already divided by the root of the head's width.
        Tile attended;
        Normalised afterAttention;
        Tile slopes;
        Normalised afterMlp;
    };

    static Tile normalise(const LayerNorm& norm, Tile input, Normalised& kept)
    {
        kept.gains = Tile(1, input.width());
        kept.values = std::move(input);
        primitives().normalise(kept.values, kept.values, kept.gains.data(), true, layerNormEpsilon);
        return Tile::of((kept.values.cells().colwise() * vectorOf(norm.gain).array()).colwise() +
                        vectorOf(norm.bias).array());
    }

    static void normaliseBackward(const LayerNorm& norm, const Normalised& kept, const Tile& gradient)
    {
        gradient.cells().colwise() *= vectorOf(norm.gain).array();
        primitives().normaliseBackward(gradient, kept.values, kept.gains.data(), true);
    }

    float scoreScale() const { return 1 / std::sqrt(static_cast<float>(m_headWidth)); }
    Factor keysOf(int head) const { return {&planeOf(m_context)(0, head * m_headWidth), 2 * m_width, 1}; }
    Factor valuesOf(int head) const { return keysOf(m_layer.heads + head); }
    Block ofHead(const Tile& tile, int head) const { return tile.slice(head * m_headWidth, m_headWidth); }

    /// [n, tile rows]
    Tile weightsOf(const Tile& queries, int head) const
    {
        Tile weights(m_keys, queries.width());
        setProduct(weights, keysOf(head), ofHead(queries, head));
        primitives().softmax(weights);
        return weights;
    }

    Activations encode(const at::Tensor& input, RowSpan span) const
    {
        Activations kept;
        const Tile tokens = Tile::of(planeOf(input).middleRows(span.first, span.count).transpose());
        kept.queries = forward(m_layer.query, tokens);
        kept.queries.cells() *= scoreScale();
        kept.attended = Tile(m_width, span.count);
        for (int head = 0; head < m_layer.heads; ++head)
            setProduct(ofHead(kept.attended, head), transposed(valuesOf(head)), weightsOf(kept.queries, head));
        const Tile mixed =
            normalise(m_layer.afterAttention, forward(m_layer.mix, kept.attended, tokens), kept.afterAttention);

        const Tile hidden = forward(m_layer.up, mixed);
        if (!m_activations.empty())
            kept.slopes = Tile(hidden.rows(), span.count);
        primitives().gelu(hidden, kept.slopes);

        planeOf(m_output).middleRows(span.first, span.count) =
            normalise(m_layer.afterMlp, forward(m_layer.down, hidden, mixed), kept.afterMlp)
                .matrix(span.count)
                .transpose();
        return kept;
    }

    /// Turns the output's gradient into the tokens', in place. `ofContext` is [2 H × n, head width].
    void backwardOf(const Activations& kept, const Tile& gradient, const Tile& ofContext) const
    {
        normaliseBackward(m_layer.afterMlp, kept.afterMlp, gradient);
        const Tile ofHidden = fused::backward(m_layer.down.weight, gradient);
        ofHidden.cells() *= kept.slopes.cells();
        addProduct(gradient, transposed(asFactor(m_layer.up.weight)), ofHidden);
        normaliseBackward(m_layer.afterAttention, kept.afterAttention, gradient);

        const Tile ofAttended = fused::backward(m_layer.mix.weight, gradient);
        const Tile ofQueries(m_width, gradient.width());
        const Tile ofScores(m_keys, gradient.width());
        for (int head = 0; head < m_layer.heads; ++head) {
            const auto own = [&](const Tile& tile) { return tile.cells().middleRows(head * m_headWidth, m_headWidth); };
            const Tile weights = weightsOf(kept.queries, head);
            setProduct(ofScores, valuesOf(head), ofHead(ofAttended, head));
            const Tile means = Tile::of((own(ofAttended) * own(kept.attended)).colwise().sum());
            primitives().softmaxBackward(ofScores, weights, means.data());
            setProduct(ofHead(ofQueries, head), transposed(keysOf(head)), ofScores);
            addProduct(ofContext.slice(head * m_keys, m_keys), asFactor(ofScores),
                       Tile::of(own(kept.queries).transpose()));
            addProduct(ofContext.slice((m_layer.heads + head) * m_keys, m_keys), asFactor(weights),
                       Tile::of(own(ofAttended).transpose()));
        }
        ofQueries.cells() *= scoreScale();
        addProduct(gradient, transposed(asFactor(m_layer.query.weight)), ofQueries);
    }

    EncoderLayer m_layer;
    at::Tensor m_context;
    int m_rows, m_width, m_headWidth, m_keys;
    at::Tensor m_output;
    std::vector<Activations> m_activations; ///< For each tile, if there is to be a backward pass.
};

} // namespace
} // namespace fused

at::Tensor EncoderLayer::operator()(const at::Tensor& tokens, const at::Tensor& context) const
{
    if (fused::handles(tokens) && tokens.size(0) == 1 && tokens.size(2) <= widestFusedLayer &&
        !mix.weight.requires_grad()) {
        const auto encoding = std::make_shared<const fused::Encoding>(*this, tokens, context);
        return fused::withBackward(encoding->output(), {tokens, context},
                                   [encoding](const at::Tensor& gradient) { return encoding->backward(gradient); });
    }
    const auto normalised = [](const LayerNorm& norm, const at::Tensor& input) {
        return at::layer_norm(input, norm.gain.sizes(), norm.gain, norm.bias, layerNormEpsilon);
    };
    const Tensors keysAndValues = context.unflatten(-1, {2, heads, -1}).permute({2, 0, 3, 1, 4}).unbind();
    const at::Tensor queries = query(tokens).unflatten(-1, {heads, -1}).transpose(1, 2);
    const at::Tensor attended = at::scaled_dot_product_attention(queries, keysAndValues[0], keysAndValues[1]);
    const at::Tensor mixed = normalised(afterAttention, tokens + mix(attended.transpose(1, 2).flatten(2)));
    return normalised(afterMlp, mixed + down(at::gelu(up(mixed))));
}

at::Tensor EncoderLayer::attention(const at::Tensor& tokens, const at::Tensor& context) const
{
    const at::Tensor keys = context.unflatten(-1, {2, heads, -1}).select(2, 0).permute({0, 2, 3, 1});
    const at::Tensor queries = query(tokens).unflatten(-1, {heads, -1}).transpose(1, 2);
    return (queries.matmul(keys) / std::sqrt(queries.size(-1))).softmax(-1);
}

} // namespace icd
