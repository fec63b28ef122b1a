#include "core/nn/fused/plain_attention.h"

#include "core/nn/fused/bridge.h"

#include <ATen/core/grad_mode.h>

// With keys (k, |k|², -½) and rows (q, -½, |q|²), one product gives the scores -|q - k|² / 2. The values get a -½ too,
// so that the product which averages them also sums the weights. G = B × H below.

namespace icd {
namespace {

/// More weights than this are computed for some rows at a time, and again for the backward pass.
constexpr std::int64_t mostKeptWeights = 1 << 24;

class PlainAttention {
public:
    PlainAttention(const at::Tensor& positions, const DistanceContext& context, bool skipSelf)
        : m_positions(positions), m_context(context), m_skipSelf(skipSelf), m_coordinates(positions.size(1)),
          m_rowCount(positions.size(2)), m_keyCount(context.values.size(2)),
          m_groups(positions.size(0) * context.sinks.size(1))
    {
        const at::NoGradGuard byHand;
        const at::Tensor minusHalf = at::full({1}, -0.5, positions.options());
        const auto halves = [&](std::int64_t count) { return minusHalf.expand({m_groups, 1, count}); };
        const auto [rows, rowNorms] = scaled(positions);
        const auto [keys, keyNorms] = skipSelf ? std::pair(ofKeys(rows), ofKeys(rowNorms)) : scaled(context.positions);
        m_rows = at::cat({rows, halves(m_rowCount), rowNorms}, 1);
        m_keys = at::cat({keys, keyNorms, halves(m_keyCount)}, 1);
        m_values = at::cat({byHead(context.values).reshape({m_groups, -1, m_keyCount}), halves(m_keyCount)}, 1);

        Tensors parts;
        forEachRun([&](std::int64_t /*first*/, const at::Tensor& weights) {
            parts.push_back(m_values.bmm(weights));
            m_weights = weights.size(2) == m_rowCount ? weights : at::Tensor();
        });
        const at::Tensor sums = joined(parts);
        m_sinkWeights = context.sinks.exp().view({m_groups, 1, 1});
        m_totals = m_sinkWeights.sub(sums.narrow(1, sums.size(1) - 1, 1), 2);
        m_means = sums.narrow(1, 0, sums.size(1) - 1) / m_totals;
    }

    at::Tensor output() const { return byClass(m_means); }

    /// For the positions, and then for each member of the context.
    Tensors backward(const at::Tensor& gradient) const
    {
        // What reaches each row, over its total; and then twice that times its result, which the values' -½ takes off.
        const at::Tensor againstUsual = at::empty({m_groups, m_values.size(1), m_rowCount}, gradient.options());
        const at::Tensor incoming = againstUsual.narrow(1, 0, m_means.size(1));
        at::Tensor usual = againstUsual.narrow(1, m_means.size(1), 1);
        const at::Tensor arriving = byHead(gradient);
        at::Tensor spread = incoming.view(arriving.sizes());
        at::div_out(spread, arriving, m_totals.view({arriving.size(0), -1, 1, 1, m_rowCount}));
        at::sum_out(usual, incoming * m_means, 1, true);
        usual.mul_(2);
        Tensors rowParts;
        at::Tensor keySums;
        at::Tensor ofValues;
        const auto addProduct = [](at::Tensor& sum, const at::Tensor& left, const at::Tensor& right) {
            sum = sum.defined() ? sum.baddbmm_(left, right) : left.bmm(right);
        };
        forEachRun([&](std::int64_t first, const at::Tensor& weights) {
            const auto own = [&](const at::Tensor& all) { return all.narrow(2, first, weights.size(2)); };
            const at::Tensor ofScores = m_values.mT().bmm(own(againstUsual)).mul_(weights);
            rowParts.push_back(m_keys.bmm(ofScores));
            addProduct(keySums, own(m_rows), ofScores.mT());
            addProduct(ofValues, own(incoming), weights.mT());
        });
        // Σ pull × (other - own), where the sum of the pulls came with the other side's -½.
        const auto towardsOthers = [&](const at::Tensor& sums, const at::Tensor& own, std::int64_t placeOfHalf) {
            return sums.narrow(1, 0, m_coordinates)
                .addcmul(own.narrow(1, 0, m_coordinates), sums.narrow(1, placeOfHalf, 1), 2);
        };
        const at::Tensor ofRows = towardsOthers(joined(rowParts), m_rows, m_coordinates + 1);
        const at::Tensor ofOwnKeys = towardsOthers(keySums, m_keys, m_coordinates);
        const at::Tensor ofSinks = (usual.sum(2, true) * m_sinkWeights).mul_(-0.5).view(m_context.sinks.sizes());
        if (m_skipSelf) {
            ofKeys(ofRows).add_(ofOwnKeys);
            const auto [ofPositions, ofScales] = throughScales(ofRows, m_positions);
            return {ofPositions, {}, byClass(ofValues), ofScales, ofSinks};
        }
        const auto [ofPositions, byRows] = throughScales(ofRows, m_positions);
        const auto [ofContext, byKeys] = throughScales(ofOwnKeys, m_context.positions);
        return {ofPositions, ofContext, byClass(ofValues), byRows + byKeys, ofSinks};
    }

private:
    using TwoTensors = std::pair<at::Tensor, at::Tensor>;

