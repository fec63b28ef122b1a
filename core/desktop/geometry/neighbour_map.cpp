#include "core/desktop/geometry/neighbour_map.h"

#include "core/base/neighbours.h"
#include "core/base/random.h"
#include "core/desktop/geometry/projections.h"

namespace icd {
namespace {

constexpr int nearnessDirections = 24;

/// Or a column that is nearly constant would decide all the distances of the few rows where it is not.
Matrix withoutOutliers(const Matrix& rows)
{
    return rows.cwiseMax(-3.0F).cwiseMin(3.0F);
}

} // namespace

NeighbourMap::NeighbourMap(Matrix landmarks)
    : m_landmarks(std::move(landmarks)),
      m_directions(principalAxes(withoutOutliers(m_landmarks), nearnessDirections, 4).directions),
      m_reduced(reduce(m_landmarks)), m_places(m_reduced.leftCols(2))
{
    m_places *= 10 / std::max(1e-6F, m_places.cwiseAbs().maxCoeff());
    layOut();
}

Matrix NeighbourMap::place(const Matrix& rows) const
{
    constexpr float sameIsland = 1.5F; // A mean over two islands would lie in neither.
    const Matrix reduced = reduce(rows);
    const Eigen::MatrixXi nearest = nearestAmong(reduced, m_reduced, 5);
    Matrix positions = Matrix::Zero(rows.rows(), 2);
    for (Eigen::Index row = 0; row < rows.rows(); ++row) {
        float total = 0;
        for (const int other : nearest.row(row)) {
            if ((m_places.row(other) - m_places.row(nearest(row, 0))).norm() > sameIsland)
                continue;
            const float weight = 1 / ((reduced.row(row) - m_reduced.row(other)).squaredNorm() + 1e-4F);
            positions.row(row) += weight * m_places.row(other);
            total += weight;
        }
        positions.row(row) /= total;
    }
    return positions;
}

Matrix NeighbourMap::rowsAt(const Matrix& positions) const
{
    const Eigen::VectorXi nearest = nearestAmong(positions, m_places, 1);
    return m_landmarks(std::vector<int>(nearest.begin(), nearest.end()), Eigen::indexing::all);
}

Matrix NeighbourMap::correlations() const
{
    const auto standardised = [](const Matrix& rows) {
        Matrix centred = rows.rowwise() - rows.colwise().mean();
        for (auto column : centred.colwise())
            column.normalize();
        return centred;
    };
    return standardised(m_places).transpose() * standardised(m_landmarks);
}

Matrix NeighbourMap::reduce(const Matrix& rows) const
{
    return withoutOutliers(rows) * m_directions.transpose();
}

void NeighbourMap::layOut()
{
    constexpr int epochs = 120;
    constexpr int negativeSamples = 5;
    constexpr float longestMove = 4;
    const auto count = static_cast<int>(m_places.rows());
    const Eigen::MatrixXi nearest = nearestAmong(m_reduced, m_reduced, 12);
    const auto placeOf = [&](int row) { return Eigen::Map<Eigen::Array2f>(&m_places(row, 0)); };
    Random random(0, Stream::Sample);
    for (int epoch = 0; epoch < epochs; ++epoch) {
        const float rate = static_cast<float>(epochs - epoch) / epochs;
        for (int edge = 0; edge < nearest.size(); ++edge) {
            const int row = edge % count;
            const int rank = edge / count;
            if (!random.chance(3.0 / (2 + rank)))
                continue;
            const Eigen::Array2f gap = placeOf(nearest(row, rank)) - placeOf(row);
            const Eigen::Array2f pull = rate * gap / (1 + gap.square().sum());
            placeOf(row) += pull;
            placeOf(nearest(row, rank)) -= pull;
            for (int negative = 0; negative < negativeSamples; ++negative) {
                const Eigen::Array2f away = placeOf(row) - placeOf(random.below(count));
                const float square = away.square().sum();
                placeOf(row) +=
                    rate * (2 * away / ((0.01F + square) * (1 + square))).max(-longestMove).min(longestMove);
            }
        }
    }
}

} // namespace icd
