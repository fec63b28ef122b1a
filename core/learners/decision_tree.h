#pragma once

#include "core/base/error.h"
#include "core/base/rows.h"

#include <cstdint>
#include <limits>

namespace icd {

/// The first three need one-hot targets.
enum class Impurity : std::uint8_t { ErrorRate, Gini, Entropy, SquaredError };

struct TreeLimits {
    Impurity impurity = Impurity::Gini;
    int splits = 15;  ///< At most.
    int leafRows = 1; ///< At least.
};

/// Rows in the order of each column. A tree sorts nothing else, and boosting's trees all share one.
struct SortedColumns {
    explicit SortedColumns(const Matrix& features);

    Eigen::MatrixXf cells;  ///< [rows, columns], with each column in one piece.
    Eigen::MatrixXi orders; ///< The same shape: the rows of each column, from its least value up.
};

struct Cut {
    int column = -1;
    double threshold = 0; ///< Midway between two neighbouring values. Rows up to it go left.
    double impurity = std::numeric_limits<double>::infinity(); ///< Of the two sides, weighted by their sizes.
};

struct TreeNode {
    Eigen::RowVectorXf mean; ///< Of its rows' targets, which for classes are their shares.
    int rows = 0;
    double impurity = 0;
    Cut cut = {};
    int left = -1; ///< The right child comes next. -1 for a leaf.
};

/// A greedy tree for classes or numbers. It always splits next where the total impurity falls most.
class DecisionTree {
public:
    static constexpr int allSplits = std::numeric_limits<int>::max();

    /// `targets` is [rows, outputs].
    DecisionTree(const SortedColumns& columns, const Matrix& targets, const TreeLimits& limits,
                 const StopToken& stop = {});

    /// The root, and then the two children of each split in turn.
    const std::vector<TreeNode>& nodes() const { return m_nodes; }
    int splits() const { return static_cast<int>(m_nodes.size() / 2); }
    /// Whether one of the first `splits` splits divides the node.
    static bool isSplit(const TreeNode& node, int splits) { return node.left >= 0 && node.left / 2 < splits; }

    /// Rows [m, columns] to [m, outputs], by the tree as it was after that many splits.
    Matrix predict(const Matrix& rows, int splits = allSplits) const;

private:
    std::vector<TreeNode> m_nodes;
};

/// Every cut of one column that a root would weigh, from left to right.
std::vector<Cut> candidateCuts(const SortedColumns& columns, int column, const Matrix& targets,
                               const TreeLimits& limits);

} // namespace icd
