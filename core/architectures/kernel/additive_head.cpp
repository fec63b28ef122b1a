#include "core/architectures/kernel/additive_head.h"

#include "core/tensors/interruption.h"

namespace icd {

AdditiveHead::Bins::Bins(const at::Tensor& bins, const at::Tensor& totals)
    : across(bins.mT()), squares(bins * bins), sizes(totals + 6)
{
}

AdditiveHead::AdditiveHead(const Checkpoint& checkpoint, const std::string& prefix, const KernelDesign& design)
    : m_read(checkpoint.tensor(prefix + "additive.weight", {KernelDesign::additiveWidth, design.width})),
      m_refocus(checkpoint.tensor(prefix + "refocus.weight", {design.heads, KernelDesign::additiveWidth}))
{
}

AdditiveHead::Fit AdditiveHead::fit(const at::Tensor& tokens, const Bins& bins, const at::Tensor& trust) const
{
    const std::int64_t tables = trust.size(0);
    const std::int64_t columns = trust.size(2);
    const std::int64_t classes = tokens.size(0) / tables;
    const at::Tensor read = onTokens(m_read, tokens).view({tables, -1, tokens.size(2)});
    const at::Tensor residuals = read - read.mean(2, true);
    const at::Tensor sums = stoppable(residuals.bmm(bins.across));
    const at::Tensor gains = (trust.unsqueeze(3) / bins.sizes.unflatten(2, {columns, -1})).flatten(2);
    const at::Tensor effects = stoppable(sums * gains);

    constexpr std::int64_t width = KernelDesign::additiveWidth;
    const at::Tensor explained =
        (stoppable(sums * sums / bins.sizes)).view({tables, classes, width, columns, -1}).sum({1, 4});
    const at::Tensor variance = (residuals * residuals).view({tables, classes, width, -1}).mean(3, true).sum(1);
    return {effects, stoppable(effects.bmm(bins.across.mT())) - residuals * gains.bmm(bins.squares),
            onTokens(m_refocus, (0.3 * explained / (variance + 1e-4)).log1p())};
}

} // namespace icd
