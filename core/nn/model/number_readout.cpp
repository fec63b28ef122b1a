#include "core/nn/model/number_readout.h"

#include "core/base/context_parameters.h"
#include "core/nn/tensors/tensors.h"

namespace icd {
namespace {

/// The rows of a readout. The factors on them below are part of an export's format.
enum ReadoutRow : std::uint8_t { LogitGains, LogitOffsets, KnotMoves, OwnSpreads, Doubts };

constexpr double knotRankShare = 0.7; // The rest follows the values, so that a long tail gets a knot of its own.

} // namespace

std::vector<float> knotsAmong(std::vector<float> values, int count)
{
    std::ranges::sort(values);
    values.erase(std::ranges::unique(values).begin(), values.end());
    if (values.back() - values.front() < 1e-3F * std::max(1.0F, std::abs(values.back())))
        values = {values.front() - 1e-3F * std::max(1.0F, std::abs(values.front())),
                  values.back() + 1e-3F * std::max(1.0F, std::abs(values.back()))};
    ColumnCurve valueAt{values, values};
    for (std::size_t rank = 0; rank < values.size(); ++rank)
        valueAt.from[rank] = static_cast<float>(
            std::lerp((values[rank] - values[0]) / (values.back() - values[0]),
                      static_cast<double>(rank) / static_cast<double>(values.size() - 1), knotRankShare));
    std::vector<float> knots{values.front()};
    for (int knot = 1; knot + 1 < count; ++knot) {
        if (const float value = valueAt(static_cast<float>(knot) / static_cast<float>(count - 1));
            value > knots.back() && value < values.back())
            knots.push_back(value);
    }
    knots.push_back(values.back());
    return knots;
}

at::Tensor knotShares(const at::Tensor& places, int knots)
{
    // As differences of ramps, which unlike tents have a slope for a point that is exactly on a knot.
    const at::Tensor ramps = (places.unsqueeze(1) - at::arange(knots - 1, places.options()).unsqueeze(1)).clamp(0, 1);
    return at::pad(ramps, {0, 0, 1, 0}, "constant", 1) - at::pad(ramps, {0, 0, 0, 1});
}

at::Tensor numbersFrom(const at::Tensor& logits, const at::Tensor& knots, const at::Tensor& readout)
{
    const Tensors rows =
        (readout.defined() ? readout : at::zeros({ContextParameters::readoutRows, knots.size(0)}, knots.options()))
            .unbind();
    const at::Tensor steps = knots.diff();
    const at::Tensor gaps = (at::pad(steps, {1, 0}) + at::pad(steps, {0, 1})) / 2;
    const at::Tensor shares = (logits * (0.1 * rows[LogitGains]).exp() + 0.2 * rows[LogitOffsets]).softmax(1);
    const at::Tensor values = knots + 0.1 * gaps * rows[KnotMoves];
    const at::Tensor mean = (shares * values).sum(1, true);
    // The law of total variance, with each knot's two terms weighed as they have learnt to be.
    const at::Tensor variances =
        (values - mean).square() * (rows[Doubts] - 1).exp() + gaps.square() * (rows[OwnSpreads] - 4).exp();
    return at::cat({mean, ((shares * variances).sum(1, true) + 1e-8).sqrt()}, 1);
}

} // namespace icd
