#include "core/learners/extra_trees.h"

#include "core/base/random.h"

#include <span>

namespace icd {
namespace {

constexpr int extraTrees = 100;
constexpr std::size_t mostRowsPerTree = 15'000;
constexpr int leastLeafRows = 2;

struct RandomCut {
    int column = -1;
    float threshold = 0;
    /// Over both sides, the squared class counts or label sums, divided by the rows: the impurity, turned round.
    double purity = 0;
};

void addLabel(Eigen::VectorXf& sums, const LabelledRows& training, int row, float weight)
{
    if (training.isRegression())
        sums[0] += weight * training.labels.numbers()[row];
    else
        sums[training.labels.classes()[row]] += weight;
}

/// The best of √F cuts, or for a numeric label F/2 if that is more, each at a random place in a random column that
/// varies among `rows`.
RandomCut drawCut(const Eigen::MatrixXf& cells, const LabelledRows& training, std::span<const int> rows,
                  const Eigen::VectorXf& counts, Random& random)
{
    const auto columns = static_cast<int>(cells.cols());
    int wanted = static_cast<int>(std::ceil(std::max(std::sqrt(columns), training.isRegression() ? columns / 2.0 : 0)));
    RandomCut best;
    Eigen::VectorXf left(counts.size());
    for (int tried = 0; wanted > 0 && tried < 2 * columns + 8; ++tried) {
        const int column = random.below(columns);
        const float* values = cells.col(column).data();
        const auto [low, high] = std::ranges::minmax(rows, {}, [&](int row) { return values[row]; });
        if (values[low] == values[high])
            continue;
        --wanted;
        const auto threshold = static_cast<float>(random.uniform(values[low], values[high]));
        left.setZero();
        int below = 0;
        for (const int row : rows) {
            const int isBelow = values[row] <= threshold ? 1 : 0;
            addLabel(left, training, row, static_cast<float>(isBelow));
            below += isBelow;
        }
        const double leftRows = below;
        const double rightRows = static_cast<double>(rows.size()) - leftRows;
        if (std::min(leftRows, rightRows) < leastLeafRows)
            continue;
        if (const double purity = left.squaredNorm() / leftRows + (counts - left).squaredNorm() / rightRows;
            purity > best.purity)
            best = {column, threshold, purity};
    }
    return best;
}

} // namespace

Matrix extraTreesAnswers(const LabelledRows& training, const Matrix& queries, std::uint64_t seed, const StopToken& stop)
{
    const Eigen::MatrixXf cells = training.features; // With each column in one piece.
    const Eigen::MatrixXf queryCells = queries;
    Matrix answers = Matrix::Zero(queries.rows(), std::max(2, training.labels.classCount()));
    std::vector<int> rows = indices(training.size());
    std::vector<int> asked = indices(static_cast<int>(queries.rows()));
    Random random(seed, Stream::Teacher, 1);
    for (int tree = 0; tree < extraTrees; ++tree) {
        random.shuffle(rows);
        std::vector<std::pair<std::span<int>, std::span<int>>> open{
            {std::span(rows).first(std::min(rows.size(), mostRowsPerTree)), asked}};
        while (!open.empty()) {
            const auto [own, ownQueries] = open.back();
            open.pop_back();
            if (own.size() > 100 || open.empty())
                stop.check();
            Eigen::VectorXf counts = Eigen::VectorXf::Zero(answers.cols());
            for (const int row : own)
                addLabel(counts, training, row, 1);
            const auto size = static_cast<float>(own.size());
            const bool isDone = ownQueries.empty() || size < 2 * leastLeafRows ||
                                (!training.isRegression() && counts.maxCoeff() == size);
            const RandomCut cut = isDone ? RandomCut() : drawCut(cells, training, own, counts, random);
            if (cut.column < 0) {
                if (training.isRegression())
                    counts[1] = training.labels.numberColumn()(own).squaredNorm();
                counts /= size * extraTrees;
                for (const int query : ownQueries)
                    answers.row(query) += counts;
                continue;
            }
            const auto countLeft = [&](std::span<int> members, const Eigen::MatrixXf& values) {
                return members.size() - std::ranges::partition(members, [&](int row) {
                                            return values(row, cut.column) <= cut.threshold;
                                        }).size();
            };
            const std::size_t leftRows = countLeft(own, cells);
            const std::size_t leftQueries = countLeft(ownQueries, queryCells);
            open.emplace_back(own.first(leftRows), ownQueries.first(leftQueries));
            open.emplace_back(own.subspan(leftRows), ownQueries.subspan(leftQueries));
        }
    }
    return answers;
}

} // namespace icd
