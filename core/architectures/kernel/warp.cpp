#include "core/architectures/kernel/warp.h"

#include "core/tensors/interruption.h"

namespace icd {

ColumnWarp::ColumnWarp(const Checkpoint& checkpoint, const KernelDesign& design)
    : m_bins(design.bins), m_gap(Mlp::from(checkpoint, "gap", KernelDesign::gapFacts, KernelDesign::gapWidth, 1)),
      m_column(Linear::from(checkpoint, "gap_column", KernelDesign::gapWidth, design.width))
{
}

at::Tensor ColumnWarp::levels(const BinCounts& counts, const at::Tensor& columnTokens) const
{
    // One token for each gap between two bins, which decides how long a step it is. Facts are [B, F, gaps].
    const std::int64_t gaps = m_bins - 1;
    const auto rows = static_cast<double>(counts.rows);
    const at::Tensor sizes = counts.totals.view({counts.totals.size(0), -1, m_bins});
    const at::Tensor before = sizes.narrow(2, 0, gaps);
    const at::Tensor after = sizes.narrow(2, 1, gaps);
    const at::Tensor rootRatios = stoppable((0.5 * counts.evidence).exp()).unflatten(2, {-1, m_bins});
    const at::Tensor change = (rootRatios.diff(1, 3).square() * counts.prior.unsqueeze(3)).sum(1); // Hellinger's.
    const at::Tensor support = (before + 0.5) * (after + 0.5) / (before + after + 1);
    const at::Tensor below = before.cumsum(2) / rows;
    const double perClass = 30.0 / std::max<std::int64_t>(1, counts.prior.size(1) - 1);
    const at::Tensor facts =
        at::stack({4 * (change + 1e-5).sqrt(), (change * support * perClass).log1p(),
                   (before + after) * (0.5 * m_bins / rows), support * (2 * m_bins / rows), 6 * below * (1 - below)},
                  3);

    const at::Tensor ofColumn = m_column(columnTokens).view({sizes.size(0), sizes.size(1), 1, -1});
    const at::Tensor steps = at::softplus(3 * m_gap.down(at::gelu(m_gap.up(facts) + ofColumn))) * (2.5 / gaps);
    const at::Tensor levels = at::pad(steps.cumsum(2), {0, 0, 1, 0});
    return levels - (levels * sizes.unsqueeze(3)).sum(2, true) / rows;
}

} // namespace icd
