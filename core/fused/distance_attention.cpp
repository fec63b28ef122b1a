#include "core/fused/distance_attention.h"

#include "core/fused/bridge.h"
#include "core/fused/tile.h"

#include <ATen/Parallel.h>
#include <numeric>

// -|q - k|² / 2 = q · k - |k|² / 2 - |q|² / 2, so that one matrix product gives the scores.

namespace icd {
namespace fused {
namespace {

constexpr int keysPerBlock = 48;

/// Goes through the scores a block at a time and never stores them: the backward pass computes them again.
class DistanceAttention {
public:
    DistanceAttention(const at::Tensor& positions, const DistanceContext& context, bool skipSelf)
        : m_positions(positions.contiguous()), m_context{context.positions.contiguous(), context.values.contiguous(),
                                                         context.scales.contiguous(), context.sinks.contiguous()},
          m_skipSelf(skipSelf), m_tables(positions.size(0)), m_coordinates(positions.size(1)),
          m_rows(positions.size(2)), m_keys(context.values.size(2)), m_heads(context.sinks.size(1)),
          m_classes(context.values.size(0) / m_tables), m_valueWidth(context.values.size(1) / m_heads),
          m_shares(std::min(countTiles(m_rows),
                            at::get_num_threads() / std::gcd(at::get_num_threads(), m_tables * m_heads))),
          m_output(at::empty({m_tables * m_classes, m_heads * m_valueWidth, m_rows}, at::kFloat)),
          m_totals(m_tables * m_heads, m_rows), m_tasks(tasks())
    {
        inParallel(tasks(), [this](int task) {
            const Head& head = m_tasks[task] = headFor(task);
            for (int tile = head.tiles.begin; tile < head.tiles.end; ++tile) {
                Interruption::check();
                attend(head, spanOfTile(tile, m_rows));
            }
        });
    }

    const at::Tensor& output() const { return m_output; }

