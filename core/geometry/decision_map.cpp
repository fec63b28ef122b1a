#include "core/geometry/decision_map.h"

#include "core/geometry/contour.h"

#include <algorithm>
#include <numeric>

namespace icd {
namespace {

/// The winner of one node's scores, and its lead over the runner-up.
std::pair<int, float> winnerOf(const float* scores, int classes)
{
    int winner = 0;
    float runnerUp = -std::numeric_limits<float>::infinity();
    for (int other = 1; other < classes; ++other) {
        runnerUp = std::max(runnerUp, std::min(scores[other], scores[winner]));
        winner = scores[other] > scores[winner] ? other : winner;
    }
    return {winner, scores[winner] - runnerUp};
}

/// Log-probabilities are interpolated, since they run nearly straight across a boundary where probabilities jump.
class Grid {
public:
    Grid(const Classify& classify, const Region& region, int side)
        : m_classify(classify), m_region(region), m_side(side)
    {
        std::vector<int> nodes(static_cast<std::size_t>(side) * side);
        std::iota(nodes.begin(), nodes.end(), 0);
        m_scores = scoresAt(nodes);
        m_isExact.assign(nodes.size(), true);
    }

    int side() const { return m_side; }
    int queries() const { return m_queries; }

    /// Doubles the resolution, with at most `budget` queries.
    void refine(int budget)
    {
        const int coarseSide = m_side;
        const std::vector<int> cells = budget > 0 ? doubtfulCells() : std::vector<int>();
        interpolate();
        std::vector<int> nodes;
        for (const int cell : cells) {
            const int corner = 2 * (cell / coarseSide) * m_side + 2 * (cell % coarseSide);
            for (int offset = 0; offset < 9 && std::ssize(nodes) < budget; ++offset) {
                const int node = corner + offset / 3 * m_side + offset % 3;
                if (!m_isExact[node])
                    nodes.push_back(node);
                m_isExact[node] = true;
            }
        }
        if (!nodes.empty())
            m_scores(nodes, Eigen::all) = scoresAt(nodes);
    }

    DecisionMap map() const
    {
        DecisionMap result{m_region, m_side, {}, {}, {}, m_queries};
        const Matrix probabilities = m_scores.array().exp();
        const Eigen::VectorXf totals = probabilities.rowwise().sum();
        for (Eigen::Index node = 0; node < m_scores.rows(); ++node) {
            const auto [winner, lead] = winnerOf(&probabilities(node, 0), classes());
            result.winner.push_back(static_cast<std::uint8_t>(winner));
            result.margin.push_back(std::min(1.0F, lead / totals[node]));
        }
        result.boundary = traceBoundary(result, m_scores);
        return result;
    }

private:
    int classes() const { return static_cast<int>(m_scores.cols()); }

    Matrix scoresAt(const std::vector<int>& nodes)
    {
        Matrix positions(std::ssize(nodes), 2);
        for (Eigen::Index index = 0; index < positions.rows(); ++index)
            positions.row(index).head<2>() = nodePosition(m_region, m_side, nodes[index]);
        m_queries += static_cast<int>(nodes.size());
        return m_classify(positions).unaryExpr(
            [](float probability) { return std::log(std::fmax(probability, 1e-12F)); });
    }

    /// By their lower left nodes. First those that the boundary crosses, then those where the winner's lead falls
    /// steeply enough to reach 0 nearby.
    std::vector<int> doubtfulCells() const
    {
        std::vector<std::pair<int, float>> nodes(m_scores.rows());
        for (Eigen::Index node = 0; node < m_scores.rows(); ++node)
            nodes[node] = winnerOf(&m_scores(node, 0), classes());
        std::vector<std::pair<float, int>> ranked;
        for (int cell = 0; cell < m_side * (m_side - 1); ++cell) {
            if (cell % m_side == m_side - 1)
                continue;
            const std::array corners{nodes[cell], nodes[cell + 1], nodes[cell + m_side], nodes[cell + m_side + 1]};
            const auto [lowest, highest] = std::ranges::minmax(corners, {}, &std::pair<int, float>::second);
            const auto agreeing = std::ranges::count(corners, corners[0].first, &std::pair<int, float>::first);
            const float safety = agreeing < 4 ? -1 : lowest.second / (highest.second - lowest.second + 1e-6F);
            if (safety < 0.6F)
                ranked.emplace_back(safety, cell);
        }
        std::ranges::sort(ranked);
        std::vector<int> cells(ranked.size());
        std::ranges::transform(ranked, cells.begin(), &std::pair<float, int>::second);
        return cells;
    }

    void interpolate()
    {
        const int side = 2 * m_side - 1;
        Matrix scores(side * side, classes());
        std::vector<bool> isExact(scores.rows());
        for (int y = 0; y < side; ++y) {
            const int below = y / 2 * m_side;
            const int above = (y + 1) / 2 * m_side;
            for (int x = 0; x < side; ++x) {
                for (int label = 0; label < classes(); ++label) {
                    scores(y * side + x, label) =
                        (m_scores(below + x / 2, label) + m_scores(below + (x + 1) / 2, label) +
                         m_scores(above + x / 2, label) + m_scores(above + (x + 1) / 2, label)) /
                        4;
                }
                isExact[y * side + x] = x % 2 == 0 && y % 2 == 0 && m_isExact[below + x / 2];
            }
        }
        m_side = side;
        m_scores = std::move(scores);
        m_isExact = std::move(isExact);
    }

    const Classify& m_classify;
    Region m_region;
    int m_side;
    int m_queries = 0;
    Matrix m_scores; ///< [nodes, classes]
    std::vector<bool> m_isExact;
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
    // The even grid gets up to half of the queries. It alone can find an island far from any other boundary.
    int side = 9;
    while (side < detail.side && 2 * (2 * side - 1) * (2 * side - 1) <= detail.queries)
        side = 2 * side - 1;
    Grid grid(classify, region, side);
    while (grid.side() < detail.side)
        grid.refine(detail.queries - grid.queries());
    return grid.map();
}

} // namespace icd
