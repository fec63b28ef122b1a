#include "core/nn/fused/distance_attention.h"

#include "core/nn/fused/bridge.h"
#include "core/nn/fused/plain_attention.h"
#include "core/nn/fused/tensor_tiles.h"

#include <ATen/Parallel.h>
#include <numbers>
#include <numeric>

// -|q - k|² / 2 = q · k - |k|² / 2 - |q|² / 2, so that one matrix product gives the scores.

namespace icd {
namespace fused {
namespace {

constexpr int keysPerBlock = 48;
constexpr std::int64_t mostStoredWeights = 9'000'000; // Enough for 1,000 points and as many queries: 36 MB in a layer.
constexpr float toBaseTwo = std::numbers::log2e_v<float>;

/// Goes through the weights a block at a time. If they are too many to keep, the backward pass computes them again.
class DistanceAttention {
public:
    DistanceAttention(const at::Tensor& positions, const DistanceContext& context, bool skipSelf, bool hasBackward)
        : m_positions(positions.contiguous()), m_context{context.positions.contiguous(), context.values.contiguous(),
                                                         context.scales.contiguous(), context.sinks.contiguous()},
          m_skipSelf(skipSelf), m_tables(positions.size(0)), m_coordinates(positions.size(1)),
          m_rows(positions.size(2)), m_keys(context.values.size(2)), m_heads(context.sinks.size(1)),
          m_classes(context.values.size(0) / m_tables), m_valueWidth(context.values.size(1) / m_heads),
          m_shares(std::min(countTiles(m_rows),
                            at::get_num_threads() / std::gcd(at::get_num_threads(), m_tables * m_heads))),
          m_output(at::empty({m_tables * m_classes, m_heads * m_valueWidth, m_rows}, at::kFloat)),
          m_totals(m_tables * m_heads, m_rows), m_jobs(jobs())
    {
        const bool keepsWeights =
            hasBackward && std::int64_t{m_tables} * m_heads * m_rows * m_keys <= mostStoredWeights;
        inParallel(jobs(), [&](int job) {
            Head& head = m_jobs[job] = headFor(job);
            for (int tile = head.tiles.begin; tile < head.tiles.end; ++tile) {
                Interruption::check();
                Tile weights(keepsWeights ? m_keys : keysPerBlock, spanOfTile(tile, m_rows).count);
                attend(head, spanOfTile(tile, m_rows), weights);
                if (keepsWeights)
                    head.weights.push_back(std::move(weights));
            }
        });
    }

    const at::Tensor& output() const { return m_output; }

    /// For the positions, and then for each member of the context.
    Tensors backward(const at::Tensor& gradient) const
    {
        std::vector<HeadGradient> parts(jobs());
        inParallel(jobs(), [&](int job) { parts[job] = backwardOf(m_jobs[job], gradient); });

        Tensors sums;
        for (const at::Tensor& input :
             {m_positions, m_context.positions, m_context.values, m_context.scales, m_context.sinks})
            sums.push_back(at::zeros(input.sizes(), at::kFloat));
        for (int job = 0; job < jobs(); ++job) {
            const HeadGradient& part = parts[job];
            const int table = job / m_shares / m_heads;
            const int head = job / m_shares % m_heads;
            const auto throughScale = [&](const Matrix& scaled, const at::Tensor& input, int first,
                                          const at::Tensor& sum) {
                planeOf(sum, table).middleCols(first, scaled.cols()) += scaleOf(table, head).asDiagonal() * scaled;
                planeOf(sums[3], table).row(head) +=
                    scaled.cwiseProduct(planeOf(input, table).middleCols(first, scaled.cols())).rowwise().sum();
            };
            throughScale(part.rows, m_positions, part.firstRow, sums[0]);
            throughScale(part.keys, m_context.positions, 0, sums[1]);
            for (int label = 0; label < m_classes; ++label)
                valuesOf(sums[2], table, head, label) += part.values.middleRows(label * m_valueWidth, m_valueWidth);
            planeOf(sums[4])(table, head) += part.sink;
        }
        return sums;
    }

private:
    /// One job: a run of tiles, for one head of one table.
    struct Head {
        int table = 0;
        int index = 0;
        Share tiles{0, 1, 0};
        float sink = 0;
        Matrix keys = {};               ///< [n, K]: scaled positions.
        Matrix scorers = {};            ///< [n, K + 1]: those, and then -|k|² / 2, all for scores to the base 2.
        Matrix values = {};             ///< [n, C × V]
        std::vector<Tile> weights = {}; ///< [n, span] for each tile, if they are kept.
    };

    /// With respect to scaled positions.
    struct HeadGradient {
        int firstRow = 0;
        Matrix rows;   ///< [K, the job's rows]
        Matrix keys;   ///< [K, n]
        Matrix values; ///< [C × V, n]
        float sink = 0;
    };

