#pragma once

#include "core/nn/architectures/kernel/design.h"

namespace icd {

/// How the heads of all layers are to measure distance.
struct HeadSettings {
    at::Tensor focus;       ///< [B, L × H, F]: how much each prefers each column, as logits.
    at::Tensor sharpness;   ///< [B, L × H, 1]: the log of the sum of its column weights.
    at::Tensor ridgeScales; ///< [B, L × H, C]
};

/// How far each head stretches each coordinate.
class LayerScales {
public:
    /// `columnWeights` [L × H, F + C] are logs of further factors, and may be undefined.
    LayerScales(const HeadSettings& heads, const at::Tensor& columnWeights, const KernelDesign& design);

    /// [B, H, F + C]. `refocus` [B, H, F] is added to the focus.
    at::Tensor of(int layer, const at::Tensor& refocus) const;

private:
    Tensors m_focus, m_levels, m_ridgeScales; ///< For each layer.
};

} // namespace icd
