#include "core/nn/architectures/kernel/layer_scales.h"

namespace icd {

LayerScales::LayerScales(const HeadSettings& heads, const at::Tensor& columnWeights, const KernelDesign& design)
{
    at::Tensor levels = 0.5 * heads.sharpness;
    at::Tensor ridgeScales = heads.ridgeScales;
    if (columnWeights.defined()) {
        const Tensors logs = columnWeights.split_with_sizes({heads.focus.size(2), ridgeScales.size(2)}, 1);
        levels = levels + logs[0];
        ridgeScales = ridgeScales * logs[1].exp();
    }

    m_focus = heads.focus.split(design.heads, 1);
    m_levels = levels.split(design.heads, 1);
    m_ridgeScales = ridgeScales.split(design.heads, 1);
}

at::Tensor LayerScales::of(int layer, const at::Tensor& refocus) const
{
    return at::cat({m_levels[layer].add((m_focus[layer] + refocus).log_softmax(2), 0.5).exp(), m_ridgeScales[layer]},
                   2);
}

} // namespace icd
