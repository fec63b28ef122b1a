#include "app/cli/actions.h"
#include "app/cli/running.h"
#include "core/base/platform/files.h"
#include "core/data/writing/export_paths.h"
#include "core/pipeline/onnx/onnx_model.h"
#include "core/pipeline/update/update.h"

#include <iostream>

namespace icd::cli {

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
    if (!asciiLower(out).ends_with(".onnx"))
        throw usageError("The name of the result must end in .onnx, which is the one format to convert to");
    for (const std::string& kept : {input, arguments.text("model")})
        refuseToOverwrite(kept, out);
    requireExport(input);
    OutputFile file(out);
    prepareComputeThread(0);
    const Predictor predictor =
        Predictor::open(readExport(input), arguments.text("model", automaticModel), Device::cpu(), catchInterrupts());
    const FittedContext& context = predictor.context();
    const std::string bytes = onnxModelOf(predictor);
    file.write(bytes);
    file.commit();

    Notes notes = context.notes;
    append(notes, predictor.model().notes());
    if (arguments.has("json"))
        printJson({{"features", context.points.columns()},
                   {"classes", context.encoding.classes()},
                   {"model", predictor.model().name},
                   {"bytes", bytes.size()}},
                  notes);
    else
        summary(out) << fmt::format("Wrote {}. It takes the {} by name, and gives a prediction and {}", out,
                                    counted(context.points.columns(), "feature"),
                                    context.encoding.isRegression() ? "the ends of its 90% interval.\n"
                                                                    : "probabilities.\n");
    printNotes(notes);
}

} // namespace icd::cli
