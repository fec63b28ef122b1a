#include "app/cli/actions.h"
#include "app/cli/running.h"
#include "core/base/platform/files.h"
#include "core/data/writing/export_paths.h"
#include "core/pipeline/onnx/onnx_model.h"
#include "core/pipeline/update/update.h"

#include "core/data/encoding/queries.h"
#include "core/data/reading/formats.h"
#include "core/pipeline/sql/sql_query.h"
#include "core/serving/export/decision_text.h"
#include <iostream>
#include <sstream>

namespace icd::cli {

namespace {

Predictor withAskedDecision(const Predictor& predictor, const Arguments& arguments)
{
    const std::optional<std::string> threshold = arguments.given("threshold");
    if (isAutomatic(threshold) != arguments.has("test"))
        throw usageError("--threshold auto and --test go together",
                         "give both, with labelled rows that the export has not learnt");
    FittedContext context = predictor.context();
    if (threshold || arguments.has("costs"))
        context.decision =
            parseDecision(threshold, arguments.given("costs"), context.encoding.classes(), context.rarerClass(), true);
    append(context.notes, notesOn(context.decision, context.encoding.classes()));
    if (isAutomatic(threshold)) {
        const LabelledRows rows = readTestRows(readSheet({arguments.text("test")}, context.dialectOfQueries({})),
                                               context.encoding, {}, context.notes);
        chooseThreshold(context, context.decision, predictor.answers(rows.features).probabilities(), rows.labels);
    }
    return {std::move(context), predictor.model()};
}

std::vector<std::string> keptColumns(const Arguments& arguments)
{
    std::vector<std::string> names;
    for (const std::string& wish : arguments.texts("keep")) {
        std::istringstream list(wish);
        for (std::string name; std::getline(list, name, ',');)
            names.push_back(name);
    }
    return names;
}

} // namespace

void merge(const Arguments& arguments)
{
    const std::string out = arguments.text("out");
    std::vector<std::string> inputs = arguments.operands();
    inputs.push_back(arguments.text("model"));
    checkExportPath(out, inputs);
    const Device device = startComputing(arguments);
    const StopToken stop = catchInterrupts();
    Request request = requestOf(arguments);
    request.parents = arguments.operands();
    Run run = startWithProgress(request, device, stop);
    printNotes(run.notes());
    proceed(run, TerminalMonitor(stop));
    const Result made = exportRun(run);
    writeExport(made.written.files, out);
    const Context& points = made.written.points;
    const double agreement = agreementOf(run, points);
    if (arguments.has("json"))
        printJson({{"exports", arguments.operands().size()},
                   {"rows", run.data()->sourceRows()},
                   {"features", points.columns()},
                   {"classes", points.labels.classCount()},
                   {"points", points.size()},
                   {"model", run.model().name},
                   {"seconds", run.seconds()},
                   {"agreement", agreement}},
                  made.written.notes);
    else
        summary(out) << fmt::format(
            "Merged {}, which stand for {}, into {}. They predict what the exports do together for {}% of made-up "
            "rows. No real row was at hand, so score the result with icd predict.\nWrote {} and {}.\n",
            counted(std::ssize(arguments.operands()), "export"), counted(run.data()->sourceRows(), "row"),
            counted(points.size(), "point"), decimalText(100 * agreement, 1), out, sideFilePath(out));
    printNotes(run.model().notes());
    printNotes(run.closingNotes());
    printNotes({made.audit.note()});
}

void convert(const Arguments& arguments)
{
    const std::string input = arguments.operands()[0];
    const std::string out = arguments.text("out");
    const bool isSql = asciiLower(out).ends_with(".sql");
    if (!isSql && !asciiLower(out).ends_with(".onnx"))
        throw usageError("The name of the result must end in .onnx or .sql, which are the formats to convert to");
    if (!isSql && arguments.has("keep"))
        throw usageError("--keep is for SQL, whose rows have no order", "leave it out");
    for (const std::string& kept : {input, arguments.text("model"), arguments.text("test")})
        refuseToOverwrite(kept, out);
    requireExport(input);
    OutputFile file(out);
    prepareComputeThread(0);
    const Predictor predictor = withAskedDecision(
        Predictor::open(readExport(input), arguments.text("model", automaticModel), Device::cpu(), catchInterrupts()),
        arguments);
    const FittedContext& context = predictor.context();
    const std::string bytes = isSql ? sqlQueryOf(predictor, keptColumns(arguments)) : onnxModelOf(predictor);
    file.write(bytes);
    file.commit();

    Notes notes = context.notes;
    append(notes, predictor.model().notes());
    if (arguments.has("json"))
        printJson({{"features", context.points.columns()},
                   {"classes", context.encoding.classes()},
                   {"model", predictor.model().name},
                   {"bytes", bytes.size()},
                   {"decision", decisionToJson(context.decision, context.encoding.classes())}},
                  notes);
    else
        summary(out) << fmt::format(
            "Wrote {}. It takes the {} by name{}, and gives a prediction and {}", out,
            counted(context.points.columns(), "feature"), isSql ? " from a table called queries" : "",
            context.encoding.isRegression() ? "the ends of its 90% interval.\n" : "probabilities.\n");
    printNotes(notes);
}

} // namespace icd::cli
