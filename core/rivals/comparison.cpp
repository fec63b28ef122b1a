#include "core/rivals/comparison.h"

namespace icd {

LearningTask taskOf(const Run& run, LabelledRows distilled)
{
    const int points = distilled.size() > 0 ? distilled.size() : run.settings().points;
    return {run.data()->learning(), run.data()->validation, run.model().model,    points,
            run.settings().seed,    std::move(distilled),   run.task().categories};
}

std::optional<LearnerResult> compareWith(const Learner& learner, const Run& run, const StopToken& stop)
{
    const bool needsDistilled = learner.kind == Learner::Kind::Distilled;
    const LearningTask task =
        taskOf(run, needsDistilled ? FittedContext::of(run, run.distiller().best()).points : LabelledRows());
    const std::optional<Attempt> made = attempt(learner, task, run.data()->test, stop);
    if (!made)
        return {};
    return LearnerResult{made->result.scores, made->result.seconds + (needsDistilled ? run.seconds() : 0)};
}

std::string Transfer::sentence() const
{
    if (std::isnan(distilled.chief()))
        return "How well these rows serve XGBoost was not measured; icd compare does that.";
    return concat(
        "XGBoost scores ", distilled.chiefName(), " ", decimalText(distilled.chief()),
        " when trained on these rows, and ", decimalText(random.chief()), " on as many random ones",
        distilled.chief() < random.chief() - tieWidth ? ", so keep them for the model that they were made for." : ".");
}

Transfer measureTransfer(const Run& run, const Export& made, const StopToken& stop)
{
    // XGBoost grows a tree for each class in each round, and each tree searches every column.
    if (made.written.columns() * made.written.namedClasses() > 1000)
        return {};
    const LearningTask task = taskOf(run, made.written);
    const auto scoresOf = [&](const std::string& name) {
        return attempt(learnerNamed(name), task, run.data()->test, stop).value().result.scores;
    };
    try {
        return {scoresOf("xgboost-on-distilled"), scoresOf("xgboost-on-random")};
    } catch (const Cancelled&) {
        return {Scores::none(made.written.isNumeric()),
                Scores::none(made.written.isNumeric())}; // The export itself is done, and is still to be reported.
    }
}

} // namespace icd