    int jobs() const { return m_tables * m_heads * m_shares; }

    Eigen::VectorXf scaleOf(int table, int head) const { return planeOf(m_context.scales, table).row(head); }

    Eigen::Map<Matrix> valuesOf(const at::Tensor& tensor, int table, int head, int label) const
    {
        return {&planeOf(tensor, table * m_classes + label)(head * m_valueWidth, 0), m_valueWidth, tensor.size(2)};
    }

    /// Some rows of a tensor [B × C, H × V, rows], as [C × V, span].
    Tile gather(const at::Tensor& tensor, const Head& head, RowSpan span) const
    {
        Tile tile = Tile::zeros(m_classes * m_valueWidth, span.count);
        for (int row = 0; row < tile.rows(); ++row)
            std::copy_n(&valuesOf(tensor, head.table, head.index, row / m_valueWidth)(row % m_valueWidth, span.first),
                        span.count, tile.slice(row, 1).data);
        return tile;
    }

    Head headFor(int job) const
    {
        const int table = job / m_shares / m_heads;
        const int index = job / m_shares % m_heads;
        Head head{table, index, Share(countTiles(m_rows), m_shares, job % m_shares)};
        head.sink = planeOf(m_context.sinks)(table, index);
        Matrix keys(m_coordinates + 1, m_keys);
        keys.topRows(m_coordinates) = scaleOf(table, index).asDiagonal() * planeOf(m_context.positions, table);
        keys.row(m_coordinates) = halfNorms(keys.topRows(m_coordinates));
        const Tile values = gather(m_context.values, head, {0, m_keys});
        head.scorers = keys.transpose();
        head.keys = head.scorers.leftCols(m_coordinates);
        head.scorers *= toBaseTwo;
        head.values = values.matrix(m_keys).transpose();
        return head;
    }

    /// -|x|² / 2 for each column x.
    static Eigen::RowVectorXf halfNorms(const Eigen::Ref<const Matrix>& points)
    {
        Eigen::RowVectorXf sums = Eigen::RowVectorXf::Zero(points.cols());
        for (const auto& coordinate : points.rowwise())
            sums -= 0.5F * coordinate.cwiseAbs2();
        return sums;
    }

    static Factor from(int key, const Matrix& ofKeys) { return {&ofKeys(key, 0), ofKeys.cols(), 1}; }

    /// [K + 1, span]: scaled positions, and then 1.
    Tile queriesOf(const Head& head, RowSpan span) const
    {
        Tile queries = Tile::zeros(m_coordinates + 1, span.count);
        queries.matrix(span.count).topRows(m_coordinates) =
            scaleOf(head.table, head.index).asDiagonal() *
            planeOf(m_positions, head.table).middleCols(span.first, span.count);
        queries.cells().row(m_coordinates).setOnes();
        return queries;
    }

    /// Calls `use(first key, weights)` for each block of keys, with weights = exp(-|q - k|² / 2). Returns their sums.
    /// They are left in `scores`, which has a row for each key of a block, or of all of them.
    template <typename Use>
    Tile forEachBlock(const Head& head, RowSpan span, const Tile& queries, const Tile& scores, const Use& use) const
    {
        const Tile offsets = Tile::copyOf(toBaseTwo * halfNorms(queries.matrix(span.count).topRows(m_coordinates)));
        Tile sums = Tile::zeros(1, span.count);
        const Tile withSelves = Tile::zeros(1, span.count);
        for (int first = 0; first < m_keys; first += keysPerBlock) {
            const int place = scores.rows() > keysPerBlock ? first : 0;
            const Block weights = scores.slice(place, std::min(keysPerBlock, m_keys - first));
            const int selvesBegin = std::max(first, span.first);
            const int selvesEnd = m_skipSelf ? std::min(first + weights.rows, span.first + span.count) : 0;
            const bool hasSelves = selvesBegin < selvesEnd;
            primitives().weigh(weights, from(first, head.scorers), queries.slice(0, m_coordinates), offsets.data(),
                               (hasSelves ? withSelves : sums).data());
            for (int self = selvesBegin; self < selvesEnd; ++self)
                scores.cells()(place + self - first, self - span.first) = 0;
            for (int key = 0; hasSelves && key < weights.rows; ++key) // Taking a 1 off would leave only rounding.
                sums.cells() += scores.cells().row(place + key);
            use(first, weights);
        }
        return sums;
    }

