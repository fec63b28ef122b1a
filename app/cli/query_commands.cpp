#include "app/cli/actions.h"
#include "app/common/progress_line.h"
#include "app/common/terminal.h"
#include "core/base/platform/process.h"
#include "core/pipeline/explain/explanation.h"

#include "app/cli/commands/predict_command.h"
#include "app/common/computing.h"
#include <ostream>
#include <ranges>

namespace icd::cli {

void predict(const Arguments& arguments)
{
    predictAndReport(predictionJobOf(arguments, startComputing(arguments)), predictFile, arguments);
}

void explain(const Arguments& arguments)
{
    const PredictionJob job = predictionJobOf(arguments, startComputing(arguments));
    std::optional<ProgressLine> progress("Explaining");
    const ExplanationSummary found = explainFile(job, progress->reporter(), progress->ticking(catchInterrupts()));
    progress.reset();
    printNotes(found.notes);
    printNotes(found.attribution);
    if (arguments.has("json")) {
        Json importance = Json::object();
        for (const auto& [column, share] : found.importance)
            importance[column] = share;
        printJson({{"rows", found.rows},
                   {"model", found.model},
                   {"device", deviceName(job.device)},
                   {"importance", importance}},
                  found.notes);
        return;
    }
    summary(job.out) << "Explained " << counted(found.rows, "row") << " in " << job.out
                     << ". The columns that move a prediction, or its probability, most, on average:\n\n";
    for (const auto& [column, share] : found.importance | std::views::take(20))
        summary(job.out) << "  " << decimalText(share) << "  " << printable(column) << '\n';
}

} // namespace icd::cli
