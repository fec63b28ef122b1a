#include "core/nn/pretrain/weight_optimiser.h"

#include "core/nn/architectures/tabpfn/mini.h"

#include <ATen/core/grad_mode.h>

namespace icd {
namespace {

constexpr double adamRate = 3e-3;

constexpr double muonMomentum = 0.95;
constexpr double muonDecay = 0.05;

/// Muon's Newton-Schulz iteration, which brings every singular value near 1.
at::Tensor orthogonalised(const at::Tensor& gradient)
{
    const bool tall = gradient.size(0) > gradient.size(1);
    at::Tensor wide = (tall ? gradient.t() : gradient) / (gradient.norm() + 1e-7);
    for (int iteration = 0; iteration < 5; ++iteration) {
        const at::Tensor gram = wide.mm(wide.t());
        wide = at::addmm(wide, at::addmm(gram, gram, gram, -4.775, 2.0315), wide, 3.4445);
    }
    return tall ? wide.t() : wide;
}

} // namespace

WeightOptimiser::WeightOptimiser(const std::string& name, at::Tensor weights, double muonRate)
    : m_weights(std::move(weights)), m_muonRate(muonRate), m_scale(name == "encoder.weight" ? miniEncoderScale : 1),
      m_usesMuon(m_weights.dim() == 2 && std::min(m_weights.size(0), m_weights.size(1)) >= 12 &&
                 !name.starts_with("encoder")),
      m_velocity(at::zeros_like(m_weights)), m_adam(Adam::startFor(m_weights))
{
}

void WeightOptimiser::update(const at::Tensor& gradient, double schedule)
{
    const at::NoGradGuard noGradients;
    if (!m_usesMuon) {
        m_adam = m_adam.after(gradient);
        m_weights.sub_(m_adam.direction(), schedule * adamRate * m_scale);
        return;
    }
    m_velocity.mul_(muonMomentum).add_(gradient);
    // This gain gives the update about the size per weight that Adam's has.
    const double gain = 0.2 * std::sqrt(std::max(m_weights.size(0), m_weights.size(1)));
    m_weights.mul_(1 - schedule * m_muonRate * muonDecay);
    m_weights.sub_(orthogonalised(gradient + muonMomentum * m_velocity), schedule * m_muonRate * gain);
}

} // namespace icd
