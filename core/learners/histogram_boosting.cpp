#include "core/learners/histogram_boosting.h"

#include "core/base/metrics/metrics.h"
#include "core/base/random.h"

#include <memory>
#include <span>

namespace icd {
namespace {

constexpr int mostBins = 255;
constexpr float leafPenalty = 1;
constexpr float leastLeafWeight = 0.5F;
constexpr double rowShare = 0.8;
constexpr double columnShare = 0.6;
constexpr float numberWeight = 0.15F; // Of a row with a numeric label, so that those two mean what they do for classes.
constexpr int patienceRounds = 30;    // For early stopping.
constexpr double mostCellVisits = 6e8; // Rows × columns × trees. It bounds the time without asking a clock.

struct BoostedNode {
    int column = -1; ///< -1 for a leaf.
    float value = 0; ///< A threshold, up to which rows go left, or a leaf's score.
    int left = 0;    ///< The right child comes next.
};

using BoostedTree = std::vector<BoostedNode>;

void addScores(const BoostedTree& tree, const Matrix& rows, Matrix& scores, int output)
{
    for (Eigen::Index row = 0; row < rows.rows(); ++row) {
        const BoostedNode* node = tree.data();
        while (node->column >= 0)
            node = &tree[node->left + (rows(row, node->column) > node->value ? 1 : 0)];
        scores(row, output) += node->value;
    }
}

Matrix softmaxOf(const Matrix& scores)
{
    const Matrix odds = (scores.colwise() - scores.rowwise().maxCoeff()).array().exp();
    const Eigen::ArrayXf totals = odds.rowwise().sum();
    return odds.array().colwise() / totals;
}

Answers answersOfScores(Task task, const Matrix& scores)
{
    return {task, task == Task::Regression ? scores : softmaxOf(scores)};
}

Eigen::RowVectorXf bestConstant(const LabelledRows& training)
{
    if (training.isRegression())
        return Eigen::RowVectorXf::Constant(1, training.labels.numberColumn().mean());
    Eigen::RowVectorXf counts = Eigen::RowVectorXf::Ones(training.labels.classCount());
    for (const int label : training.labels.classes())
        ++counts[label];
    return counts.array().log();
}

/// [rows, 2]: each row's negative gradient and its hessian, in one output.
Matrix gradientsAndHessians(const LabelledRows& training, const Matrix& answers, int output)
{
    Matrix derivatives(training.size(), 2);
    for (int row = 0; row < training.size(); ++row) {
        const float answer = answers(row, output);
        const float residual = training.labels.target(row, output) - answer;
        if (training.isRegression())
            derivatives.row(row) << numberWeight * residual, numberWeight;
        else
            derivatives.row(row) << residual, answer * (1 - answer);
    }
    return derivatives;
}

/// Grows one tree at a time, always at the leaf where the loss falls most.
class Grower {
public:
    Grower(const Matrix& features, float shrinkage, const StopToken& stop)
        : m_bins(features.rows(), features.cols()), m_shrinkage(shrinkage),
          m_leaves(std::clamp(static_cast<int>(features.rows()) / 150, 6, 200))
    {
        for (int column = 0; column < features.cols(); ++column) {
            stop.check();
            std::vector<float> sorted(features.col(column).begin(), features.col(column).end());
            std::ranges::sort(sorted);
            // A value that many rows share takes one bin, which leaves the others to the rest.
            sorted.erase(std::ranges::unique(sorted).begin(), sorted.end());
            std::vector<float>& edges = m_edges.emplace_back();
            const std::size_t bins = std::min<std::size_t>(sorted.size(), mostBins);
            for (std::size_t bin = 1; bin < bins; ++bin)
                edges.push_back((sorted[bin * sorted.size() / bins - 1] + sorted[bin * sorted.size() / bins]) / 2);
            for (int row = 0; row < features.rows(); ++row)
                m_bins(row, column) =
                    static_cast<std::uint8_t>(std::ranges::lower_bound(edges, features(row, column)) - edges.begin());
        }
    }

    BoostedTree grow(const Matrix& derivatives, Random& random)
    {
        m_columns = indices(static_cast<int>(m_bins.cols()));
        random.shuffle(m_columns);
        m_columns.resize(std::max(std::min<std::size_t>(m_columns.size(), 3),
                                  static_cast<std::size_t>(columnShare * static_cast<double>(m_columns.size()))));
        std::vector<int> rows = indices(static_cast<int>(m_bins.rows()));
        std::erase_if(rows, [&](int) { return !random.chance(rowShare); });

        BoostedTree tree(1);
        std::vector<Leaf> leaves;
        leaves.push_back(leafOf(0, rows, histogramOf(rows, derivatives)));
        while (std::ssize(leaves) < m_leaves) {
            Leaf& parent = *std::ranges::max_element(leaves, {}, &Leaf::gain);
            if (parent.gain <= 0)
                break;
            const auto left = static_cast<int>(tree.size());
            tree[parent.node] = {parent.column, m_edges[parent.column][parent.bin], left};
            tree.resize(left + 2);
            const auto right =
                std::ranges::partition(parent.rows, [&](int row) { return m_bins(row, parent.column) <= parent.bin; });
            const std::array<std::span<int>, 2> sides{parent.rows.first(parent.rows.size() - right.size()),
                                                      std::span(right)};
            const int small = sides[0].size() < sides[1].size() ? 0 : 1;
            Eigen::Array2Xf histogram = histogramOf(sides.at(small), derivatives);
            parent = leafOf(left + 1 - small, sides.at(1 - small), parent.histogram - histogram);
            leaves.push_back(leafOf(left + small, sides.at(small), std::move(histogram)));
        }
        for (const Leaf& leaf : leaves)
            tree[leaf.node].value = m_shrinkage * leaf.sums[0] / (leaf.sums[1] + leafPenalty);
        return tree;
    }

private:
    struct Leaf {
        int node = 0;
        std::span<int> rows;
        Eigen::Array2Xf histogram; ///< The gradients and hessians in each bin of each of m_columns.
        Eigen::Array2f sums = {};
        float gain = 0; ///< Of its best cut, which is after `bin` of `column`.
        int column = 0;
        int bin = 0;
    };

