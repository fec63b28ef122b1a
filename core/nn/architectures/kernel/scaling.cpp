#include "core/nn/architectures/kernel/scaling.h"

#include "core/nn/fused/bridge.h"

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
    return layout.columns.numel() == rows.size(2) ? rows.mT().contiguous() : rows.mT().index_select(1, layout.columns);
}

at::Tensor withMissingFilled(const at::Tensor& cells, const at::Tensor& means)
{
    return at::where(cells.isnan(), means, cells);
}

/// A rounded mean of one repeated value would differ from it, and evening would blow that up into a flag for the gaps.
at::Tensor knownMeans(const at::Tensor& cells, const ContextLayout& layout)
{
    return at::where(layout.varying.unsqueeze(1) > 0, cells.nanmean(2, true), std::get<0>(cells.nanmedian(2, true)));
}

struct Standardising {
    std::int64_t points = 0;
    at::Tensor floor;
    double weight = 1;
    bool isCentred =
        false; ///< Then no mean is taken, since even its rounding would count in a column that hardly varies.
};

/// Gives (cells - means) × gains, the means and the gains. Of the first rows of `cells` [B, F, R], those are the mean
/// and 1 / √(floor + weight × variance). Autograd's own backward pass would take three times as many operators.
Tensors standardised(const at::Tensor& given, const Standardising& how)
{
    const std::int64_t points = how.points;
    const double share = 1 / static_cast<double>(points);
    const at::Tensor cells = given.detach();
    const at::Tensor means = how.isCentred ? at::empty({0}, cells.options()) : firstRows(cells, points).mean(2, true);
    const at::Tensor centred = how.isCentred ? cells : cells - means;
    const at::Tensor gains = how.floor.add(firstRows(centred, points).square().mean(2, true), how.weight).rsqrt();
    const at::Tensor scaled = centred * gains;
    return fused::withBackward(Tensors{scaled, means, gains}, {given}, [=](const Tensors& gradients) {
        const at::Tensor ofScaled = gradients[0].defined() ? gradients[0] : at::zeros_like(scaled);
        const at::Tensor along = (ofScaled * scaled).sum(2, true);
        const at::Tensor ofCells = ofScaled * gains;
        if (!how.isCentred) {
            const at::Tensor total = ofCells.sum(2, true);
            firstRows(ofCells, points).sub_(gradients[1].defined() ? total - gradients[1] : total, share);
        }
        firstRows(ofCells, points)
            .addcmul_(firstRows(scaled, points),
                      (gradients[2].defined() ? along.addcmul(gradients[2], gains) : along) * gains,
                      -how.weight * share);
        return Tensors{ofCells};
    });
}

} // namespace

ColumnScaling::ColumnScaling(const at::Tensor& rows, const ContextLayout& layout, ScaledCells& scaled)
{
    constexpr double squaredLimit = scoreLimit * scoreLimit;
    const std::int64_t points = layout.labels.size(1);
    const at::Tensor cells = cellsOf(rows, layout);
    const at::Tensor own = firstRows(cells, points);
    const at::Tensor means =
        layout.hasMissing && layout.columns.numel() > 0 ? knownMeans(own, layout) : own.mean(2, true);
    const at::Tensor centred = (cells - means).masked_fill_(cells.isnan(), 0);
    // A column may have any units, so this only ignores what is below a float's precision.
    const at::Tensor floor = at::full({}, squaredLimit * 1e-24, cells.options());
    const Tensors standard =
        standardised(centred, {points, floor.addcmul(means.detach(), means.detach(), squaredLimit * 1e-10),
                               squaredLimit * static_cast<double>(points) /
                                   static_cast<double>(std::max<std::int64_t>(1, points - 1)),
                               true});
    m_steps = {means, standard[2]};
    scaled.even = scaled.scores = scoreLimit * standard[0].tanh();
    const at::Tensor evenFloor = at::full({}, 1e-3, cells.options());
    for (int round = 0; round < eveningRounds; ++round) {
        const Tensors even = standardised(stoppable(scaled.even.tanh()), {points, evenFloor});
        scaled.even = even[0];
        m_steps.insert(m_steps.end(), {even[1], even[2]});
    }
}

ScaledCells ColumnScaling::apply(const at::Tensor& rows, const ContextLayout& layout) const
{
    const at::Tensor centred = withMissingFilled(cellsOf(rows, layout), m_steps[0]) - m_steps[0];
    const at::Tensor scores = scoreLimit * (centred * m_steps[1]).tanh();
    at::Tensor even = scores;
    for (std::size_t step = 2; step < m_steps.size(); step += 2)
        even = (even.tanh() - m_steps[step]) * m_steps[step + 1];
    return {scores, even};
}

} // namespace icd
