#include "core/learners/decision_tree.h"

#include <cmath>
#include <queue>
#include <span>

namespace icd {
namespace {

/// A smaller fall in impurity, as a share of the node's, is rounding error.
constexpr double leastGain = 1e-9;

/// All that an impurity needs to know of some rows' targets. Adding or removing a row costs the same for any number.
struct Tally {
    Eigen::ArrayXd sums;
    double squares = 0;
    int rows = 0;

    Tally(const Matrix& targets, std::span<const int> members) : sums(Eigen::ArrayXd::Zero(targets.cols()))
    {
        for (const int row : members)
            add(targets, row, 1);
    }

    void add(const Matrix& targets, int row, int sign)
    {
        for (Eigen::Index output = 0; output < sums.size(); ++output) {
            const double target = targets(row, output);
            sums[output] += sign * target;
            squares += sign * target * target;
        }
        rows += sign;
    }

    /// The impurity, times the rows.
    double total(Impurity impurity) const
    {
        if (impurity == Impurity::ErrorRate)
            return rows - sums.maxCoeff();
        if (impurity == Impurity::Entropy)
            return -sums.unaryExpr([&](double count) { return count > 0 ? count * std::log(count / rows) : 0; }).sum();
        return squares - sums.square().sum() / rows; // Gini's Σ p(1 − p) is the squared error of one-hot targets.
    }
};

/// Moves the rows from right to left one at a time, and offers a cut wherever the value changes.
void sweep(const SortedColumns& columns, int column, std::span<const int> order, const Matrix& targets, Tally right,
           const TreeLimits& limits, const auto& offer)
{
    const int rows = right.rows;
    Tally left(targets, {});
    for (int place = 0; place + limits.leafRows < rows; ++place) {
        left.add(targets, order[place], 1);
        right.add(targets, order[place], -1);
        const double value = columns.cells(order[place], column);
        const double next = columns.cells(order[place + 1], column);
        if (left.rows >= limits.leafRows && next > value)
            offer(Cut{column, (value + next) / 2, (left.total(limits.impurity) + right.total(limits.impurity)) / rows});
    }
}

/// A leaf that is worth splitting. Its rows lie together in every column's order, from `first` on.
struct Bud {
    double gain = 0;
    int node = 0;
    int first = 0;
    Cut cut;

    bool operator<(const Bud& other) const { return std::pair(gain, other.node) < std::pair(other.gain, node); }
};

} // namespace

SortedColumns::SortedColumns(const Matrix& features) : cells(features), orders(features.rows(), features.cols())
{
    for (int column = 0; column < cells.cols(); ++column) {
        const std::span order(orders.col(column).data(), orders.rows());
        std::iota(order.begin(), order.end(), 0);
        std::ranges::stable_sort(order, {}, [&](int row) { return cells(row, column); });
    }
}

DecisionTree::DecisionTree(const SortedColumns& columns, const Matrix& targets, const TreeLimits& limits,
                           const StopToken& stop)
{
    Eigen::MatrixXi orders = columns.orders;
    std::priority_queue<Bud> buds;
    const auto addLeaf = [&](int first, int rows) {
        const Tally tally(targets, std::span(&orders(first, 0), rows));
        const double impurity = tally.total(limits.impurity) / rows;
        Cut best;
        for (int column = 0; column < orders.cols() && impurity > leastGain; ++column) {
            stop.check();
            sweep(columns, column, std::span(&orders(first, column), rows), targets, tally, limits,
                  [&](const Cut& cut) { best = cut.impurity < best.impurity ? cut : best; });
        }
        if (best.impurity < impurity * (1 - leastGain))
            buds.push({rows * (impurity - best.impurity), static_cast<int>(m_nodes.size()), first, best});
        m_nodes.push_back({(tally.sums / rows).cast<float>().transpose(), rows, impurity});
    };

    addLeaf(0, static_cast<int>(targets.rows()));
    while (splits() < limits.splits && !buds.empty()) {
        const Bud bud = buds.top();
        buds.pop();
        const int rows = m_nodes[bud.node].rows;
        const auto goesLeft = [&](int row) { return columns.cells(row, bud.cut.column) <= bud.cut.threshold; };
        int rightRows = 0;
        for (int column = 0; column < orders.cols(); ++column) // Both sides stay sorted.
            rightRows = static_cast<int>(
                std::ranges::stable_partition(std::span(&orders(bud.first, column), rows), goesLeft).size());
        m_nodes[bud.node].cut = bud.cut;
        m_nodes[bud.node].left = static_cast<int>(m_nodes.size());
        addLeaf(bud.first, rows - rightRows);
        addLeaf(bud.first + rows - rightRows, rightRows);
    }
}

Matrix DecisionTree::predict(const Matrix& rows, int splits) const
{
    Matrix answers(rows.rows(), m_nodes[0].mean.size());
    for (Eigen::Index row = 0; row < rows.rows(); ++row) {
        const TreeNode* node = m_nodes.data();
        while (isSplit(*node, splits))
            node = &m_nodes[node->left + (rows(row, node->cut.column) <= node->cut.threshold ? 0 : 1)];
        answers.row(row) = node->mean;
    }
    return answers;
}

std::vector<Cut> candidateCuts(const SortedColumns& columns, int column, const Matrix& targets,
                               const TreeLimits& limits)
{
    const std::span order(columns.orders.col(column).data(), columns.orders.rows());
    std::vector<Cut> cuts;
    sweep(columns, column, order, targets, Tally(targets, order), limits, [&](const Cut& cut) { cuts.push_back(cut); });
    return cuts;
}

} // namespace icd
