#include "core/desktop/geometry/nearby_answers.h"

#include "core/desktop/geometry/contour.h"

#include <algorithm>

namespace icd {
namespace {

constexpr int presenceSide = 65;
constexpr float leastPresenceOfBoundary = 0.4F;

Eigen::ArrayXf squaresFrom(const Eigen::ArrayXXf& places, float x, float y)
{
    return (places.col(0) - x).square() + (places.col(1) - y).square();
}

/// Between the nodes of a square grid [y, x], where both shares run from 0 to 1.
float between(const Matrix& grid, float xShare, float yShare)
{
    const auto last = static_cast<float>(grid.rows() - 1);
    const float x = std::clamp(xShare * last, 0.0F, last - 1e-3F);
    const float y = std::clamp(yShare * last, 0.0F, last - 1e-3F);
    const auto left = static_cast<int>(x);
    const auto along = [&](int line) { return std::lerp(grid(line, left), grid(line, left + 1), x - std::floor(x)); };
    return std::lerp(along(static_cast<int>(y)), along(static_cast<int>(y) + 1), y - std::floor(y));
}

} // namespace

NearbyAnswers::NearbyAnswers(const Plane& plane, const Matrix& places, Matrix answers)
    : m_answers(std::move(answers)), m_reach(0.7F / std::sqrt(static_cast<float>(places.rows())))
{
    const Region box = regionAround(places);
    m_scales << 1 / box.width(), plane.isLine() ? 0 : 1 / box.height();
    m_places = inBoxUnits(places);
}

Matrix NearbyAnswers::at(const Matrix& positions) const
{
    const Eigen::ArrayXXf asked = inBoxUnits(positions);
    Matrix means(positions.rows(), m_answers.cols());
    const Eigen::MatrixXf answers = m_answers; // With each class in one piece.
    for (Eigen::Index row = 0; row < asked.rows(); ++row) {
        const Eigen::ArrayXf squares = squaresFrom(m_places, asked(row, 0), asked(row, 1)) + m_reach * m_reach;
        const Eigen::VectorXf weights = (squares.minCoeff() / squares).max(1e-8F).cube();
        means.row(row) = weights.transpose() * answers / weights.sum();
    }
    return means;
}

void NearbyAnswers::fade(DecisionMap& map, const Matrix& drawn) const
{
    const Eigen::ArrayXXf places = inBoxUnits(drawn);
    const float whole = 0.02F + m_reach / 2; // It is gone at three times this distance.
    Matrix presence(presenceSide, presenceSide);
    for (int node = 0; node < presence.size(); ++node) {
        const Eigen::Vector2f place = nodePosition(map.region, presenceSide, node).cwiseProduct(m_scales.transpose());
        const float distance = std::sqrt(squaresFrom(places, place.x(), place.y()).minCoeff());
        presence(node / presenceSide, node % presenceSide) = std::clamp((3 - distance / whole) / 2, 0.0F, 1.0F);
    }
    const auto last = static_cast<float>(map.side - 1);
    for (int y = 0; y < map.side; ++y) {
        for (int x = 0; x < map.side; ++x)
            map.presence.push_back(between(presence, static_cast<float>(x) / last, static_cast<float>(y) / last));
    }
    std::vector<Polyline> kept;
    for (const Polyline& line : map.boundary) {
        bool isOpen = false;
        for (const Eigen::Vector2f& corner : line) {
            const bool isPresent =
                between(presence, (corner.x() - map.region.left) / map.region.width(),
                        (corner.y() - map.region.bottom) / map.region.height()) >= leastPresenceOfBoundary;
            if (isPresent)
                (isOpen ? kept.back() : kept.emplace_back()).push_back(corner);
            isOpen = isPresent;
        }
    }
    map.boundary = std::move(kept);
}

Eigen::ArrayXXf NearbyAnswers::inBoxUnits(const Matrix& positions) const
{
    return (positions * m_scales.asDiagonal()).array().max(-1e6F).min(1e6F);
}

} // namespace icd
