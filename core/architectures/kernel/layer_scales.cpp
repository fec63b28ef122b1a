#include "core/architectures/kernel/layer_scales.h"

namespace icd {
namespace {

at::Tensor scalesFrom(const at::Tensor& focus, const at::Tensor& levels, const at::Tensor& ridgeScales)
{
    return at::cat({levels.add(focus.log_softmax(2), 0.5).exp(), ridgeScales}, 2);
}

} // namespace

LayerScales::LayerScales(const HeadSettings& heads, const at::Tensor& columnWeights, const KernelDesign& design)
{
    at::Tensor levels = 0.5 * heads.sharpness;
    at::Tensor ridgeScales = heads.ridgeScales;
    if (columnWeights.defined()) {
        const Tensors logs = columnWeights.split_with_sizes({heads.focus.size(2), ridgeScales.size(2)}, 1);
        levels = levels + logs[0];
        ridgeScales = ridgeScales * logs[1].exp();
    }
    if (!design.refined) {
        m_whole = scalesFrom(heads.focus, levels, ridgeScales).split(design.heads, 1);
        return;
    }
    m_focus = heads.focus.split(design.heads, 1);
    m_levels = levels.split(design.heads, 1);
    m_ridgeScales = ridgeScales.split(design.heads, 1);
}

at::Tensor LayerScales::of(int layer, const at::Tensor& refocus) const
{
    return m_whole.empty() ? scalesFrom(m_focus[layer] + refocus, m_levels[layer], m_ridgeScales[layer])
                           : m_whole[layer];
}

} // namespace icd
