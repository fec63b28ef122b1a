#include "core/learners/ensemble/category_statistics.h"

#include "core/base/place_grid.h"
#include "core/base/random.h"

#include <Eigen/Eigenvalues>
#include <unordered_map>
#include <utility>

namespace icd {
namespace {

constexpr int mostTargetColumns = 3;
constexpr std::size_t mostPairedColumns = 10;
constexpr double leastPairGain = 10; // A chi-squared statistic with one degree of freedom.
constexpr float oneHotScale = 1.5F;

/// A category for each row, or -1.
struct CategoryCodes {
    std::vector<int> ofRow;
    int count = 0;
};

/// Those that no learnt row has are unknown.
CategoryCodes pairsOf(const CategoryCodes& first, const CategoryCodes& second, int learnt)
{
    std::unordered_map<std::int64_t, int> seen;
    CategoryCodes pairs{std::vector(first.ofRow.size(), -1)};
    for (int row = 0; row < std::ssize(pairs.ofRow); ++row) {
        if (first.ofRow[row] < 0 || second.ofRow[row] < 0)
            continue;
        const std::int64_t key = std::int64_t{first.ofRow[row]} * second.count + second.ofRow[row];
        if (row < learnt)
            pairs.ofRow[row] = seen.try_emplace(key, seen.size()).first->second;
        else if (const auto found = seen.find(key); found != seen.end())
            pairs.ofRow[row] = found->second;
    }
    pairs.count = static_cast<int>(seen.size());
    return pairs;
}

class CategoryColumns {
public:
    explicit CategoryColumns(const Fold& fold)
        : m_targets(outputTargets(fold.learnt)), m_weights(fold.learnt.weightColumn()),
          m_order(indices(fold.learnt.size()))
    {
        m_targets.rowwise() -= fold.learnt.meanTargets().tail(m_targets.cols());
        Random(fold.seed, Stream::Teacher, 4).shuffle(m_order);
    }

    /// [rows, up to mostTargetColumns], shrunk towards the mean of all rows.
    Matrix meanTargets(const CategoryCodes& codes, bool isOrdered, float priorRows) const
    {
        const Matrix targets = leadingTargets(codes);
        Matrix sums = Matrix::Zero(codes.count, targets.cols());
        std::vector<float> sizes(codes.count, priorRows);
        Matrix means = Matrix::Zero(std::ssize(codes.ofRow), targets.cols());
        for (const int row : m_order) {
            if (const int code = codes.ofRow[row]; code >= 0) {
                means.row(row) = sums.row(code) / sizes[code];
                sums.row(code) += m_weights[row] * targets.row(row);
                sizes[code] += m_weights[row];
            }
        }

        for (Eigen::Index row = isOrdered ? targets.rows() : 0; row < means.rows(); ++row) {
            if (const int code = codes.ofRow[row]; code >= 0)
                means.row(row) = sums.row(code) / sizes[code];
        }
        return means;
    }

    /// The logarithm of how many other learnt rows share each row's category.
    Matrix logCounts(const CategoryCodes& codes) const
    {
        std::vector<float> sizes(codes.count + 1);
        for (const int row : m_order)
            sizes[codes.ofRow[row] + 1] += codes.ofRow[row] < 0 ? 0 : 1;
        Matrix counts(std::ssize(codes.ofRow), 1);
        for (int row = 0; row < counts.rows(); ++row)
            counts(row) = std::max(1.0F, sizes[codes.ofRow[row] + 1] + (row < m_targets.rows() ? 0 : 1));
        return counts.array().log();
    }

