#include "core/nn/fused/class_closeness.h"

#include "core/nn/fused/bridge.h"
#include "core/nn/fused/tensor_tiles.h"

#include <ATen/Parallel.h>

// Row i pulls on its neighbour j with near × (same class - the share of its neighbours that are). The closeness is
// -Σ pull × (xᵢ - xⱼ)² / 2, in which xᵢ² drops out, since a row's pulls add up to 0. The gradient of the scores behind
// `near` is another such matrix. So each form only has to sum these two matrices, and the rest is shared.

namespace icd {
namespace fused {
namespace {

constexpr float selfScore = -1e4F; // Not minus infinity, so that a lone row still has a distribution.

/// Of a matrix M [B, i, j] with the cells x.
struct PairSums {
    at::Tensor overRows;       ///< [B, F, j]: Σᵢ M xᵢ
    at::Tensor overNeighbours; ///< [B, F, i]: Σⱼ M xⱼ
    at::Tensor totals;         ///< [B, 1, j]: Σᵢ M
};

/// Scores Σ factor × (xᵢ xⱼ - xⱼ² / 2), as a product and a start.
struct PairScores {
    PairScores(const at::Tensor& cells, const at::Tensor& factors)
        : scaled(cells * factors), norms((scaled * cells).sum(1, true))
    {
    }

    at::Tensor scaled; ///< [B, F, j]
    at::Tensor norms;  ///< [B, 1, j]
};

class PlainPulls {
public:
    PlainPulls(at::Tensor cells, const PairScores& nearness, const at::Tensor& sameClass) : m_cells(std::move(cells))
    {
        const at::Tensor scores = matrixOf(nearness);
        scores.diagonal(0, 1, 2).fill_(selfScore);
        m_near = scores.softmax(2);
        m_pulls = (sameClass - (m_near * sameClass).sum(2, true)).mul_(m_near);
    }

    PairSums pulls(bool withNeighbours) const { return sumsOf(m_pulls, withNeighbours); }

    /// The gradient of the nearness, if Σ pull × `worth` is the loss.
    PairSums scoreGradients(const PairScores& worth) const
    {
        const at::Tensor values = matrixOf(worth);
        values.sub_((m_near * values).sum(2, true)).mul_(m_pulls);
        return sumsOf(values.addcmul_(m_near, values.sum(2, true), -1), true);
    }

private:
    at::Tensor matrixOf(const PairScores& scores) const
    {
        return stoppable(scores.norms.baddbmm(m_cells.mT(), scores.scaled, -0.5));
    }

    PairSums sumsOf(const at::Tensor& matrix, bool withNeighbours) const
    {
        return {m_cells.bmm(matrix), withNeighbours ? m_cells.bmm(matrix.mT()) : at::Tensor(), matrix.sum(1, true)};
    }

    at::Tensor m_cells, m_near, m_pulls;
};

/// Takes a few rows at a time, with all their neighbours, and stores no matrix.
class TiledPulls {
public:
    TiledPulls(const at::Tensor& cells, PairScores nearness, const at::Tensor& sameClass)
        : m_cells(cells), m_nearness(std::move(nearness)), m_sameClass(sameClass.contiguous()),
          m_columns(cells.size(1)), m_rows(cells.size(2))
    {
    }

    PairSums pulls(bool withNeighbours) const
    {
        return sumsOf(withNeighbours,
                      [](int /*table*/, const Tile& /*own*/, const Tile& /*near*/, Tile pulls) { return pulls; });
    }

    PairSums scoreGradients(const PairScores& worth) const
    {
        return sumsOf(true, [&](int table, const Tile& own, const Tile& near, const Tile& pulls) {
            Tile values = matrixOf(worth, table, own);
            primitives().softmaxBackward(values, pulls, columnSums(near.cells() * values.cells()).data());
            const Tile totals = columnSums(values.cells());
            for (int row = 0; row < m_rows; ++row)
                values.cells().row(row) -= near.cells().row(row) * totals.cells();
            return values;
        });
    }

private:
    static constexpr int rowsAtOnce = 32; // Three tiles of them, with 1,024 neighbours each, fit the second cache.

    template <typename Cells>
    static Tile columnSums(const Cells& cells)
    {
        Tile sums = Tile::zeros(1, cells.cols());
        for (Eigen::Index row = 0; row < cells.rows(); ++row)
            sums.cells() += cells.row(row);
        return sums;
    }

