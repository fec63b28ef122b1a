#include "core/desktop/geometry/decision_map.h"

#include "core/desktop/geometry/contour.h"
#include "core/desktop/geometry/score_grid.h"

#include <algorithm>
#include <numeric>

namespace icd {
namespace {

/// Refining stops where the boundary is likely within this share of the final grid's spacing.
constexpr float boundaryTolerance = 0.05F;

/// A cubic's error falls 16 times with each doubling where the scores are smooth. This allows for where they are not.
constexpr float errorLeftByDoubling = 0.125F;

/// A grid of scores that knows how far each node can be trusted.
class Refinement {
public:
    Refinement(const Classify& classify, const Region& region, int side, int finalSide)
        : m_classify(classify), m_region(region), m_finalSide(finalSide), m_grid{side, {}}
    {
        std::vector<int> nodes(static_cast<std::size_t>(side) * side);
        std::iota(nodes.begin(), nodes.end(), 0);
        m_grid.scores = scoresAt(nodes);
        m_isExact.assign(nodes.size(), true);
        m_errors = errorsLeft(m_grid.scores - m_grid.halved().doubled().scores);
    }

    int side() const { return m_grid.side; }
    int queries() const { return m_queries; }

    /// Doubles the resolution, with at most `budget` queries.
    void refine(int budget)
    {
        const int coarseSide = side();
        const std::vector<int> cells = budget > 0 && !m_isSettled ? doubtfulCells() : std::vector<int>();
        m_grid = m_grid.doubled();
        m_isSettled = cells.empty();
        if (m_isSettled)
            return;
        std::vector<bool> isExact(m_grid.scores.cols());
        for (int node = 0; node < std::ssize(m_isExact); ++node)
            isExact[2 * (node / coarseSide) * side() + 2 * (node % coarseSide)] = m_isExact[node];
        m_isExact = std::move(isExact);

        std::vector<int> nodes;
        for (const int cell : cells) {
            const int corner = 2 * (cell / coarseSide) * side() + 2 * (cell % coarseSide);
            for (int offset = 0; offset < 9 && std::ssize(nodes) < budget; ++offset) {
                const int node = corner + offset / 3 * side() + offset % 3;
                if (!m_isExact[node])
                    nodes.push_back(node);
                m_isExact[node] = true;
            }
        }
        const Matrix exact = scoresAt(nodes);
        m_errors = Eigen::ArrayXf::Zero(m_grid.scores.cols()); // The cells that were passed over stay so.
        m_errors(nodes) = errorsLeft(exact - m_grid.scores(Eigen::indexing::all, nodes));
        m_grid.scores(Eigen::indexing::all, nodes) = exact;
    }

    DecisionMap map() const
    {
        ScoreGrid::Ranking ranking = m_grid.ranking();
        Eigen::ArrayXf totals = Eigen::ArrayXf::Zero(ranking.best.size());
        for (const auto& scores : m_grid.scores.rowwise())
            totals += (scores.transpose().array() - ranking.best).exp();
        const Eigen::ArrayXf margins = ((1 - (-ranking.lead).exp()) / totals).min(1).max(0);
        DecisionMap result{m_region, side(),   std::move(ranking.winner), {margins.begin(), margins.end()},
                           {},       m_queries};
        result.boundary = traceBoundary(result, m_grid.scores);
        return result;
    }

private:
    /// From how wrong interpolation was at some nodes, [classes, nodes], to how wrong it will be between them.
    static Eigen::ArrayXf errorsLeft(const Matrix& surprises)
    {
        return errorLeftByDoubling * (surprises.colwise().maxCoeff() - surprises.colwise().minCoeff()).transpose();
    }

    /// [classes, nodes]
    Matrix scoresAt(const std::vector<int>& nodes)
    {
        Matrix positions(std::ssize(nodes), 2);
        for (Eigen::Index index = 0; index < positions.rows(); ++index)
            positions.row(index).head<2>() = nodePosition(m_region, side(), nodes[index]);
        m_queries += static_cast<int>(nodes.size());
        return m_classify(positions).transpose().unaryExpr(
            [](float probability) { return std::log(std::fmax(probability, 1e-12F)); });
    }

    /// The cells that may hold a boundary whose place is not yet certain, by their lower left nodes, worst first.
    std::vector<int> doubtfulCells() const
    {
        const ScoreGrid::Ranking ranking = m_grid.ranking();
        const auto spacing = static_cast<float>(m_finalSide - 1) / static_cast<float>(side() - 1);
        std::vector<std::pair<float, int>> ranked;
        for (int cell = 0; cell < side() * (side() - 1); ++cell) {
            const std::array corners{cell, cell + 1, cell + side(), cell + side() + 1};
            if (cell % side() == side() - 1)
                continue;
            const float error = m_errors(corners).maxCoeff();
            if (error == 0)
                continue;
            Eigen::Array4f leads = ranking.lead(corners); // Negative where the winner is not the first corner's.
            for (int corner = 1; corner < 4; ++corner)
                leads[corner] *= ranking.winner[corners[corner]] == ranking.winner[cell] ? 1 : -1;
            const float rise = leads.maxCoeff() - leads.minCoeff();
            const float shift = spacing * error / (rise + error); // Of a boundary here, in the final grid's spacing.
            if (leads.minCoeff() < 8 * error + 0.1F * rise && shift > boundaryTolerance)
                ranked.emplace_back(leads.minCoeff() < 0 ? -shift : -shift / 4, cell);
        }
        std::ranges::sort(ranked);
        std::vector<int> cells(ranked.size());
        std::ranges::transform(ranked, cells.begin(), &std::pair<float, int>::second);
        return cells;
    }

    const Classify& m_classify;
    Region m_region;
    int m_finalSide;
    int m_queries = 0;
    ScoreGrid m_grid;
    bool m_isSettled = false; ///< Nothing more is asked, and the two below are no longer kept up.
    std::vector<bool> m_isExact;
    Eigen::ArrayXf m_errors; ///< The likely error of a difference of two scores, near each node.
};

} // namespace

int DecisionMap::classAt(float x, float y) const
{
    const auto nearest = [&](float share) {
        return std::lround(std::clamp(share, 0.0F, 1.0F) * static_cast<float>(side - 1));
    };
    return winner[nearest((y - region.bottom) / region.height()) * side + nearest((x - region.left) / region.width())];
}

DecisionMap computeMap(const Classify& classify, const Region& region, const MapDetail& detail)
{
    // The even grid gets up to half of the queries, and 33 × 33 at most. It alone can find an island far from any other
    // boundary.
    int side = 9;
    while (side < std::min(33, detail.side) && 2 * (2 * side - 1) * (2 * side - 1) <= detail.queries)
        side = 2 * side - 1;
    Refinement grid(classify, region, side, detail.side);
    while (grid.side() < detail.side)
        grid.refine(detail.queries - grid.queries());
    return grid.map();
}

DecisionMap exactMap(const Classify& classify, const Region& region, int side)
{
    return Refinement(classify, region, side, side).map();
}

} // namespace icd
