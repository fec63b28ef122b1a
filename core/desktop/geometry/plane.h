#pragma once

#include "core/base/rows.h"

#include <array>
#include <cstdint>
#include <memory>

namespace icd {

/// A rectangle of a plane. Like all geometry, it is in the model's standardised units.
struct Region {
    float left = -1;
    float right = 1;
    float bottom = -1;
    float top = 1;

    float width() const { return right - left; }
    float height() const { return top - bottom; }
    Eigen::Vector2f centre() const { return {(left + right) / 2, (bottom + top) / 2}; }
    Region shifted(const Eigen::Vector2f& by) const
    {
        return {left + by.x(), right + by.x(), bottom + by.y(), top + by.y()};
    }
    /// `anchor` stays where it is. The zoom stops before floats get too coarse, or the data a mere speck.
    Region scaled(float factor, const Eigen::Vector2f& anchor) const;
    bool operator==(const Region&) const = default;
};

/// The positions [n, 2], with a margin. A few that lie very far from the rest are left outside.
Region regionAround(const Matrix& positions);

class NeighbourMap;

/// A two-dimensional view of rows.
class Plane {
public:
    static constexpr int noColumn = -1;
    enum class Kind : std::uint8_t { Columns, Principal, Separating, Neighbours };

    Plane() = default;
    /// The same column twice gives a line, along which each class has its own lane, or a numeric label is the height.
    /// Rows are drawn scattered over a width of `jitter` on each axis, so that equal ones do not hide each other.
    static Plane ofColumns(int x, int y, int columns, std::array<float, 2> jitter = {});
    static Plane ofPrincipalComponents(const Matrix& rows);
    /// The one on which the classes are best told apart, as found from `start`.
    static Plane separating(const LabelledRows& rows, const Plane& start);
    static Plane ofNeighbours(const Matrix& rows);

    /// Positions [n, 2].
    Matrix place(const Matrix& rows) const;
    /// The same as they are drawn, with jitter and lanes.
    Matrix project(const LabelledRows& rows) const;
    /// The rows at positions [n, 2], with everything that the plane does not show at its mean.
    Matrix lift(const Matrix& positions) const;

    /// Directions [n, columns] to [n, 2].
    Matrix projectDirections(const Matrix& directions) const { return directions * m_axes.transpose(); }

    Kind kind() const { return m_kind; }
    /// The column on the horizontal (0) or vertical (1) axis, or `noColumn` for a mixture.
    int column(int axis) const { return m_columns.at(axis); }
    /// Each column's weight in an axis. Among neighbours, its correlation with it.
    Eigen::RowVectorXf weights(int axis) const { return m_axes.row(axis); }
    /// The heaviest few of those, the heaviest first.
    std::vector<int> namedColumns(int axis) const;
    float varianceShare(int axis) const { return m_varianceShares.at(axis); }
    int columns() const { return static_cast<int>(m_axes.cols()); }
    bool isLine() const { return column(0) == column(1) && column(0) != noColumn; }
    /// Whether a straight move of a row is straight on it, so that slices, trails and arrows mean something.
    bool isFlat() const { return m_kind != Kind::Neighbours; }
    bool hidesColumns() const { return columns() > (isLine() ? 1 : 2); }

    bool operator==(const Plane& other) const
    {
        return m_kind == other.m_kind && areEqual(m_axes, other.m_axes) && m_jitter == other.m_jitter;
    }

private:
    Kind m_kind = Kind::Columns;
    Matrix m_axes = Matrix(2, 0); ///< [2, columns], of length 1. The second row is zero for a line.
    std::array<int, 2> m_columns{noColumn, noColumn};
    std::array<float, 2> m_jitter{};
    std::array<float, 2> m_varianceShares{};
    std::shared_ptr<const NeighbourMap> m_neighbours;
};

} // namespace icd