    /// [j, own rows]. `own` is [F + 1, own rows], and ends in -½.
    Tile matrixOf(const PairScores& scores, int table, const Tile& own) const
    {
        Tile matrix(m_rows, own.width());
        setProduct(matrix, {planeOf(scores.norms, table).data(), 1, 0}, own.slice(m_columns, 1));
        addProduct(matrix, {planeOf(scores.scaled, table).data(), 1, m_rows}, own.slice(0, m_columns));
        return matrix;
    }

    /// Of the matrix that `make(table, own rows, near, pulls)` gives tile by tile.
    template <typename Make>
    PairSums sumsOf(bool withNeighbours, const Make& make) const
    {
        const auto tables = static_cast<int>(m_cells.size(0));
        const int tiles = (m_rows + rowsAtOnce - 1) / rowsAtOnce;
        const int shares = std::min(tiles, at::get_num_threads());
        const at::Tensor overRows = at::empty({tables, shares, m_rows, m_columns + 1}, at::kFloat);
        const at::Tensor overNeighbours = at::empty(m_cells.sizes(), at::kFloat);
        inParallel(tables * shares, [&](int job) {
            const int table = job / shares;
            const Share share(tiles, shares, job % shares);
            const Tile sums = Tile::zeros(m_rows, m_columns + 1);
            for (int tile = share.begin; tile < share.end; ++tile) {
                Interruption::check();
                const int first = tile * rowsAtOnce;
                const int count = std::min(rowsAtOnce, m_rows - first);
                const Tile own = Tile::zeros(m_columns + 1, count);
                own.matrix(count) << planeOf(m_cells, table).middleCols(first, count),
                    Eigen::RowVectorXf::Constant(count, -0.5F);
                const Tile near = matrixOf(m_nearness, table, own);
                near.matrix(count).middleRows(first, count).diagonal().setConstant(selfScore);
                primitives().softmax(near);
                Tile pulls = Tile::copyOf(planeOf(m_sameClass, table).middleCols(first, count));
                primitives().softmaxBackward(pulls, near, columnSums(near.cells() * pulls.cells()).data());
                const Tile matrix = make(table, own, near, std::move(pulls));
                addProduct(sums, asFactor(matrix), Tile::of(own.matrix(count).transpose()));
                if (withNeighbours) {
                    const Tile across(m_columns, count);
                    setProduct(across, {planeOf(m_cells, table).data(), m_rows, 1}, matrix);
                    across.copyTo(planeOf(overNeighbours, table).middleCols(first, count));
                }
            }
            sums.copyTo(planeOf(overRows, job));
        });
        const at::Tensor all = overRows.sum(1).mT();
        return {all.narrow(1, 0, m_columns), overNeighbours, -2 * all.narrow(1, m_columns, 1)};
    }

    at::Tensor m_cells;
    PairScores m_nearness;
    at::Tensor m_sameClass;
    int m_columns, m_rows;
};

/// Σ M × (xᵢ xⱼ - xⱼ² / 2), for each column: [B, F, 1].
at::Tensor scoreSums(const PairSums& sums, const at::Tensor& cells)
{
    return sums.overRows.addcmul(cells, sums.totals, -0.5).mul_(cells).sum(2, true);
}

/// Its gradient with respect to the cells, where M is fixed.
at::Tensor scoreSlopes(const PairSums& sums, const at::Tensor& cells)
{
    return (sums.overRows + sums.overNeighbours).addcmul_(cells, sums.totals, -1);
}

template <typename Pulls>
at::Tensor closenessBy(const at::Tensor& givenCells, const at::Tensor& givenWeights, const at::Tensor& sameClass)
{
    const at::Tensor cells = givenCells.detach().contiguous();
    const at::Tensor weights = givenWeights.detach();
    const auto form = std::make_shared<const Pulls>(cells, PairScores(cells, weights), sameClass);
    const PairSums pulls = form->pulls(needsGradient({givenCells, givenWeights}));
    const bool learnsWeights = givenWeights.requires_grad();
    return withBackward(scoreSums(pulls, cells), {givenCells, givenWeights}, [=](const at::Tensor& gradient) {
        const PairSums ofScores = form->scoreGradients(PairScores(cells, gradient));
        return Tensors{(scoreSlopes(pulls, cells) * gradient).addcmul_(scoreSlopes(ofScores, cells), weights),
                       learnsWeights ? scoreSums(ofScores, cells) : at::Tensor()};
    });
}

} // namespace
} // namespace fused

at::Tensor classCloseness(const at::Tensor& cells, const at::Tensor& weights, const at::Tensor& sameClass)
{
    return fused::handles(cells) ? fused::closenessBy<fused::TiledPulls>(cells, weights, sameClass)
                                 : fused::closenessBy<fused::PlainPulls>(cells, weights, sameClass);
}

} // namespace icd
