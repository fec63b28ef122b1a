#include "core/compare/baselines/learner.h"

#include "core/base/stopwatch.h"
#include "core/compare/baselines/boosted_trees.h"
#include "core/distill/recipe.h"
#include "core/learners/k_means.h"
#include "core/learners/neural/neural_learners.h"
#include "core/learners/own_trees.h"

namespace icd {
namespace {

using Fit = std::optional<FittedLearner>;

constexpr int mostSaintFeatures = 200; // Its time grows with their square.

Fit inPlainContext(const LearningProblem& problem, const LabelledRows& rows, const StopToken& stop)
{
    const Context context = problem.model.withIntervals(Context(rows), problem.validation, stop);
    return FittedLearner{predictionOf(problem.model.prepare(context, stop)), context};
}

Context randomRows(const LearningProblem& problem)
{
    return randomContext(problem.training, problem.points, problem.seed);
}

Fit treesOn(const LabelledRows& rows, const LearningProblem& problem, TreeRecipe recipe, const StopToken& stop)
{
    return FittedLearner{fitTrees(recipe, rows, problem.validation, problem.seed, stop)};
}

template <Predict (*FitNetwork)(const NeuralProblem&)>
Fit network(const LearningProblem& problem, const StopToken& stop)
{
    if (problem.training.isRegression() && FitNetwork != fitMlp)
        return {};
    return FittedLearner{FitNetwork({problem.training, problem.validation, problem.seed, stop})};
}

} // namespace

std::span<const Learner> learners()
{
    using Kind = Learner::Kind;
    using Problem = const LearningProblem&;
    using Stop = const StopToken&;
    static const std::vector<Learner> all{
        {"distilled", "distilled rows", Kind::Distilled,
         [](Problem problem, Stop stop) {
             const Model model = problem.distilledFor.value_or(problem.model);
             return Fit(FittedLearner{predictionOf(model.prepare(problem.distilled, stop)), problem.distilled});
         }},
        {"random", "random rows", Kind::RandomRows,
         [](Problem problem, Stop stop) { return inPlainContext(problem, randomRows(problem), stop); }},
        {"k-means", "k-means centres", Kind::Baseline,
         [](Problem problem, Stop stop) {
             return inPlainContext(problem, classCentres(problem.training, problem.points, stop), stop);
         }},
        {"whole-table", "the whole table", Kind::Baseline,
         [](Problem problem, Stop stop) {
             return problem.training.size() > maxContextRows
                        ? Fit()
                        : FittedLearner{predictionOf(problem.model.prepare(
                              problem.model.withIntervals(Context(problem.training), problem.validation, stop), stop))};
         },
         fmt::format("a context holds at most {} rows", maxContextRows)},
        {"xgboost", "XGBoost", Kind::Baseline,
         [](Problem problem, Stop stop) { return treesOn(problem.training, problem, TreeRecipe::Defaults, stop); }},
        {"xgboost-tuned", "tuned XGBoost", Kind::Baseline,
         [](Problem problem, Stop stop) { return Fit(FittedLearner{fitBestTrees(problem, 0, stop)}); }},
        {"xgboost-searched", "searched XGBoost", Kind::Costly,
         [](Problem problem, Stop stop) { return Fit(FittedLearner{fitBestTrees(problem, 29, stop)}); }},
        {"random-forest", "a random forest", Kind::Baseline,
         [](Problem problem, Stop stop) { return treesOn(problem.training, problem, TreeRecipe::Forest, stop); }},
        {"tree", "a decision tree", Kind::Further,
         [](Problem problem, Stop stop) {
             return Fit(FittedLearner{fitDecisionTree(problem.training, problem.validation, stop)});
         }},
        {"boosting", "plain boosting", Kind::Further,
         [](Problem problem, Stop stop) {
             return Fit(FittedLearner{fitBoosting(problem.training, problem.validation, stop)});
         }},
        {"mlp", "an MLP", Kind::Further, network<fitMlp>},
        {"tabnet", "TabNet", Kind::Further, network<fitTabNet>, "it predicts only classes"},
        {"saint", "SAINT", Kind::Further,
         [](Problem problem, Stop stop) {
             return problem.training.columns() > mostSaintFeatures ? Fit() : network<fitSaint>(problem, stop);
         },
         fmt::format("it predicts only classes, and its attention takes at most {} features", mostSaintFeatures)},
        {"vime", "VIME", Kind::Further, network<fitVime>, "it predicts only classes"},
        {"xgboost-on-distilled", "XGBoost on the distilled rows", Kind::Distilled,
         [](Problem problem, Stop stop) { return treesOn(problem.distilled, problem, TreeRecipe::Defaults, stop); }},
        {"xgboost-on-random", "XGBoost on random rows", Kind::RandomRows,
         [](Problem problem, Stop stop) { return treesOn(randomRows(problem), problem, TreeRecipe::Defaults, stop); }},
    };
    return all;
}

const Learner& learnerNamed(const std::string& name)
{
    std::vector<std::string> names;
    for (const Learner& learner : learners()) {
        if (learner.name == name)
            return learner;
        names.push_back(learner.name);
    }
    throw InputError("unknown-learner", fmt::format("There is no learner called {}", inQuotes(name)),
                     fmt::format("choose among {}", listed(names, names.size())));
}

std::optional<Trial> tryLearner(const Learner& learner, const LearningProblem& problem, const LabelledRows& test,
                                const StopToken& stop)
{
    const Stopwatch watch;
    std::optional<FittedLearner> fitted = learner.fit(problem, stop);
    if (!fitted)
        return {};
    const Scores scores = score(fitted->predict(test.features, stop), test.labels);
    return Trial{std::move(*fitted), {scores, watch.seconds()}};
}

} // namespace icd
