#include "app/cli/commands.h"
#include "app/terminal/progress_line.h"
#include "app/terminal/terminal.h"
#include "core/export/decision_text.h"
#include "core/metrics/scores_json.h"
#include "core/platform/process.h"

#include <iostream>

namespace icd::cli {
namespace {

void predict(const Arguments& arguments)
{
    const PredictionJob job = predictionJobOf(arguments);
    std::optional<ProgressLine> progress("Predicting");
    const PredictionSummary summary = predictFile(job, progress->reporter(), progress->ticking(catchInterrupts()));
    progress.reset();
    printNotes(summary.notes);
    printNotes(summary.attribution);
    const double cost = summary.decision.totalCost(summary.confusion);
    if (arguments.has("json")) {
        Json scores = toJson(summary.scores);
        scores["recall"] = recallsToJson(summary.confusion, summary.classes);
        scores["cost"] = cost;
        printJson({{"rows", summary.rows},
                   {"model", summary.model},
                   {"device", deviceName(job.device)},
                   {"decision", decisionToJson(summary.decision, summary.classes)},
                   {"scored_rows", summary.scoredRows},
                   {"scores", summary.scoredRows > 0 ? scores : Json()}},
                  summary.notes);
        return;
    }
    std::cout << "Wrote " << counted(summary.rows, "prediction") << " to " << job.out << ".\n";
    if (summary.scoredRows > 0)
        std::cout << '\n'
                  << scoresHeading() << scoresRow(counted(summary.scoredRows, "labelled row"), summary.scores)
                  << recallLine(summary.confusion, summary.classes);
    if (summary.scoredRows > 0 && summary.decision.costs.size() > 0)
        std::cout << "Their mistakes cost " << numberText(cost, 9) << " in all.\n";
}

} // namespace

OptionList predictionOptions()
{
    const OptionList own{
        {"threshold", "Predict CLASS wherever its probability is at least P. Of two, a bare P is the second's.",
         "CLASS=P"},
        {"costs",
         "Predict the class of least expected cost. List TRUE=COST or TRUE:PREDICTED=COST; other mistakes cost 1.",
         "LIST"},
        modelOption(),
        jsonOption()};
    return own + computeOptions() + readingOptions();
}

PredictionJob predictionJobOf(const Arguments& arguments)
{
    const auto given = [&](const std::string& option) {
        return arguments.has(option) ? std::optional(arguments.text(option)) : std::nullopt;
    };
    return {arguments.operands()[0],
            arguments.operands()[1],
            arguments.requiredText("out"),
            arguments.text("model", automaticModel),
            startComputing(arguments),
            readOptionsOf(arguments),
            given("threshold"),
            given("costs")};
}

Command predictCommand()
{
    const OptionList own{{"out", "Where to write the predictions.", "P.csv"}};
    return {"predict",
            "CONTEXT QUERIES --out P.csv [OPTIONS]",
            "Classify the rows of a file with an export, or any small table, as the context.",
            {2},
            own + predictionOptions(),
            predict};
}

} // namespace icd::cli
