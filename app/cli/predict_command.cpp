#include "app/cli/commands.h"
#include "app/cli/terminal.h"
#include "core/export/prediction.h"
#include "core/export/side_file.h"

#include <QJsonArray>
#include <iostream>

namespace icd::cli {
namespace {

void predict(const Arguments& arguments)
{
    const PredictionJob job{arguments.operands()[0],       arguments.operands()[1],
                            arguments.requiredText("out"), arguments.text("model", automaticModel),
                            startComputing(arguments),     readOptionsOf(arguments)};
    const PredictionSummary summary = predictFile(job, ProgressLine().reporter("Predicting"), catchInterrupts());
    printNotes(summary.notes);
    printNotes({summary.attribution});
    if (arguments.has("json")) {
        printJson({{"rows", static_cast<qint64>(summary.rows)},
                   {"model", QString::fromStdString(summary.model)},
                   {"device", QString::fromStdString(deviceName(job.device))},
                   {"scored_rows", static_cast<qint64>(summary.scoredRows)},
                   {"scores", summary.scoredRows > 0 ? QJsonValue(toJson(summary.scores)) : QJsonValue()},
                   {"notes", toJson(summary.notes)}});
        return;
    }
    std::cout << "Wrote " << counted(summary.rows, "prediction") << " to " << job.out << ".\n";
    if (summary.scoredRows > 0)
        std::cout << '\n' << scoresHeading() << scoresRow(counted(summary.scoredRows, "labelled row"), summary.scores);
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
