#include "core/desktop/geometry/plane.h"

#include "core/base/min_group.h"
#include "core/desktop/geometry/neighbour_map.h"
#include "core/desktop/geometry/projections.h"

#include <algorithm>

namespace icd {
namespace {

std::pair<float, float> rangeOf(const Eigen::VectorXf& values)
{
    std::vector<float> sorted(values.begin(), values.end());
    std::erase_if(sorted, [](float value) { return !std::isfinite(value); });
    if (sorted.empty())
        return {-1, 1};
    std::ranges::sort(sorted);
    // A page shows these ends, so they lie on a coarse grid that no single row sets.
    const std::size_t outer =
        std::max(sorted.size() / 100, std::min<std::size_t>(usualMinGroup - 1, sorted.size() / 20));
    float low = sorted[outer];
    float high = sorted[sorted.size() - 1 - outer];
    if (!(high > low))
        std::tie(low, high) = std::pair(low - 1, high + 1);
    const float width = high - low;
    const float step = std::exp2(std::floor(std::log2(width / 8)));
    low = std::max(sorted.front(), low - width / 2);
    high = std::min(sorted.back(), high + width / 2);
    return {step * (std::ceil(low / step) - 1.5F), step * (std::floor(high / step) + 1.5F)};
}

} // namespace

Region Region::scaled(float factor, const Eigen::Vector2f& anchor) const
{
    if (factor < 1 ? std::min(width(), height()) < 0.01F : std::max(width(), height()) > 1000)
        return *this;
    return {std::lerp(anchor.x(), left, factor), std::lerp(anchor.x(), right, factor),
            std::lerp(anchor.y(), bottom, factor), std::lerp(anchor.y(), top, factor)};
}

Region regionAround(const Matrix& positions)
{
    const auto [left, right] = rangeOf(positions.col(0));
    const auto [bottom, top] = rangeOf(positions.col(1));
    return {left, right, bottom, top};
}

Plane Plane::ofColumns(int x, int y, int columns, std::array<float, 2> jitter)
{
    Plane plane;
    plane.m_columns = {x, y};
    plane.m_jitter = jitter;
    plane.m_axes = Matrix::Zero(2, columns);
    plane.m_axes(0, x) = 1;
    plane.m_axes(1, y) = x == y ? 0 : 1;
    return plane;
}

Plane Plane::ofPrincipalComponents(const Matrix& rows)
{
    if (rows.cols() < 2)
        return ofColumns(0, 0, 1);
    const PrincipalAxes axes = principalAxes(rows, 10, 25);
    Plane plane;
    plane.m_kind = Kind::Principal;
    plane.m_axes = axes.directions.topRows(2);
    plane.m_varianceShares = {axes.shares[0], axes.shares[1]};
    return plane;
}

Plane Plane::separating(const LabelledRows& rows, const Plane& start)
{
    Plane plane;
    plane.m_kind = Kind::Separating;
    plane.m_axes = separatingAxes(rows, start.m_axes);
    return plane;
}

Plane Plane::ofNeighbours(const Matrix& rows)
{
    Plane plane;
    plane.m_kind = Kind::Neighbours;
    plane.m_neighbours = std::make_shared<const NeighbourMap>(rows);
    plane.m_axes = plane.m_neighbours->correlations();
    return plane;
}

Matrix Plane::place(const Matrix& rows) const
{
    return isFlat() ? projectDirections(rows) : m_neighbours->place(rows);
}

Matrix Plane::project(const LabelledRows& rows) const
{
    // Multiples of these two fill a square evenly, and a row keeps its place from one frame to the next.
    constexpr std::array strides{0.7548776662, 0.5698402910};
    constexpr float laneWidth = 0.6F;
    Matrix positions = place(rows.features);
    for (int row = 0; row < rows.size(); ++row) {
        const auto scatter = [&](int axis) { return static_cast<float>(std::fmod(row * strides.at(axis), 1.0) - 0.5); };
        positions(row, 0) += m_jitter[0] * scatter(0);
        if (isLine())
            positions(row, 1) = rows.isRegression()
                                    ? rows.labels.numbers()[row]
                                    : static_cast<float>(rows.labels.stratum(row)) + laneWidth * scatter(1);
        else
            positions(row, 1) += m_jitter[1] * scatter(1);
    }
    return positions;
}

Matrix Plane::lift(const Matrix& positions) const
{
    if (!isFlat())
        return m_neighbours->rowsAt(positions);
    const float slant = m_kind == Kind::Separating ? m_axes.row(0).dot(m_axes.row(1)) : 0;
    return positions * (Matrix{{1.0F, -slant}, {-slant, 1.0F}} * m_axes / (1 - slant * slant));
}

std::vector<int> Plane::namedColumns(int axis) const
{
    constexpr std::size_t mostNamed = 3;
    constexpr float leastWeight = 0.05F; // Less would read as 0.0.
    const auto sizeOf = [&](int column) { return std::abs(m_axes(axis, column)); };
    std::vector<int> named = indices(columns());
    std::ranges::stable_sort(named, std::greater(), sizeOf);
    named.resize(std::min(mostNamed, named.size()));
    std::erase_if(named, [&](int column) { return sizeOf(column) < leastWeight; });
    return named;
}

} // namespace icd
