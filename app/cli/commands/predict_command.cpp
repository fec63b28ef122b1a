#include "app/cli/commands/predict_command.h"

#include "app/common/options.h"
#include "app/common/progress_line.h"
#include "app/common/terminal.h"
#include "core/base/metrics/scores_json.h"
#include "core/base/platform/files.h"
#include "core/base/platform/process.h"
#include "core/data/writing/export_paths.h"
#include "core/serving/export/decision_text.h"
#include "core/serving/export/export.h"
#include "core/serving/predict/vote_formula.h"

#include <ostream>
#include <thread>

namespace icd::cli {

PredictionJob predictionJobOf(const Arguments& arguments, Device device)
{
    if (arguments.text("out") == standardStream && arguments.has("json"))
        throw usageError("The result and --json cannot both go to standard output", "give --out a file's name");

    return {arguments.operands()[0],
            arguments.operands()[1],
            arguments.text("out"),
            arguments.text("model", automaticModel),
            device,
            readOptionsOf(arguments),
            arguments.given("threshold"),
            arguments.given("costs"),
            arguments.texts("keep"),
            arguments.has("strict"),
            arguments.number("interval", 0.01, 0.999)};
}

void predictAndReport(const PredictionJob& job, const PredictFile& predictFile, const Arguments& arguments)
{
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

bool predictIfVote(const Arguments& arguments)
{
    const PredictionJob job = predictionJobOf(arguments, Device::cpu());
    const std::string device = arguments.text("device", "auto");
    if ((job.model != automaticModel && job.model != voteModelName) || (device != "auto" && device != "cpu") ||
        !hasOwnSideFile(job.context))
        return false;
    checkPaths(job);
    const FittedContext context = suitedTo(readExport(job.context), job);
    if (context.model.name != voteModelName || !context.points.parameters.areForVote())
        return false;
    const VoteFormula formula(context.points);
    const int threads =
        threadsOf(arguments) > 0 ? threadsOf(arguments) : static_cast<int>(std::thread::hardware_concurrency());
    const auto answer = [&](const Matrix& rows, double interval) {
        return checkedAnswers(formula.answers(rows, interval, threads));
    };
    predictAndReport(
        job,
        [&](const PredictionJob& own, const ReportProgress& progress, const StopToken& stop) {
            return writePredictions(own, context, answer, progress, stop);
        },
        arguments);
    return true;
}

} // namespace icd::cli
