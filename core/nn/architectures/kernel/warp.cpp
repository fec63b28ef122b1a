#include "core/nn/architectures/kernel/warp.h"

#include "core/nn/tensors/interruption.h"

namespace icd {

ColumnWarp::ColumnWarp(const Checkpoint& checkpoint, const KernelDesign& design)
    : m_bins(design.bins), m_gap(Mlp::from(checkpoint, "gap", KernelDesign::gapFacts, KernelDesign::gapWidth, 1)),
      m_column(Linear::from(checkpoint, "gap_column", KernelDesign::gapWidth, design.width))
{
    const std::int64_t gaps = m_bins - 1;
    const at::TensorOptions options = m_column.weight.options();
    const at::Tensor each = at::eye(m_bins, options);
    const at::Tensor before = each.narrow(1, 0, gaps);
    const at::Tensor after = each.narrow(1, 1, gaps);
    const at::Tensor below = at::ones({m_bins, gaps}, options).triu();
    m_differences = after - before;
    m_around = at::cat({before, after, before + after, before + after, below, 1 - below}, 1);
    m_imagined = upload(at::tensor({0.5, 0.5, 1.0, 0.0, 0.0, 0.0}).repeat_interleave(gaps), options);
    m_climb = (1 - below).t() * (2.5 / static_cast<double>(gaps));
    m_gap.down = {3 * m_gap.down.weight, 3 * m_gap.down.bias};
}

at::Tensor ColumnWarp::factWeights(std::int64_t rows) const
{
    const auto count = static_cast<double>(rows);
    const double perBin = static_cast<double>(m_bins) / count;
    return m_gap.up.weight *
           upload(at::tensor({4.0, 1.0, 0.5 * perBin, 2 * perBin, 6 / count / count}), m_climb.options());
}

at::Tensor ColumnWarp::levels(const BinCounts& counts, const at::Tensor& columnTokens, const at::Tensor& weights) const
{
    // One token for each gap between two bins, which decides how long a step it is. Facts are [B × F, gaps].
    enum Sum : std::uint8_t { Before, After, BothSides, RealRows, Below, Above };
    const std::int64_t tables = counts.totals.size(0);
    const at::Tensor sizes = counts.totals.view({-1, m_bins});
    const Tensors sums =
        (biasCostsPrecision(sizes) ? sizes.mm(m_around) + m_imagined : at::addmm(m_imagined, sizes, m_around))
            .split(m_bins - 1, 1);
    const at::Tensor rootRatios = stoppable((0.5 * counts.evidence).exp());
    const at::Tensor steps = rootRatios.view({-1, m_bins}).mm(m_differences).view({tables, rootRatios.size(1), -1});
    const at::Tensor change = counts.prior.mT().bmm(steps * steps).view({-1, m_bins - 1}); // Hellinger's.
    const at::Tensor support = sums[Before] * sums[After] / sums[BothSides];
    const double perClass = 30.0 / static_cast<double>(std::max<std::int64_t>(1, counts.prior.size(1) - 1));
    const at::Tensor facts = at::stack({(change + 1e-5).sqrt(), (change * support * perClass).log1p(), sums[RealRows],
                                        support, sums[Below] * sums[Above]},
                                       2);

    const at::Tensor hidden = Linear{weights, m_gap.up.bias}(facts) + m_column(columnTokens).unsqueeze(1);
    const at::Tensor levels = at::softplus(m_gap.down(at::gelu(hidden))).squeeze(2).mm(m_climb);
    // Only differences between rows are read, so the middle is taken off for rounding's sake, and has no gradient.
    const at::Tensor weighted = (levels.detach() * sizes.detach()).sum(1, true);
    return levels.sub(weighted, 1.0 / static_cast<double>(counts.rows)).view({tables, -1, m_bins, 1});
}

} // namespace icd
