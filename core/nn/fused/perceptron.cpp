#include "core/nn/fused/perceptron.h"

#include "core/nn/fused/bridge.h"
#include "core/nn/fused/tensor_tiles.h"

#include <span>

namespace icd {
namespace fused {
namespace {

/// The layers with frozen weights. On a small context, Torch's own operators cost far more to call than to run.
class Passage {
public:
    Passage(std::vector<Linear> layers, const at::Tensor& input)
        : m_layers(std::move(layers)), m_rowsComeFirst(input.dim() == 2), m_planes(m_rowsComeFirst ? 1 : input.size(0)),
          m_rows(input.size(m_rowsComeFirst ? 0 : 2)), m_slopes(m_planes * countTiles(m_rows))
    {
        const bool keepsSlopes = needsGradient({input});
        m_output = eachTile(input.contiguous(), m_layers.back().weight.size(0), [&](int tile, Tile values) {
            for (const Linear& layer : std::span(m_layers).first(m_layers.size() - 1)) {
                values = forward(layer, values);
                primitives().gelu(values,
                                  keepsSlopes ? m_slopes[tile].emplace_back(values.rows(), values.width()) : Block());
            }
            return forward(m_layers.back(), values);
        });
    }

    const at::Tensor& output() const { return m_output; }

    at::Tensor backward(const at::Tensor& gradient) const
    {
        return eachTile(gradient, m_layers[0].weight.size(1), [&](int tile, Tile values) {
            for (std::size_t layer = m_layers.size() - 1; layer > 0; --layer) {
                values = fused::backward(m_layers[layer].weight, values);
                values.cells() *= m_slopes[tile][layer - 1].cells();
            }
            return fused::backward(m_layers[0].weight, values);
        });
    }

private:
    /// A tensor laid out as `source` is, of what `change` makes of each of its tiles.
    at::Tensor eachTile(const at::Tensor& source, std::int64_t outputs,
                        const std::function<Tile(int, Tile)>& change) const
    {
        const at::Tensor result = m_rowsComeFirst ? at::empty({m_rows, outputs}, at::kFloat)
                                                  : at::empty({m_planes, outputs, m_rows}, at::kFloat);
        inParallel(static_cast<int>(m_slopes.size()), [&](int tile) {
            const int plane = tile / countTiles(m_rows);
            const auto [first, count] = spanOfTile(tile % countTiles(m_rows), m_rows);
            if (m_rowsComeFirst)
                planeOf(result).middleRows(first, count) =
                    change(tile, Tile::of(planeOf(source).middleRows(first, count).transpose()))
                        .matrix(count)
                        .transpose();
            else
                change(tile, Tile::copyOf(planeOf(source, plane).middleCols(first, count)))
                    .copyTo(planeOf(result, plane).middleCols(first, count));
        });
        return result;
    }

    std::vector<Linear> m_layers;
    bool m_rowsComeFirst;
    std::int64_t m_planes;
    std::int64_t m_rows;
    std::vector<std::vector<Tile>> m_slopes; ///< For each tile, of each GELU.
    at::Tensor m_output;
};

} // namespace
} // namespace fused

at::Tensor passThrough(const std::vector<Linear>& layers, const at::Tensor& input)
{
    if (fused::handles(input) && !layers[0].weight.requires_grad()) {
        const auto passage = std::make_shared<const fused::Passage>(layers, input);
        return fused::withBackward(passage->output(), {input}, [passage](const at::Tensor& gradient) {
            return Tensors{passage->backward(gradient)};
        });
    }
    at::Tensor values = input;
    for (const Linear& layer : layers) {
        values = &layer == layers.data() ? values : at::gelu(values);
        values = input.dim() == 2
                     ? layer(values)
                     : at::baddbmm(layer.bias.unsqueeze(1), layer.weight.expand({input.size(0), -1, -1}), values);
    }
    return values;
}

} // namespace icd