    void attend(const Head& head, RowSpan span, const Tile& scores)
    {
        const Tile queries = queriesOf(head, span);
        const Tile attended = Tile::zeros(m_classes * m_valueWidth, span.count);
        const Tile sums = forEachBlock(head, span, queries, scores, [&](int first, Block weights) {
            addProduct(attended, transposed(from(first, head.values)), weights);
        });
        sums.cells() += std::exp(head.sink);
        attended.cells().rowwise() /= sums.cells().row(0);
        for (int label = 0; label < m_classes; ++label)
            attended.copyTo(valuesOf(m_output, head.table, head.index, label).middleCols(span.first, span.count),
                            label * m_valueWidth);
        m_totals.row(head.table * m_heads + head.index).segment(span.first, span.count) = sums.matrix(span.count);
    }

    HeadGradient backwardOf(const Head& head, const at::Tensor& gradient) const
    {
        HeadGradient result;
        result.firstRow = head.tiles.begin * rowsPerTile;
        result.rows.resize(m_coordinates, std::min(m_rows, head.tiles.end * rowsPerTile) - result.firstRow);
        const Tile keySums = Tile::zeros(m_keys, m_coordinates + 1);
        const Tile valueSums = Tile::zeros(m_keys, m_classes * m_valueWidth);
        for (int tile = head.tiles.begin; tile < head.tiles.end; ++tile) {
            Interruption::check();
            const RowSpan span = spanOfTile(tile, m_rows);
            const Tile queries = queriesOf(head, span);
            // The total divides the gradient, so that the weights are bit for bit those of the forward pass.
            // A sharp head's gradients are small differences of large terms, and would drown in any rounding.
            const Tile incoming = gather(gradient, head, span);
            incoming.matrix(span.count).array().rowwise() /=
                m_totals.row(head.table * m_heads + head.index).segment(span.first, span.count).array();
            const Tile means = Tile::of((incoming.cells() * gather(m_output, head, span).cells()).colwise().sum());
            const Tile queriesAcross = Tile::of(queries.matrix(span.count).transpose());
            const Tile incomingAcross = Tile::of(incoming.matrix(span.count).transpose());
            const Tile rowSums = Tile::zeros(m_coordinates, span.count);
            const Tile scratch(keysPerBlock, span.count);
            const auto addBlock = [&](int first, Block weights) {
                const Block scoreGradient = scratch.slice(0, weights.rows);
                setProduct(scoreGradient, from(first, head.values), incoming);
                primitives().softmaxBackward(scoreGradient, weights, means.data());
                addProduct(valueSums.slice(first, weights.rows), asFactor(weights), incomingAcross);
                addProduct(keySums.slice(first, weights.rows), asFactor(scoreGradient), queriesAcross);
                addProduct(rowSums, transposed(from(first, head.keys)), scoreGradient);
            };
            if (head.weights.empty())
                forEachBlock(head, span, queries, Tile(keysPerBlock, span.count), addBlock);
            for (int first = 0; first < m_keys && !head.weights.empty(); first += keysPerBlock)
                addBlock(first,
                         head.weights[tile - head.tiles.begin].slice(first, std::min(keysPerBlock, m_keys - first)));
            // A row's score gradients add up to 0 with the sink's, which spares a sum over the keys.
            const Tile sinkGradient = Tile::of(-std::exp(head.sink) * means.cells());
            rowSums.cells() += queries.cells().topRows(m_coordinates).rowwise() * sinkGradient.cells().row(0);
            result.rows.middleCols(span.first - result.firstRow, span.count) = rowSums.matrix(span.count);
            result.sink += sinkGradient.cells().sum();
        }
        result.keys = (keySums.matrix(m_coordinates) -
                       keySums.matrix(m_coordinates + 1).col(m_coordinates).asDiagonal() * head.keys)
                          .transpose();
        result.values = valueSums.matrix(m_classes * m_valueWidth).transpose();
        return result;
    }

    at::Tensor m_positions;
    DistanceContext m_context;
    bool m_skipSelf;
    int m_tables, m_coordinates, m_rows, m_keys, m_heads, m_classes, m_valueWidth;
    int m_shares; ///< Tasks for each head, so that every thread gets equally many.
    at::Tensor m_output;
    Matrix m_totals; ///< [B × H, R]: each row's sum of weights, the sink's included.
    std::vector<Head> m_jobs;
};

} // namespace
} // namespace fused

at::Tensor attendByDistance(const at::Tensor& positions, const DistanceContext& context, bool skipSelf)
{
    if (!fused::handles(positions))
        return attendPlainly(positions, context, skipSelf);
    const Tensors inputs{positions, context.positions, context.values, context.scales, context.sinks};
    const auto attention =
        std::make_shared<const fused::DistanceAttention>(positions, context, skipSelf, fused::needsGradient(inputs));
    return fused::withBackward(attention->output(), inputs,
                               [attention](const at::Tensor& gradient) { return attention->backward(gradient); });
}

} // namespace icd
