#include "app/cli/commands.h"
#include "app/terminal/progress_line.h"
#include "app/terminal/terminal.h"
#include "core/export/prediction.h"
#include "core/metrics/scores_json.h"
#include "core/platform/process.h"

#include <iostream>

namespace icd::cli {
namespace {

void predict(const Arguments& arguments)
{
    const PredictionJob job{arguments.operands()[0],       arguments.operands()[1],
                            arguments.requiredText("out"), arguments.text("model", automaticModel),
                            startComputing(arguments),     readOptionsOf(arguments)};
    std::optional<ProgressLine> progress("Predicting");
    const PredictionSummary summary = predictFile(job, progress->reporter(), progress->ticking(catchInterrupts()));
    progress.reset();
    printNotes(summary.notes);
    printNotes(summary.attribution);
    if (arguments.has("json")) {
        Json scores = toJson(summary.scores);
        scores["recall"] = recallsToJson(summary.confusion, summary.classes);
        printJson({{"rows", summary.rows},
                   {"model", summary.model},
                   {"device", deviceName(job.device)},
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
}

} // namespace

Command predictCommand()
{
    const OptionList own{{"out", "Where to write the predictions.", "P.csv"}, modelOption(), jsonOption()};
    return {"predict",
            "CONTEXT QUERIES --out P.csv [OPTIONS]",
            "Classify the rows of a file with an export, or any small table, as the context.",
            {2},
            own + computeOptions() + readingOptions(),
            predict};
}

} // namespace icd::cli
