#include "core/nn/architectures/kernel/additive_head.h"

#include "core/nn/fused/bridge.h"

#include <ATen/core/grad_mode.h>

namespace icd {
namespace {

/// The part of the head that has no weights. Its backward pass is written out, which halves its operators.
class AdditiveRound {
public:
    /// `read` is [B × C, A, n].
    AdditiveRound(const at::Tensor& read, const AdditiveHead::Bins& bins, int layer)
        : m_bins(bins.all), m_significance(bins.significance), m_gains(bins.gains[layer]),
          m_ownShares(bins.ownShares[layer]), m_points(read.size(2)), m_columns(bins.columns)
    {
        const at::NoGradGuard byHand;
        m_residuals = (read - read.mean(2, true)).reshape({m_bins.size(0), -1, m_points});
        m_sums = stoppable(m_residuals.bmm(firstRows(m_bins, m_points).mT()));
        m_effects = m_sums * m_gains;
        m_added = stoppable(m_effects.bmm(m_bins));
        firstRows(m_added, m_points).addcmul_(m_residuals, m_ownShares);
        m_spread = byClass(m_residuals * m_residuals).sum({1, 3}).unsqueeze(2) + 1e-4 * static_cast<double>(m_points);
        m_explained = byColumn(m_sums * m_sums * m_significance).sum({1, 4}) / m_spread;
    }

    /// The effects, what is added to the rows, and how much of the residuals each column explains, [B, A, F].
    Tensors results() const { return {m_effects, m_added, m_explained}; }

    /// For what was read, the bins, the significance, the gains and the own shares.
    Tensors backward(const Tensors& gradients) const
    {
        const at::Tensor ofAdded = gradients[1].defined() ? gradients[1] : at::zeros_like(m_added);
        const at::Tensor ofOwn = firstRows(ofAdded, m_points);
        const at::Tensor ofEffects =
            stoppable(gradients[0].defined() ? gradients[0].baddbmm(ofAdded, m_bins.mT()) : ofAdded.bmm(m_bins.mT()));
        const at::Tensor ofExplained = gradients[2].defined() ? gradients[2] / m_spread : at::zeros_like(m_explained);
        const at::Tensor weighted = (byColumn(m_sums) * ofExplained.unsqueeze(1).unsqueeze(4)).view(m_sums.sizes());
        const at::Tensor ofSums = (ofEffects * m_gains).addcmul_(weighted, m_significance, 2);

        const at::Tensor ofBins = stoppable(m_effects.mT().bmm(ofAdded));
        firstRows(ofBins, m_points).baddbmm_(ofSums.mT(), m_residuals);
        const at::Tensor ofResiduals = stoppable(ofSums.bmm(firstRows(m_bins, m_points))).addcmul_(ofOwn, m_ownShares);
        byClass(ofResiduals).addcmul_(byClass(m_residuals), (ofExplained * m_explained).sum(2, true).unsqueeze(1), -2);
        return {(ofResiduals - ofResiduals.mean(2, true)).view({-1, KernelDesign::additiveWidth, m_points}), ofBins,
                (weighted * m_sums).sum(1, true), (ofEffects * m_sums).sum(1, true),
                (ofOwn * m_residuals).sum(1, true)};
    }

private:
    /// [B, C, A, ...]
    static at::Tensor byClass(const at::Tensor& values)
    {
        return values.unflatten(1, {-1, KernelDesign::additiveWidth});
    }
    /// [B, C, A, F, bins]
    at::Tensor byColumn(const at::Tensor& values) const { return byClass(values).unflatten(3, {m_columns, -1}); }

    at::Tensor m_bins, m_significance, m_gains, m_ownShares;
    std::int64_t m_points, m_columns;
    at::Tensor m_residuals, m_sums, m_effects, m_added, m_spread, m_explained;
};

} // namespace

AdditiveHead::Bins::Bins(const at::Tensor& cells, std::int64_t points, const at::Tensor& totals,
                         const at::Tensor& trust)
    : all(cells), columns(trust.size(2))
{
    const at::Tensor shrinkage = (totals + 6).reciprocal(); // A few more rows pull a sparse bin's mean towards 0.
    significance = 0.3 * static_cast<double>(points) * shrinkage;
    const at::Tensor allGains = (trust.unsqueeze(3) * shrinkage.unflatten(2, {columns, -1})).flatten(2);
    gains = allGains.split(1, 1);
    ownShares = allGains.neg().bmm(firstRows(cells, points).square()).split(1, 1);
}

AdditiveHead::AdditiveHead(const Checkpoint& checkpoint, const std::string& prefix, const KernelDesign& design)
    : m_refocus(checkpoint.tensor(prefix + "refocus.weight", {design.heads, KernelDesign::additiveWidth}))
{
}

AdditiveHead::Fit AdditiveHead::fit(const at::Tensor& read, const Bins& bins, int layer) const
{
    const auto boosting = std::make_shared<const AdditiveRound>(read, bins, layer);
    const Tensors results = fused::withBackward(
        boosting->results(), {read, bins.all, bins.significance, bins.gains[layer], bins.ownShares[layer]},
        [boosting](const Tensors& gradients) { return boosting->backward(gradients); });
    return {results[0], results[1], onTokens(m_refocus, results[2].log1p())};
}

} // namespace icd
