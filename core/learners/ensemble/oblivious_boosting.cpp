#include "core/learners/ensemble/oblivious_boosting.h"

#include "core/learners/ensemble/category_statistics.h"
#include "core/learners/ensemble/cut_search.h"

namespace icd {
namespace {

constexpr float usualShrinkage = 0.05F;
constexpr int mostObliviousTrees = 1500;
constexpr double mostCellVisits = 4e9; // Over all rounds. It bounds the time without asking a clock.
constexpr std::uint64_t sampledRowsOf256 = 154;
constexpr float gainNoise = 4;  // In the gains that chance alone gives one cut.
constexpr int watchedEvery = 5; // Rounds.

struct ObliviousTree {
    std::vector<ObliviousCut> cuts;
    Matrix values; ///< [leaves, outputs]
};

void addValues(const Matrix& values, const LeafOfRow& leaves, float* outputs)
{
    const Eigen::Index width = values.cols();
    if (width == 1) {
        for (std::size_t row = 0; row < leaves.size(); ++row)
            outputs[row] += values.data()[leaves[row]];
        return;
    }
    for (std::size_t row = 0; row < leaves.size(); ++row)
        Eigen::Map<Eigen::RowVectorXf>(outputs + row * width, width) += values.row(leaves[row]);
}

/// [outputs, 3]. Among many classes, cuts are chosen for a random sketch of the gradients (Iosipoi and Vakhrushev,
/// 2022), which keeps their cost from growing with the classes.
Matrix sketchFor(int outputs, Random& random)
{
    Matrix sketch = Matrix::Identity(outputs, 3);
    if (outputs > 3) {
        for (float& cell : sketch.reshaped())
            cell = static_cast<float>(random.normal());
        sketch.rowwise() -= sketch.colwise().mean().eval();
        for (int column = 0; column < 3; ++column) {
            for (int earlier = 0; earlier < column; ++earlier)
                sketch.col(column) -= sketch.col(earlier) * sketch.col(earlier).dot(sketch.col(column));
            sketch.col(column).normalize();
        }
    }
    return sketch;
}

/// The rounds of one fold. `Width` is 2 for one output, and otherwise 4.
template <int Width>
class Booster {
public:
    /// Folds differ in depth, which makes their mean better than any one depth's.
    Booster(const Fold& fold, const std::vector<BinnedColumn>& columns, Random& random)
        : m_fold(fold), m_columns(columns), m_random(random), m_targets(outputTargets(fold.learnt)),
          m_depth(std::min(8, std::array{6, 7, 4, 6, 5}.at(fold.number % 5) + (fold.learnt.size() >= 8000 ? 1 : 0) +
                                  (fold.learnt.size() >= 25'000 ? 1 : 0))),
          m_penalty(Width == 4                               ? 0.5F
                    : fold.learnt.task() == Task::Regression ? 2
                                                             : 1),
          m_search(columns, m_depth, m_penalty), m_slopes(fold.learnt.size())
    {
        const auto width = static_cast<double>(columns.size());
        m_triedColumns = static_cast<int>(std::min(width, std::max(5.0, std::min(width / 2, 3 * std::sqrt(width)))));
        const double visits = fold.learnt.size() * (m_triedColumns * m_depth / 4.0 + 8 * fold.outputs());
        m_rounds = static_cast<int>(std::clamp<double>(mostCellVisits / visits, 100, mostObliviousTrees));
        // Where few rounds can be afforded, each goes further.
        m_shrinkage = std::min(0.5F, usualShrinkage * Width / 2 * mostObliviousTrees / static_cast<float>(m_rounds));
    }

    /// From the outputs to start with, at all the fold's rows.
    Matrix boost(Matrix outputs, const StopToken& stop)
    {
        const int watched = m_fold.watched.size();
        const int labelled = m_fold.learnt.size() + watched;
        std::vector<ObliviousTree> trees;
        Matrix running = outputs.topRows(labelled);
        double bestLoss = lossOfOutputs(running.bottomRows(watched), m_fold.watched);
        int bestRounds = 0;
        for (int round = 1; round <= std::min(m_rounds, 60 + bestRounds * 13 / 10); ++round) {
            stop.check();
            LeafOfRow leaves(labelled);
            trees.push_back(nextTree(running, leaves, round));
            addValues(trees.back().values, leaves, running.data());
            if (round % watchedEvery != 0)
                continue;
            if (const double loss = lossOfOutputs(running.bottomRows(watched), m_fold.watched);
                loss < 0.9999 * bestLoss) {
                std::tie(bestLoss, bestRounds) = std::pair(loss, round);
                outputs.topRows(labelled) = running;
            }
        }
        for (int round = 0; round < bestRounds && labelled < m_fold.size(); ++round) {
            stop.check();
            LeafOfRow leaves(m_fold.size() - labelled);
            for (int level = 0; const ObliviousCut& cut : trees[round].cuts)
                descend(leaves, labelled, m_columns[cut.column], cut.bin, level++);
            addValues(trees[round].values, leaves, &outputs(labelled, 0));
        }
        return outputs;
    }

private:
    ObliviousTree nextTree(const Matrix& running, LeafOfRow& leaves, int round)
    {
        const int learnt = m_fold.learnt.size();
        const Task task = m_fold.learnt.task();
        const Matrix expected = expectedTargets(running.topRows(learnt), task);
        Matrix gradients = m_targets - expected;
        Matrix hessians = task == Task::Regression ? Matrix(Matrix::Ones(learnt, 1))
                                                   : Matrix(expected.array() * (1 - expected.array()));
        if (!m_fold.learnt.weights().empty()) {
            gradients.array().colwise() *= m_fold.learnt.weightColumn();
            hessians.array().colwise() *= m_fold.learnt.weightColumn();
        }
        setSlopes(gradients, hessians);
        std::vector<int> columns = indices(static_cast<int>(m_columns.size()));
        m_random.shuffle(columns);
        columns.resize(m_triedColumns);
        const float noise = gainNoise * gradients.squaredNorm() / (hessians.sum() + 1e-9F);
        ObliviousTree tree{m_search.grow(m_slopes, sampledRows(), columns, noise, leaves, m_random), {}};

        tree.values = Matrix::Zero(1 << tree.cuts.size(), running.cols());
        Matrix weights = Matrix::Constant(tree.values.rows(), running.cols(), m_penalty);
        for (int row = 0; row < learnt; ++row) {
            if constexpr (Width == 2) {
                tree.values(leaves[row]) += gradients(row);
                weights(leaves[row]) += hessians(row);
            } else {
                tree.values.row(leaves[row]) += gradients.row(row);
                weights.row(leaves[row]) += hessians.row(row);
            }
        }
        // A table that still gains after many rounds has much detail, and takes longer strides.
        const float stride = std::min(0.5F, m_shrinkage * std::max(1.0F, static_cast<float>(round) / 400));
        tree.values = stride * (tree.values.array() / weights.array()).max(-10).min(10);
        return tree;
    }

    void setSlopes(const Matrix& gradients, const Matrix& hessians)
    {
        if constexpr (Width == 2) {
            for (int row = 0; row < gradients.rows(); ++row)
                m_slopes[row] = FloatPair{gradients(row), hessians(row)};
        } else {
            const Eigen::MatrixXf sketched =
                gradients.lazyProduct(Eigen::MatrixXf(sketchFor(m_fold.outputs(), m_random)));
            for (int row = 0; row < gradients.rows(); ++row)
                m_slopes[row] =
                    FloatQuad{sketched(row, 0), sketched(row, 1), sketched(row, 2), hessians.row(row).mean()};
        }
    }

    std::vector<int> sampledRows()
    {
        std::vector<int> rows(m_slopes.size());
        std::size_t count = 0;
        std::uint64_t bits = 0;
        for (int row = 0; row < std::ssize(m_slopes); ++row, bits >>= 8) {
            bits = row % 8 == 0 ? m_random.bits() : bits;
            rows[count] = row;
            count += (bits & 255) < sampledRowsOf256 ? 1 : 0;
        }
        rows.resize(count);
        return rows;
    }

    const Fold& m_fold;
    const std::vector<BinnedColumn>& m_columns;
    Random& m_random;
    Matrix m_targets;
    int m_depth;
    float m_penalty;
    CutSearch<Width> m_search;
    std::vector<typename CutSearch<Width>::Slopes> m_slopes;
    int m_triedColumns = 0;
    int m_rounds = 0;
    float m_shrinkage = 0;
};

} // namespace

Matrix boostedOutputs(const Fold& fold, const StopToken& stop, const Matrix& earlier)
{
    const Matrix cells = withCategoriesAsNumbers(fold, CategoryUse::Splits);
    Random random(fold.seed, Stream::Teacher);
    const int bins = std::clamp(static_cast<int>(2 * std::sqrt(fold.learnt.size())), 32, 255);
    std::vector<BinnedColumn> columns;
    for (const auto column : cells.colwise()) {
        stop.check();
        columns.push_back(binned(column, fold.learnt.size(), bins, random));
    }
    const Matrix start = earlier.size() > 0 ? earlier : constantOutputs(fold.learnt).replicate(fold.size(), 1);
    return fold.outputs() == 1 ? Booster<2>(fold, columns, random).boost(start, stop)
                               : Booster<4>(fold, columns, random).boost(start, stop);
}

} // namespace icd
