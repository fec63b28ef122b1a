#include "core/compare/baselines/comparison.h"

namespace icd {

LearningProblem learningProblemOf(const Run& run, Context distilled)
{
    const int points = distilled.size() > 0 ? distilled.size() : run.points();
    return {run.data()->learning(), run.data()->validation, run.baselineModel().model,        points,
            run.settings().seed,    std::move(distilled),   run.setup().problem().categories, run.model().model};
}

std::optional<LearnerResult> compareWith(const Learner& learner, const Run& run, const StopToken& stop)
{
    const bool needsDistilled = learner.kind == Learner::Kind::Distilled;
    const LearningProblem problem =
        learningProblemOf(run, needsDistilled ? asExported(run.testable(run.best()), run.data()->encoding) : Context());
    const std::optional<Trial> made = tryLearner(learner, problem, run.data()->test, stop);
    if (!made)
        return {};
    return LearnerResult{made->result.scores, made->result.seconds + (needsDistilled ? run.seconds() : 0)};
}

std::string Transfer::sentence() const
{
    if (std::isnan(distilled.primary()))
        return "How well these rows serve XGBoost was not measured; icd compare does that.";
    return fmt::format("XGBoost scores {} {} when trained on these rows, and {} on as many random ones{}",
                       distilled.primaryName(), decimalText(distilled.primary()), decimalText(random.primary()),
                       distilled.primary() < random.primary() - tieWidth
                           ? ", so keep them for the model that they were made for."
                           : ".");
}

Transfer measureTransfer(const Run& run, const Context& written, const StopToken& stop)
{
    const Transfer unmeasured{Scores::none(written.task()), Scores::none(written.task())};
    // XGBoost grows a tree for each class in each round, and each tree searches every column.
    if (written.columns() * written.labels.classCount() > 1000)
        return unmeasured;
    const LearningProblem problem = learningProblemOf(run, written);
    const auto scoresOf = [&](const std::string& name) {
        return tryLearner(learnerNamed(name), problem, run.data()->test, stop).value().result.scores;
    };
    try {
        return {scoresOf("xgboost-on-distilled"), scoresOf("xgboost-on-random")};
    } catch (const Cancelled&) {
        return unmeasured; // The export itself is done, and is still to be reported.
    }
}

} // namespace icd
