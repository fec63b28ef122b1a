#pragma once

#include "core/architectures/kernel/design.h"

namespace icd {

/// How the heads of all layers are to measure distance.
struct HeadSettings {
    at::Tensor focus;       ///< [B, L × H, F]: how much each prefers each column, as logits.
    at::Tensor sharpness;   ///< [B, L × H, 1]: the log of the sum of its column weights.
    at::Tensor ridgeScales; ///< [B, L × H, C]
};

/// How far each head stretches each coordinate. Whatever no layer changes is computed for all of them at once.
class LayerScales {
public:
    /// `columnWeights` [L × H, F + C] are logs of further factors, and may be undefined.
    LayerScales(const HeadSettings& heads, const at::Tensor& columnWeights, const KernelDesign& design);

    /// [B, H, F + C]. `refocus` [B, H, F] is added to the focus in a refined design.
    at::Tensor of(int layer, const at::Tensor& refocus) const;

private:
    Tensors m_focus, m_levels, m_ridgeScales; ///< For each layer, in a refined design.
    Tensors m_whole;                          ///< In any other.
};

} // namespace icd