    /// For the positions, and then for each member of the context.
    Tensors backward(const at::Tensor& gradient) const
    {
        std::vector<HeadGradient> parts(tasks());
        inParallel(tasks(), [&](int task) { parts[task] = backwardOf(m_tasks[task], gradient); });

        Tensors sums;
        for (const at::Tensor& input :
             {m_positions, m_context.positions, m_context.values, m_context.scales, m_context.sinks})
            sums.push_back(at::zeros(input.sizes(), at::kFloat));
        for (int task = 0; task < tasks(); ++task) {
            const HeadGradient& part = parts[task];
            const int table = task / m_shares / m_heads;
            const int head = task / m_shares % m_heads;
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
    /// One task: a run of tiles, for one head of one table.
    struct Head {
        int table = 0;
        int index = 0;
        Share tiles{0, 1, 0};
        float sink = 0;
        Matrix keys = {};   ///< [n, K + 1]: scaled positions, and then -|k|² / 2.
        Matrix values = {}; ///< [n, C × V]
    };

    /// With respect to scaled positions.
    struct HeadGradient {
        int firstRow = 0;
        Matrix rows;   ///< [K, the task's rows]
        Matrix keys;   ///< [K, n]
        Matrix values; ///< [C × V, n]
        float sink = 0;
    };

    int tasks() const { return m_tables * m_heads * m_shares; }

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

    Head headFor(int task) const
    {
        const int table = task / m_shares / m_heads;
        const int index = task / m_shares % m_heads;
        Head head{table, index, Share(countTiles(m_rows), m_shares, task % m_shares)};
        head.sink = planeOf(m_context.sinks)(table, index);
        Matrix keys(m_coordinates + 1, m_keys);
        keys.topRows(m_coordinates) = scaleOf(table, index).asDiagonal() * planeOf(m_context.positions, table);
        keys.row(m_coordinates) = halfNorms(keys.topRows(m_coordinates));
        const Tile values = gather(m_context.values, head, {0, m_keys});
        head.keys = keys.transpose();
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
    template <typename Use>
    Tile forEachBlock(const Head& head, RowSpan span, const Tile& queries, const Use& use) const
    {
        const Tile offsets = Tile::copyOf(halfNorms(queries.matrix(span.count).topRows(m_coordinates)));
        const Tile scores(keysPerBlock, span.count);
        Tile sums = Tile::zeros(1, span.count);
        for (int first = 0; first < m_keys; first += keysPerBlock) {
            const Block weights = scores.slice(0, std::min(keysPerBlock, m_keys - first));
            setProduct(weights, from(first, head.keys), queries);
            const int selvesEnd = m_skipSelf ? std::min(first + weights.rows, span.first + span.count) : 0;
            for (int self = std::max(first, span.first); self < selvesEnd; ++self)
                scores.cells()(self - first, self - span.first) = -std::numeric_limits<float>::infinity();
            primitives().exponentiate(weights, offsets.data(), sums.data());
            use(first, weights);
        }
        return sums;
    }

    void attend(const Head& head, RowSpan span)
    {
        const Tile queries = queriesOf(head, span);
        const Tile attended = Tile::zeros(m_classes * m_valueWidth, span.count);
        const Tile sums = forEachBlock(head, span, queries, [&](int first, Block weights) {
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
            const Tile queriesAcross = Tile::of(queries.matrix(span.count).transpose());
            const Tile incomingAcross = Tile::of(incoming.matrix(span.count).transpose());
            const Tile means = Tile::of((incoming.cells() * gather(m_output, head, span).cells()).colwise().sum());
            const Tile rowSums = Tile::zeros(m_coordinates, span.count);
            const Tile scratch(keysPerBlock, span.count);
            forEachBlock(head, span, queries, [&](int first, Block weights) {
                const Block scoreGradient = scratch.slice(0, weights.rows);
                setProduct(scoreGradient, from(first, head.values), incoming);
                primitives().softmaxBackward(scoreGradient, weights, means.data());
                addProduct(valueSums.slice(first, weights.rows), asFactor(weights), incomingAcross);
                addProduct(keySums.slice(first, weights.rows), asFactor(scoreGradient), queriesAcross);
                addProduct(rowSums, transposed(from(first, head.keys)), scoreGradient);
            });
            // A row's score gradients add up to 0 with the sink's, which spares a sum over the keys.
            const Tile sinkGradient = Tile::of(-std::exp(head.sink) * means.cells());
            rowSums.cells() += queries.cells().topRows(m_coordinates).rowwise() * sinkGradient.cells().row(0);
            result.rows.middleCols(span.first - result.firstRow, span.count) = rowSums.matrix(span.count);
            result.sink += sinkGradient.cells().sum();
        }
        result.keys =
            (keySums.matrix(m_coordinates) -
             keySums.matrix(m_coordinates + 1).col(m_coordinates).asDiagonal() * head.keys.leftCols(m_coordinates))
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
    std::vector<Head> m_tasks;
};

} // namespace
} // namespace fused

namespace {

at::Tensor attendPlainly(const at::Tensor& positions, const DistanceContext& context, bool skipSelf)
{
    const std::int64_t tables = positions.size(0);
    const std::int64_t coordinates = positions.size(1);
    const std::int64_t keyCount = context.values.size(2);
    const std::int64_t heads = context.sinks.size(1);
    const at::Tensor values =
        context.values.reshape({tables, -1, heads, context.values.size(1) / heads, keyCount}).permute({0, 2, 4, 1, 3});
    const std::int64_t valueCount = values.size(3) * values.size(4);

    // Torch's own fused attention wants one width, a multiple of 8, for queries, keys and values.
    const std::int64_t width = (std::max(coordinates + 2, valueCount) + 7) / 8 * 8;
    const auto padded = [&](const at::Tensor& part) { return at::pad(part, {0, width - part.size(-1)}); };
    const auto scaled = [&](const at::Tensor& rows) { return rows.mT().unsqueeze(1) * context.scales.unsqueeze(2); };
    const auto halfNorm = [](const at::Tensor& rows) { return -0.5 * rows.square().sum(-1, true); };
    const at::Tensor queries = scaled(positions); // [B, H, R, K]
    const at::Tensor keys = scaled(context.positions);
    const at::Tensor sink = at::pad(context.sinks.unsqueeze(2).unsqueeze(3), {coordinates, 1});
    std::optional<at::Tensor> mask;
    if (skipSelf)
        mask = at::eye(keyCount, keyCount + 1, positions.options().dtype(at::kBool)).logical_not();
    const at::Tensor attended = at::scaled_dot_product_attention(
        padded(at::cat({queries, at::ones_like(queries.narrow(3, 0, 1)), halfNorm(queries)}, 3)),
        padded(at::cat({at::cat({keys, halfNorm(keys), at::ones_like(keys.narrow(3, 0, 1))}, 3), sink}, 2)),
        padded(at::pad(values.flatten(3), {0, 0, 0, 1})), mask, 0, false, /*scale=*/1.0);
    return attended.narrow(3, 0, valueCount)
        .unflatten(3, {values.size(3), -1})
        .permute({0, 3, 1, 4, 2})
        .reshape({context.values.size(0), context.values.size(1), -1});
}

} // namespace

at::Tensor attendByDistance(const at::Tensor& positions, const DistanceContext& context, bool skipSelf)
{
    if (!fused::handles(positions))
        return attendPlainly(positions, context, skipSelf);
    const auto attention = std::make_shared<const fused::DistanceAttention>(positions, context, skipSelf);
    return fused::withBackward(attention->output(),
                               {positions, context.positions, context.values, context.scales, context.sinks},
                               [attention](const at::Tensor& gradient) { return attention->backward(gradient); });
}

} // namespace icd