    /// A score test of what `means` tell about the targets beyond the `known` columns.
    double gainOf(const Matrix& means, const Matrix& known) const
    {
        const Eigen::MatrixXf inputs = known.topRows(m_targets.rows());
        const Eigen::MatrixXf gram =
            inputs.transpose() * inputs + 1e-3F * Eigen::MatrixXf::Identity(inputs.cols(), inputs.cols());
        Eigen::MatrixXf own = means.topRows(m_targets.rows());
        own -= inputs * gram.ldlt().solve(inputs.transpose() * own);
        return (own.transpose() * m_targets).squaredNorm() /
               (own.squaredNorm() * m_targets.array().square().mean() + 1e-12);
    }

private:
    /// Among many classes, the directions in which the categories differ most.
    Matrix leadingTargets(const CategoryCodes& codes) const
    {
        if (m_targets.cols() <= mostTargetColumns)
            return m_targets;
        Eigen::MatrixXf sums = Eigen::MatrixXf::Zero(codes.count + 1, m_targets.cols());
        Eigen::VectorXf sizes = Eigen::VectorXf::Constant(codes.count + 1, 5);
        for (const int row : m_order) {
            sums.row(codes.ofRow[row] + 1) += m_targets.row(row);
            ++sizes[codes.ofRow[row] + 1];
        }
        const Eigen::MatrixXf between = sums.transpose() * sizes.cwiseInverse().asDiagonal() * sums;
        return m_targets * Eigen::SelfAdjointEigenSolver<Eigen::MatrixXf>(between).eigenvectors().rightCols(
                               std::clamp(codes.count - 1, 1, mostTargetColumns));
    }

    Matrix m_targets; ///< Centred.
    Eigen::ArrayXf m_weights;
    std::vector<int> m_order;
};

/// Rows that are not learnt can lie far out where the others hardly vary, so they are held to 8 deviations.
Matrix standardisedBy(Matrix columns, int learnt)
{
    columns.rowwise() -= columns.topRows(learnt).colwise().mean().eval();
    const Eigen::RowVectorXf spreads = columns.topRows(learnt).colwise().norm() / std::sqrt(static_cast<float>(learnt));
    return (columns * (spreads.array() + 1e-6F).inverse().matrix().asDiagonal()).cwiseMax(-8).cwiseMin(8);
}

Matrix sideBySide(const std::vector<Matrix>& parts)
{
    Eigen::Index width = 0;
    for (const Matrix& part : parts)
        width += part.cols();
    Matrix joined(parts.front().rows(), width);
    width = 0;
    for (const Matrix& part : parts)
        joined.middleCols(std::exchange(width, width + part.cols()), part.cols()) = part;
    return joined;
}

} // namespace

Matrix withCategoriesAsNumbers(const Fold& fold, CategoryUse use)
{
    const CategoryColumns columns(fold);
    const int learnt = fold.learnt.size();
    std::vector<Matrix> parts;
    std::vector<std::pair<CategoryCodes, Matrix>> many;
    for (int column = 0; column < fold.rows.cols(); ++column) {
        const int count = fold.categories[column];
        const auto cells = fold.rows.col(column);
        if (count == 0) {
            parts.emplace_back(cells);
            continue;
        }
        const CategoryCodes codes{{cells.begin(), cells.end()}, count};
        if (count > fewCategories) {
            many.emplace_back(codes, columns.meanTargets(codes, true, 3));
            parts.push_back(standardisedBy(many.back().second, learnt));
            parts.push_back(standardisedBy(columns.logCounts(codes), learnt));
        } else if (use == CategoryUse::Splits) {
            parts.push_back(columns.meanTargets(codes, false, 1));
        } else {
            for (int code = count == 2 ? 1 : 0; code < count; ++code)
                parts.emplace_back(
                    ((cells.array() == static_cast<float>(code)).cast<float>() - 1.0F / static_cast<float>(count)) *
                    (count == 2 ? 2 : oneHotScale));
        }
    }
    many.resize(std::min<std::size_t>(many.size(), mostPairedColumns));
    for (std::size_t first = 0; first < many.size(); ++first) {
        for (std::size_t second = 0; second < first; ++second) {
            const CategoryCodes pairs = pairsOf(many[first].first, many[second].first, learnt);
            const Matrix means = columns.meanTargets(pairs, true, 2);
            if (columns.gainOf(means, sideBySide({many[first].second, many[second].second})) < leastPairGain)
                continue;
            parts.push_back(standardisedBy(means, learnt));

            parts.push_back(standardisedBy(columns.logCounts(pairs), learnt));
        }
    }
    return sideBySide(parts);
}

} // namespace icd
