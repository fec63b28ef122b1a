#include "core/learners/ensemble/extra_trees.h"

#include "core/base/random.h"
#include "core/learners/ensemble/category_statistics.h"

#include <span>

namespace icd {
namespace {

constexpr int extraTrees = 30; // In each fold.
constexpr std::size_t mostRowsPerTree = 15'000;
constexpr int leastLeafRows = 2;

struct RandomCut {
    const float* cells = nullptr; ///< Its column's. Null if there is no cut.
    float threshold = 0;
    /// Over both sides, the squared class counts or label sums, divided by the rows: the impurity, turned round.
    double purity = 0;
};

/// Brings the rows that go left to the front, with no branch to mispredict, and returns how many they are.
std::size_t partitionBy(const RandomCut& cut, std::span<int> rows)
{
    std::size_t left = 0;
    for (int& row : rows) {
        const std::size_t goesLeft = cut.cells[row] <= cut.threshold ? 1 : 0;
        std::swap(row, rows[left]);
        left += goesLeft;
    }
    return left;
}

class ExtraTreeGrower {
public:
    explicit ExtraTreeGrower(const Fold& fold)
        : m_cells(withCategoriesAsNumbers(fold, CategoryUse::Splits)),
          m_isRegression(fold.learnt.task() == Task::Regression),
          m_slots(m_isRegression ? std::vector<int>(fold.learnt.size()) : fold.learnt.classes()),
          m_weights(fold.learnt.weightColumn()),
          m_amounts(m_isRegression ? Eigen::ArrayXf(m_weights * fold.learnt.numberColumn().array()) : m_weights),
          m_sums(fold.learnt.targetCount()), m_left(m_sums.size()), m_random(fold.seed, Stream::Teacher, 1)
    {
    }

    /// Adds one tree's means to `answers` [rows, targets].
    void addTree(Matrix& answers)
    {
        std::vector<int> rows = indices(static_cast<int>(m_slots.size()));
        std::vector<int> asked = indices(static_cast<int>(answers.rows()));
        if (rows.size() > mostRowsPerTree) {
            m_random.shuffle(rows);
            rows.resize(mostRowsPerTree);
        }
        std::vector<std::pair<std::span<int>, std::span<int>>> open{{rows, asked}};
        while (!open.empty()) {
            const auto [own, queries] = open.back();
            open.pop_back();
            m_sums.setZero();
            m_size = 0;
            for (const int row : own) {
                m_sums[m_slots[row]] += m_amounts[row];
                m_size += m_weights[row];
            }
            const bool isDone =
                std::ssize(own) < std::ptrdiff_t{2} * leastLeafRows || (!m_isRegression && m_sums.maxCoeff() == m_size);
            const RandomCut cut = isDone ? RandomCut() : drawCut(own);
            if (cut.cells == nullptr) {
                for (Eigen::Index slot = 0; slot < m_sums.size(); ++slot) {
                    const float mean = m_sums[slot] / m_size;
                    for (const int query : mean == 0 ? std::span<int>() : queries)
                        answers(query, slot) += mean;
                }
                continue;
            }
            const std::size_t leftRows = partitionBy(cut, own);
            const std::size_t leftQueries = partitionBy(cut, queries);
            open.emplace_back(own.first(leftRows), queries.first(leftQueries));
            open.emplace_back(own.subspan(leftRows), queries.subspan(leftQueries));
        }
    }

private:
    /// The best of √F cuts, or for a numeric label up to F/2, each at a random place in a random column that varies
    /// among `rows`.
    RandomCut drawCut(std::span<const int> rows)
    {
        const auto columns = static_cast<int>(m_cells.cols());
        const double root = std::sqrt(columns);
        auto wanted = static_cast<int>(std::ceil(root * (m_isRegression ? std::clamp(root / 2, 1.0, 3.0) : 1)));
        RandomCut best;
        for (int tries = 4 * wanted + 8; wanted > 0 && tries > 0; --tries) {
            const float* cells = m_cells.col(m_random.below(columns)).data();
            float low = cells[rows[0]];
            float high = low;
            for (const int row : rows) {
                low = std::min(low, cells[row]);
                high = std::max(high, cells[row]);
            }
            if (low == high)
                continue;
            --wanted;
            const auto threshold = static_cast<float>(m_random.uniform(low, high));
            m_left.setZero();
            float leftRows = 0;
            float leftSize = 0;
            for (const int row : rows) {
                const auto isBelow = static_cast<float>(cells[row] <= threshold);
                m_left[m_slots[row]] += isBelow * m_amounts[row];
                leftRows += isBelow;
                leftSize += isBelow * m_weights[row];
            }
            const float rightRows = static_cast<float>(rows.size()) - leftRows;
            if (std::min(leftRows, rightRows) < leastLeafRows || leftSize >= m_size)
                continue;
            if (const double purity =
                    m_left.squaredNorm() / leftSize + (m_sums - m_left).squaredNorm() / (m_size - leftSize);
                purity > best.purity)
                best = {cells, threshold, purity};
        }
        return best;
    }

    Eigen::MatrixXf m_cells; ///< With each column in one piece.
    bool m_isRegression;
    std::vector<int> m_slots; ///< The target to which each learnt row adds,
    Eigen::ArrayXf m_weights; ///< how much it counts,
    Eigen::ArrayXf m_amounts; ///< and how much it adds.
    Eigen::VectorXf m_sums;   ///< Of the node at hand, as is the weight.
    float m_size = 0;
    Eigen::VectorXf m_left;
    Random m_random;
};

} // namespace

Matrix extraTreesMeans(const Fold& fold, const StopToken& stop)
{
    ExtraTreeGrower grower(fold);
    Matrix answers = Matrix::Zero(fold.size(), fold.learnt.targetCount());
    for (int tree = 0; tree < extraTrees; ++tree) {
        stop.check();
        grower.addTree(answers);
    }
    return answers.rightCols(fold.outputs()) / extraTrees;
}

} // namespace icd