    static at::Tensor joined(const Tensors& runs) { return runs.size() == 1 ? runs[0] : at::cat(runs, 2); }
    at::Tensor ofKeys(const at::Tensor& ofRows) const { return ofRows.narrow(2, 0, m_keyCount); }

    /// [G, K, rows], and their squared lengths, [G, 1, rows].
    TwoTensors scaled(const at::Tensor& positions) const
    {
        const at::Tensor places = (positions.unsqueeze(1) * m_context.scales.unsqueeze(3)).flatten(0, 1);
        return {places, (places * places).sum(1, true)};
    }

    /// From the gradient of `scaled` to those of the positions and of the scales.
    TwoTensors throughScales(const at::Tensor& gradient, const at::Tensor& positions) const
    {
        const at::Tensor byTable = gradient.unflatten(0, {positions.size(0), -1});
        return {at::linalg_vecdot(byTable, m_context.scales.unsqueeze(3), 1),
                at::linalg_vecdot(byTable, positions.unsqueeze(1), 3)};
    }

    /// [B × C, H × V, rows] as [B, H, C, V, rows].
    at::Tensor byHead(const at::Tensor& tokens) const
    {
        return tokens.unflatten(1, {m_context.sinks.size(1), -1})
            .unflatten(0, {m_positions.size(0), -1})
            .transpose(1, 2);
    }

    /// [G, C × V, rows] as [B × C, H × V, rows].
    at::Tensor byClass(const at::Tensor& grouped) const
    {
        const at::IntArrayRef values = m_context.values.sizes();
        const std::int64_t tables = m_positions.size(0);
        return grouped.unflatten(1, {values[0] / tables, -1})
            .unflatten(0, {tables, -1})
            .transpose(1, 2)
            .reshape({values[0], values[1], -1});
    }

    /// Calls `use(first row, weights [G, n, rows])` for each run of rows.
    template <typename Use>
    void forEachRun(const Use& use) const
    {
        if (m_weights.defined()) {
            use(0, m_weights);
            return;
        }
        const std::int64_t length = std::max<std::int64_t>(64, mostKeptWeights / m_groups / m_keyCount);
        for (std::int64_t first = 0; first < m_rowCount; first += length) {
            Interruption::check();
            const at::Tensor weights =
                m_keys.mT().bmm(m_rowCount <= length ? m_rows : m_rows.slice(2, first, first + length)).exp_();
            if (m_skipSelf && first < m_keyCount)
                weights.diagonal(-first, 1, 2).zero_();
            use(first, weights);
        }
    }

    at::Tensor m_positions;
    DistanceContext m_context;
    bool m_skipSelf;
    std::int64_t m_coordinates, m_rowCount, m_keyCount, m_groups;
    at::Tensor m_rows, m_keys; ///< [G, K + 2, R or n]
    at::Tensor m_values;       ///< [G, C × V + 1, n]
    at::Tensor m_weights;      ///< [G, n, R], if they are few enough to keep.
    at::Tensor m_sinkWeights, m_totals;
    at::Tensor m_means; ///< [G, C × V, R]
};

} // namespace

at::Tensor attendPlainly(const at::Tensor& positions, const DistanceContext& context, bool skipSelf)
{
    const auto attention = std::make_shared<const PlainAttention>(positions, context, skipSelf);
    return fused::withBackward(attention->output(),
                               {positions, context.positions, context.values, context.scales, context.sinks},
                               [attention](const at::Tensor& gradient) { return attention->backward(gradient); });
}

} // namespace icd
