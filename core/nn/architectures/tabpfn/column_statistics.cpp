#include "core/nn/architectures/tabpfn/column_statistics.h"

namespace icd {

Cells selectCells(const at::Tensor& rows, const at::Tensor& columns)
{
    const at::Tensor selected = rows.index_select(-1, columns);
    const at::Tensor missing = selected.isnan();
    return {selected.masked_fill(missing, 0), missing.logical_not().to(rows.scalar_type())};
}

Moments momentsOf(const Cells& cells)
{
    const at::Tensor count = cells.known.sum(1, true);
    const at::Tensor mean = (cells.values * cells.known).sum(1, true) / count.clamp_min(1);
    const at::Tensor variance = ((cells.values - mean) * cells.known).square().sum(1, true) / (count - 1).clamp_min(1);
    // The root's slope at 0 is infinite, so a zero variance has to be replaced before it, not only after.
    const at::Tensor flat = variance == 0;
    return {mean, variance.masked_fill(flat, 1).sqrt().masked_fill(flat, 0)};
}

ClipBounds clipBoundsOf(const Cells& cells, double width)
{
    const at::Tensor values = cells.values.detach();
    const Moments all = momentsOf({values, cells.known});
    const at::Tensor inside = (values - all.mean).abs() <= width * all.deviation;
    const Moments typical = momentsOf({cells.values, cells.known * inside});
    return {typical.mean - width * typical.deviation, typical.mean + width * typical.deviation};
}

at::Tensor softClip(const at::Tensor& values, const ClipBounds& bounds)
{
    const at::Tensor raised = at::maximum(values, bounds.low - values.abs().log1p());
    return at::minimum(raised, bounds.high + raised.abs().log1p());
}

} // namespace icd
