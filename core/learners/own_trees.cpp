#include "core/learners/own_trees.h"

#include "core/base/metrics/metrics.h"
#include "core/learners/boosting.h"

#include <memory>

namespace icd {
namespace {

constexpr int treeLeafRows = 5;
constexpr int mostTreeSplits = 4096;
constexpr int weakTreeSplits = 15;
constexpr int mostRounds = 300;
constexpr int roundsOfPatience = 30; // For early stopping.

} // namespace

Predict fitDecisionTree(const LabelledRows& training, const LabelledRows& validation, const StopToken& stop)
{
    const auto tree = std::make_shared<const DecisionTree>(
        SortedColumns(training.features), training.labels.targets(),
        TreeLimits{training.isRegression() ? Impurity::SquaredError : Impurity::Gini, mostTreeSplits, treeLeafRows},
        stop);
    int bestSplits = 1;
    double bestScore = -std::numeric_limits<double>::infinity();
    for (int splits = 1; splits <= mostTreeSplits; splits *= 2) {
        if (const double primary =
                score({training.task(), tree->predict(validation.features, splits)}, validation.labels).primary();
            primary > bestScore)
            std::tie(bestScore, bestSplits) = std::pair(primary, splits);
    }
    return [tree, bestSplits, task = training.task()](const Matrix& rows, const StopToken&) {
        return Answers(task, tree->predict(rows, bestSplits));
    };
}

Predict fitBoosting(const LabelledRows& training, const LabelledRows& validation, const StopToken& stop)
{
    const auto boosting =
        std::make_shared<Boosting>(training.features, training.labels.targets(),
                                   training.isRegression() ? Loss::Squared : Loss::Log, weakTreeSplits, treeLeafRows);
    Matrix watched = boosting->scores(validation.features, 0);
    int bestRounds = 0;
    double bestLoss = std::numeric_limits<double>::infinity();
    for (int rounds = 1; rounds <= std::min(mostRounds, bestRounds + roundsOfPatience); ++rounds) {
        boosting->addRound(stop);
        const BoostingRound& round = boosting->rounds().back();
        watched += round.step * round.tree.predict(validation.features);
        if (const double loss = score({training.task(), boosting->predictionsOf(watched)}, validation.labels).loss();
            loss < bestLoss)
            std::tie(bestLoss, bestRounds) = std::pair(loss, rounds);
    }
    return [boosting, bestRounds, task = training.task()](const Matrix& rows, const StopToken& token) {
        token.check();
        return Answers(task, boosting->predictionsOf(boosting->scores(rows, bestRounds)));
    };
}

} // namespace icd
