#include "core/architectures/kernel/scaling.h"

#include "core/tensors/interruption.h"

namespace icd {
namespace {

constexpr double scoreLimit = 5;

/// Each round squashes the tails and standardises again. Two come near to ranks, yet stay smooth, and cannot blow the
/// jitter of a distilled flag up without bound.
constexpr int eveningRounds = 2;

/// [B, F, R]. A context in which nothing varies gets one column of zeros.
at::Tensor cellsOf(const at::Tensor& rows, const ContextLayout& layout)
{
    if (layout.columns.numel() == 0)
        return rows.mT().narrow(1, 0, 1).nan_to_num() * 0;
    return rows.mT().index_select(1, layout.columns);
}

at::Tensor withGapsFilled(const at::Tensor& cells, const at::Tensor& means)
{
    return at::where(cells.isnan(), means, cells);
}

/// A rounded mean of one repeated value would differ from it, and evening would blow that up into a flag for the gaps.
at::Tensor knownMeans(const at::Tensor& cells, const ContextLayout& layout)
{
    return at::where(layout.varying.unsqueeze(1) > 0, cells.nanmean(2, true), std::get<0>(cells.nanmedian(2, true)));
}

at::Tensor sumOfSquares(const at::Tensor& cells)
{
    return (cells * cells).sum(2, true);
}

} // namespace

ColumnScaling::ColumnScaling(const at::Tensor& points, const ContextLayout& layout, bool refined, ScaledCells& scaled)
{
    const at::Tensor cells = cellsOf(points, layout);
    const auto rows = static_cast<double>(cells.size(2));
    const at::Tensor means =
        layout.hasGaps && layout.columns.numel() > 0 ? knownMeans(cells, layout) : cells.mean(2, true);
    const at::Tensor centred = (layout.hasGaps ? withGapsFilled(cells, means) : cells) - means;
    // The reference design assumes units near 1. The refined one only ignores what is below a float's precision.
    const at::Tensor floor = refined ? 1e-10 * means * means + 1e-24 : at::full({}, 1e-4, cells.options());
    m_steps = {means, (floor * (scoreLimit * scoreLimit))
                          .add(sumOfSquares(centred), scoreLimit * scoreLimit / std::max(1.0, rows - 1))
                          .rsqrt()};
    scaled.even = scaled.scores = scoreLimit * (centred * m_steps[1]).tanh();
    for (int round = 0; refined && round < eveningRounds; ++round) {
        const at::Tensor squashed = stoppable(scaled.even.tanh());
        const at::Tensor shifted = squashed - m_steps.emplace_back(squashed.mean(2, true));
        scaled.even = shifted * m_steps.emplace_back((sumOfSquares(shifted) / rows + 1e-3).rsqrt());
    }
}

ScaledCells ColumnScaling::apply(const at::Tensor& rows, const ContextLayout& layout) const
{
    const at::Tensor centred = withGapsFilled(cellsOf(rows, layout), m_steps[0]) - m_steps[0];
    const at::Tensor scores = scoreLimit * (centred * m_steps[1]).tanh();
    at::Tensor even = scores;
    for (std::size_t step = 2; step < m_steps.size(); step += 2)
        even = (even.tanh() - m_steps[step]) * m_steps[step + 1];
    return {scores, even};
}

} // namespace icd
