#include "core/rivals/learner.h"

#include "core/base/stopwatch.h"
#include "core/distill/recipe.h"
#include "core/learners/k_means.h"
#include "core/learners/neural/neural_learners.h"
#include "core/learners/own_trees.h"
#include "core/rivals/boosted_trees.h"

namespace icd {
namespace {

using Fit = std::optional<FittedLearner>;

constexpr int mostSaintFeatures = 200; // Its time grows with their square.

Fit inContext(const LearningTask& task, const LabelledRows& context, const StopToken& stop)
{
    return FittedLearner{classifierOf(task.model.prepare(context, stop)), context};
}

Fit inPlainContext(const LearningTask& task, const LabelledRows& rows, const StopToken& stop)
{
    return inContext(task, task.model.withIntervals(rows, task.validation, stop), stop);
}

LabelledRows randomRows(const LearningTask& task)
{
    return randomContext(task.training, task.points, task.seed);
}

Fit treesOn(const LabelledRows& rows, const LearningTask& task, TreeRecipe recipe, const StopToken& stop)
{
    return FittedLearner{fitTrees(recipe, rows, task.validation, task.seed, stop)};
}

template <Classifier (*FitNetwork)(const NeuralTask&)>
Fit network(const LearningTask& task, const StopToken& stop)
{
    if (task.training.isNumeric() && FitNetwork != fitMlp)
        return {};
    return FittedLearner{FitNetwork({task.training, task.validation, task.seed, stop})};
}

} // namespace

Classifier classifierOf(const PreparedContext& context)
{
    return [context](const Matrix& rows, const StopToken& stop) { return context.answers(rows, stop); };
}

std::span<const Learner> learners()
{
    using Kind = Learner::Kind;
    using Task = const LearningTask&;
    using Stop = const StopToken&;
    static const std::vector<Learner> all{
        {"distilled", "distilled rows", Kind::Distilled,
         [](Task task, Stop stop) { return inContext(task, task.distilled, stop); }},
        {"random", "random rows", Kind::Baseline,
         [](Task task, Stop stop) { return inPlainContext(task, randomRows(task), stop); }},
        {"k-means", "k-means centres", Kind::Rival,
         [](Task task, Stop stop) {
             return inPlainContext(task, classCentres(task.training, task.points, stop), stop);
         }},
        {"whole-table", "the whole table", Kind::Rival,
         [](Task task, Stop stop) {
             return task.training.size() > maxContextRows
                        ? Fit()
                        : FittedLearner{classifierOf(task.model.prepare(
                              task.model.withIntervals(task.training, task.validation, stop), stop))};
         },
         concat("a context holds at most ", maxContextRows, " rows")},
        {"xgboost", "XGBoost", Kind::Rival,
         [](Task task, Stop stop) { return treesOn(task.training, task, TreeRecipe::Defaults, stop); }},
        {"xgboost-tuned", "tuned XGBoost", Kind::Rival,
         [](Task task, Stop stop) { return Fit(FittedLearner{fitBestTrees(task, 0, stop)}); }},
        {"xgboost-searched", "searched XGBoost", Kind::Costly,
         [](Task task, Stop stop) { return Fit(FittedLearner{fitBestTrees(task, 29, stop)}); }},
        {"random-forest", "a random forest", Kind::Rival,
         [](Task task, Stop stop) { return treesOn(task.training, task, TreeRecipe::Forest, stop); }},
        {"tree", "a decision tree", Kind::Further,
         [](Task task, Stop stop) {
             return Fit(FittedLearner{fitDecisionTree(task.training, task.validation, stop)});
         }},
        {"boosting", "plain boosting", Kind::Further,
         [](Task task, Stop stop) { return Fit(FittedLearner{fitBoosting(task.training, task.validation, stop)}); }},
        {"mlp", "an MLP", Kind::Further, network<fitMlp>},
        {"tabnet", "TabNet", Kind::Further, network<fitTabNet>, "it predicts only classes"},
        {"saint", "SAINT", Kind::Further,
         [](Task task, Stop stop) {
             return task.training.columns() > mostSaintFeatures ? Fit() : network<fitSaint>(task, stop);
         },
         concat("it predicts only classes, and its attention takes at most ", mostSaintFeatures, " features")},
        {"vime", "VIME", Kind::Further, network<fitVime>, "it predicts only classes"},
        {"xgboost-on-distilled", "XGBoost on the distilled rows", Kind::Distilled,
         [](Task task, Stop stop) { return treesOn(task.distilled, task, TreeRecipe::Defaults, stop); }},
        {"xgboost-on-random", "XGBoost on random rows", Kind::Baseline,
         [](Task task, Stop stop) { return treesOn(randomRows(task), task, TreeRecipe::Defaults, stop); }},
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
    throw InputError("unknown-learner", concat("There is no learner called ", inQuotes(name)),
                     concat("choose among ", listed(names, names.size())));
}

std::optional<Attempt> attempt(const Learner& learner, const LearningTask& task, const LabelledRows& test,
                               const StopToken& stop)
{
    const Stopwatch watch;
    std::optional<FittedLearner> fitted = learner.fit(task, stop);
    if (!fitted)
        return {};
    const Scores scores = score(fitted->classify(test.features, stop), test);
    return Attempt{std::move(*fitted), {scores, watch.seconds()}};
}

} // namespace icd
