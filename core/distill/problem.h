#pragma once

#include "core/base/min_group.h"
#include "core/base/number_link.h"
#include "core/nn/target/target.h"

#include <functional>

namespace icd {

struct Teacher;

/// The values that a categorical column can take: `first`, `first + spacing` and so on.
struct CategoryGrid {
    int column = 0;
    int count = 0;
    float first = 0;
    float spacing = 1;
};

/// Where a learner wants a column for each category, one with more keeps its ordered codes.
inline constexpr int mostOneHotColumns = 1000;

/// The values that a numeric column's cells are to end on.
struct CellLevels {
    int column = 0;
    std::vector<float> values; ///< Rising.
    int oneHotGroup = -1;      ///< Of the columns that share one, exactly one has its higher value.
};

/// All that a distiller sees. There is no place for the test rows' labels, so they can influence nothing.
struct DistillProblem {
    const LabelledRows& training;
    const LabelledRows& validation;
    std::vector<CategoryGrid> categories = {};
    std::vector<CellLevels> levels =
        {};                           ///< Empty if numbers are free. A numeric label is the column after the features.
    const Teacher* teacher = nullptr; ///< Without one, the points learn the training rows' own labels.
    /// Training rows with the same entry share a fold. Empty if each is alone.
    std::vector<int> bundles = {};
    /// Features alone, of later rows that are to be learnt in the end. Curves and knots must reach them.
    Matrix later = {};

    MinGroup group = {}; ///< Of the training rows.
    /// For each cell, the numbers that stand for groups, of which knots and limits are made. Empty if any may be.
    std::vector<std::vector<float>> landmarks = {};
    std::vector<float> labelRange = {};
    std::vector<float> logLink = {}; ///< The teacher's targets are then in its logarithms.
    std::vector<int> dateColumns = {};
    /// Columns that are written as one, a date and its parts, and what takes rows to the nearest that can be.
    std::vector<int> tiedColumns = {};
    std::function<Matrix(const Matrix&)> tie = {};
    const LabelledRows* realRows = nullptr; ///< The training rows as they are, where those are cross-fitted.

    std::span<const float> landmarksOf(int column) const
    {
        return landmarks.empty() ? std::span<const float>() : landmarks[column];
    }

    /// For a numeric label that has landmarks. The edges are the outermost of those that the training rows reach.
    Matrix extrapolation() const
    {
        if (labelRange.empty())
            return {};
        Matrix edges(2, training.columns());
        edges << training.features.colwise().minCoeff(), training.features.colwise().maxCoeff();
        for (int column = 0; column < edges.cols(); ++column) {
            const std::span<const float> own = landmarksOf(column);
            if (own.empty())
                edges.col(column) << -1e15F, 1e15F;
            else
                edges.col(column) << *std::lower_bound(own.begin(), own.end() - 1, edges(0, column)),
                    std::upper_bound(own.begin() + 1, own.end(), edges(1, column))[-1];
        }
        edges.row(1) = edges.colwise().maxCoeff().eval(); // They cross if all rows lie between two landmarks.
        return extrapolationFor(training, edges, dateColumns);
    }

    /// [2, cells]: the least and the greatest that a point may have.
    Matrix cellRange() const
    {
        const Matrix cells = training.cells();
        Matrix range(2, cells.cols());
        range << cells.colwise().minCoeff(), cells.colwise().maxCoeff();
        for (int column = 0; column < cells.cols(); ++column) {
            if (const std::span<const float> own = landmarksOf(column); !own.empty())
                range.col(column) << own.front(), own.back();
        }
        return range;
    }

    /// The first training rows' cells in one column, and as large a share of the later ones.
    std::vector<float> sampleOf(int column) const
    {
        const int count = std::min(20'000, training.size());
        const auto own = training.features.col(column).head(count);
        std::vector<float> cells(own.begin(), own.end());
        for (Eigen::Index row = 0; row < later.rows() * count / training.size(); ++row)
            cells.push_back(later(row, column));
        return cells;
    }
};

} // namespace icd
