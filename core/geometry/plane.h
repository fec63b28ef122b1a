#pragma once

#include "core/base/rows.h"

#include <array>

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

/// A two-dimensional view of rows: two of their columns, or their first two principal components.
class Plane {
public:
    static constexpr int noColumn = -1;

    Plane() = default;
    /// The same column twice gives a line, along which each class has its own lane.
    static Plane ofColumns(int x, int y, int columns);
    static Plane ofPrincipalComponents(const Matrix& rows);

    /// Positions [n, 2].
    Matrix project(const LabelledRows& rows) const;
    /// The rows at positions [n, 2], with everything that the plane does not show at its mean.
    Matrix lift(const Matrix& positions) const;
    /// The row nearest to `row` that is shown at (x, y).
    Eigen::RowVectorXf moved(const Eigen::RowVectorXf& row, float x, float y) const;
    /// Directions [n, columns] to [n, 2].
    Matrix projectDirections(const Matrix& directions) const { return directions * m_axes.transpose(); }

    /// The column on the horizontal (0) or vertical (1) axis, or `noColumn` for a principal component.
    int column(int axis) const { return m_columns.at(axis); }
    float varianceShare(int axis) const { return m_varianceShares.at(axis); }
    int columns() const { return static_cast<int>(m_axes.cols()); }
    bool isLine() const { return column(0) == column(1) && column(0) != noColumn; }
    /// Whether it hides some columns, so that a boundary on it is only a slice of the real one.
    bool isSlice() const { return columns() > (isLine() ? 1 : 2); }

    bool operator==(const Plane& other) const { return columns() == other.columns() && m_axes == other.m_axes; }

private:
    Matrix m_axes = Matrix(2, 0); ///< [2, columns], orthonormal. The second row is zero for a line.
    std::array<int, 2> m_columns{noColumn, noColumn};
    std::array<float, 2> m_varianceShares{};
};

} // namespace icd
