#include "core/base/neighbours.h"

#include <algorithm>
#include <numeric>

namespace icd {

std::vector<Neighbour> nearestRows(const Eigen::RowVectorXf& point, const Matrix& rows, int count)
{
    const Eigen::VectorXf squares = (rows.rowwise() - point).rowwise().squaredNorm();
    std::vector<int> order(rows.rows());
    std::iota(order.begin(), order.end(), 0);
    std::vector<Neighbour> nearest(std::min<std::size_t>(count, order.size()));
    std::ranges::partial_sort(order, order.begin() + std::ssize(nearest), {},
                              [&](int row) { return std::pair(squares[row], row); });
    for (std::size_t rank = 0; rank < nearest.size(); ++rank)
        nearest[rank] = {order[rank], std::sqrt(squares[order[rank]])};
    return nearest;
}

Eigen::MatrixXi nearestAmong(const Matrix& queries, const Matrix& rows, int count, const StopToken& stop)
{
    constexpr Eigen::Index blockRows = 128;
    const Eigen::RowVectorXf halfSquares = rows.rowwise().squaredNorm() / 2;
    Eigen::MatrixXi nearest(queries.rows(), std::min<Eigen::Index>(count, rows.rows()));
    for (Eigen::Index first = 0; first < queries.rows(); first += blockRows) {
        stop.check();
        Matrix closeness = queries.middleRows(first, std::min(blockRows, queries.rows() - first)) * rows.transpose();
        closeness.rowwise() -= halfSquares;
        for (Eigen::Index query = 0; query < closeness.rows(); ++query) {
            std::vector<std::pair<float, int>> best(nearest.cols(), {-std::numeric_limits<float>::infinity(), 0});
            for (int row = 0; row < rows.rows(); ++row) {
                if (!(closeness(query, row) > best.back().first))
                    continue;
                best.back() = {closeness(query, row), row};
                for (std::size_t rank = best.size() - 1; rank > 0 && best[rank].first > best[rank - 1].first; --rank)
                    std::swap(best[rank], best[rank - 1]);
            }
            for (Eigen::Index rank = 0; rank < nearest.cols(); ++rank)
                nearest(first + query, rank) = best[rank].second;
        }
    }
    return nearest;
}

std::vector<float> distancesToNearest(const Matrix& points, const Matrix& rows, const StopToken& stop)
{
    // Differences are taken directly. Expanding the square into a matrix product would lose the exact 0 of a copy.
    constexpr Eigen::Index blockRows = 512;
    std::vector<float> distances(points.rows(), std::numeric_limits<float>::infinity());
    for (Eigen::Index first = 0; first < rows.rows(); first += blockRows) {
        const Eigen::ArrayXXf block = rows.middleRows(first, std::min(blockRows, rows.rows() - first));
        Eigen::ArrayXf squares(block.rows());
        for (Eigen::Index point = 0; point < points.rows(); ++point) {
            if (point % 64 == 0)
                stop.check();
            squares.setZero();
            for (Eigen::Index column = 0; column < block.cols(); ++column)
                squares += (block.col(column) - points(point, column)).square();
            distances[point] = std::min(distances[point], std::sqrt(squares.minCoeff()));
        }
    }
    return distances;
}

} // namespace icd
