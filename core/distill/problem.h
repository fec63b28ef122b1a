#pragma once

#include "core/base/min_group.h"
#include "core/nn/target/target.h"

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
    const LabelledRows* realRows = nullptr; ///< The training rows as they are, where those are cross-fitted.

    std::span<const float> landmarksOf(int column) const
    {
        return landmarks.empty() ? std::span<const float>() : landmarks[column];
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
