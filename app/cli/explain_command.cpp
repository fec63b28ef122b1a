#include "app/cli/commands.h"
#include "app/terminal/progress_line.h"
#include "app/terminal/terminal.h"
#include "core/export/explanation.h"
#include "core/platform/process.h"

#include <iostream>
#include <ranges>

namespace icd::cli {
namespace {

void explain(const Arguments& arguments)
{
    const PredictionJob job = predictionJobOf(arguments);
    std::optional<ProgressLine> progress("Explaining");
    const ExplanationSummary summary = explainFile(job, progress->reporter(), progress->ticking(catchInterrupts()));
    progress.reset();
    printNotes(summary.notes);
    printNotes(summary.attribution);
    if (arguments.has("json")) {
        Json importance;
        for (const auto& [column, share] : summary.importance)
            importance[column] = share;
        printJson({{"rows", summary.rows},
                   {"model", summary.model},
                   {"device", deviceName(job.device)},
                   {"importance", importance}},
                  summary.notes);
        return;
    }
    std::cout << "Explained " << counted(summary.rows, "row") << " in " << job.out
              << ". The columns that move a prediction's probability most, on average:\n\n";
    for (const auto& [column, share] : summary.importance | std::views::take(20))
        std::cout << "  " << decimalText(share) << "  " << printable(column) << '\n';
}

} // namespace

Command explainCommand()
{
    const OptionList own{{"out", "Where to write the explanations.", "E.csv"}};
    return {"explain",
            "CONTEXT QUERIES --out E.csv [OPTIONS]",
            "Say which columns count for and against each row's prediction.",
            {2},
            own + predictionOptions(),
            explain};
}

} // namespace icd::cli
