#include "app/cli/actions.h"
#include "app/common/progress_line.h"
#include "app/common/terminal.h"
#include "core/base/metrics/scores_json.h"
#include "core/base/platform/process.h"
#include "core/pipeline/export/decision_text.h"

#include "core/base/platform/files.h"

#include <ostream>

namespace icd::cli {

PredictionJob predictionJobOf(const Arguments& arguments)
{
    if (arguments.text("out") == standardStream && arguments.has("json"))
        throw usageError("The result and --json cannot both go to standard output", "give --out a file's name");
    const auto given = [&](const std::string& option) {
        return arguments.has(option) ? std::optional(arguments.text(option)) : std::nullopt;
    };
    return {arguments.operands()[0],   arguments.operands()[1],
            arguments.text("out"),     arguments.text("model", automaticModel),
            startComputing(arguments), readOptionsOf(arguments),
            given("threshold"),        given("costs"),
            arguments.texts("keep"),   arguments.has("strict")};
}

void predict(const Arguments& arguments)
{
    PredictionJob job = predictionJobOf(arguments);
    job.interval = arguments.number("interval", 0.01, 0.999);
    std::optional<ProgressLine> progress("Predicting");
    const PredictionSummary found = predictFile(job, progress->reporter(), progress->ticking(catchInterrupts()));
    progress.reset();
    printNotes(found.notes);
    printNotes(found.attribution);
    const bool isRegression = found.scores.isRegression();
    const double cost = isRegression ? 0 : found.decision.totalCost(found.confusion);
    if (arguments.has("json")) {
        Json scores = toJson(found.scores);
        if (!isRegression)
            scores.update({{"recall", recallsToJson(found.confusion, found.classes)}, {"cost", cost}});
        printJson({{"rows", found.rows},
                   {"model", found.model},
                   {"device", deviceName(job.device)},
                   {"decision", decisionToJson(found.decision, found.classes)},
                   {"interval", isRegression ? Json(found.interval) : Json()},
                   {"scored_rows", found.scoredRows},
                   {"scores", found.scoredRows > 0 ? scores : Json()}},
                  found.notes);
        return;
    }
    summary(job.out) << "Wrote " << counted(found.rows, "prediction") << " to " << job.out << ".\n";
    if (found.scoredRows > 0)
        summary(job.out) << '\n'
                         << scoresHeading(found.scores.task())
                         << scoresRow(counted(found.scoredRows, "labelled row"), found.scores)
                         << recallLine(found.confusion, found.classes);
    if (found.scoredRows > 0 && found.decision.costs.size() > 0)
        summary(job.out) << "Their mistakes cost " << numberText(cost, 9) << " in all.\n";
}

} // namespace icd::cli