    int binsOf(int column) const { return static_cast<int>(m_edges[column].size()) + 1; }

    Eigen::Array2Xf histogramOf(std::span<const int> rows, const Matrix& derivatives) const
    {
        std::vector<int> starts{0};
        for (const int column : m_columns)
            starts.push_back(starts.back() + binsOf(column));
        Eigen::Array2Xf histogram = Eigen::Array2Xf::Zero(2, starts.back());
        for (const int row : rows) {
            const Eigen::Array2f ofRow(derivatives(row, 0), derivatives(row, 1));
            const std::uint8_t* bins = &m_bins(row, 0);
            for (std::size_t slot = 0; slot < m_columns.size(); ++slot)
                histogram.col(starts[slot] + bins[m_columns[slot]]) += ofRow;
        }
        return histogram;
    }

    Leaf leafOf(int node, std::span<int> rows, Eigen::Array2Xf histogram) const
    {
        Leaf leaf{node, rows, std::move(histogram)};
        leaf.sums = leaf.histogram.leftCols(binsOf(m_columns[0])).rowwise().sum();
        const auto structureScore = [](const Eigen::Array2f& sums) {
            return sums[0] * sums[0] / (sums[1] + leafPenalty);
        };
        const float unsplit = structureScore(leaf.sums);
        int start = 0;
        for (const int column : m_columns) {
            Eigen::Array2f left = Eigen::Array2f::Zero();
            for (int bin = 0; bin + 1 < binsOf(column) && leaf.sums[1] - left[1] >= leastLeafWeight; ++bin) {
                left += leaf.histogram.col(start + bin);
                if (std::min(left[1], leaf.sums[1] - left[1]) < leastLeafWeight)
                    continue;
                if (const float gain = structureScore(left) + structureScore(leaf.sums - left) - unsplit;
                    gain > leaf.gain)
                    std::tie(leaf.gain, leaf.column, leaf.bin) = std::tuple(gain, column, bin);
            }
            start += binsOf(column);
        }
        return leaf;
    }

    Eigen::Matrix<std::uint8_t, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor> m_bins;
    std::vector<std::vector<float>> m_edges;
    float m_shrinkage;
    int m_leaves;
    std::vector<int> m_columns; ///< Those that this tree may use.
};

} // namespace

BoostedTrees fitHistogramBoosting(const LabelledRows& training, const LabelledRows& validation, std::uint64_t seed,
                                  std::optional<int> rounds, const StopToken& stop, const Matrix& earlier)
{
    const Task task = training.task();
    Eigen::RowVectorXf start = bestConstant(training);
    const int firstOutput = start.size() == 2 ? 1 : 0; // Of two scores, one can stay as it starts.
    const int outputs = static_cast<int>(start.size()) - firstOutput;
    const double affordable =
        mostCellVisits / (std::max(2000.0, 1.0 * training.size()) * std::max(10, training.columns()) * outputs);
    const int mostRounds =
        rounds.value_or(affordable < patienceRounds ? 0 : static_cast<int>(std::min(1000.0, affordable)));
    if (mostRounds == 0)
        return {};

    Matrix scores = start.replicate(training.size(), 1);
    Matrix watched = start.replicate(validation.size(), 1);
    if (earlier.size() > 0) {
        start.setZero();
        scores = earlier.topRows(training.size());
        watched = earlier.bottomRows(validation.size());
    }
    // Where few rounds can be afforded, each goes further.
    Grower grower(training.features, static_cast<float>(std::clamp(20 / affordable, 0.1, 0.3)), stop);
    Random random(seed, Stream::Teacher);
    const auto trees = std::make_shared<std::vector<BoostedTree>>();
    int bestRounds = 0;
    Matrix bestScores = scores;
    double bestLoss = std::numeric_limits<double>::infinity();
    for (int round = 0; round < std::min(mostRounds, bestRounds + patienceRounds); ++round) {
        const Matrix answers = answersOfScores(task, scores).outputs();
        for (int output = firstOutput; output < start.size(); ++output) {
            stop.check();
            const BoostedTree& tree =
                trees->emplace_back(grower.grow(gradientsAndHessians(training, answers, output), random));
            addScores(tree, training.features, scores, output);
            addScores(tree, validation.features, watched, output);
        }
        const double loss = training.isRegression() ? score(Answers::ofNumbers(watched), validation.labels).loss()
                                                    : logLoss(softmaxOf(watched), validation.labels.classes());
        if (rounds || loss < bestLoss - 1e-5)
            std::tie(bestLoss, bestRounds, bestScores) = std::tuple(loss, round + 1, scores);
    }
    trees->resize(static_cast<std::size_t>(bestRounds) * outputs);
    const auto predict = [=](const Matrix& rows, const StopToken& token) {
        Matrix sums = start.replicate(rows.rows(), 1);
        for (int tree = 0; tree < std::ssize(*trees); ++tree) {
            token.check();
            addScores((*trees)[tree], rows, sums, firstOutput + tree % outputs);
        }
        return answersOfScores(task, sums);
    };
    return {predict, bestRounds, answersOfScores(task, bestScores).outputs()};
}

} // namespace icd
