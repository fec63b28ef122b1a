#include "app/cli/actions.h"
#include "app/cli/run_arguments.h"
#include "core/base/platform/files.h"
#include "core/data/writing/export_paths.h"
#include "core/pipeline/onnx/onnx_model.h"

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
    Run run = RunStarter(arguments, device).merge(arguments.operands(), stop);
    printNotes(run.notes());
    finishWithProgress(run, stop);
    const Export made = makeExport(run, run.distiller().best());
    writeExport(made, out);

    const double agreement = agreementOf(run, made.written);
    if (arguments.has("json"))
        printJson({{"exports", arguments.operands().size()},
                   {"rows", run.data()->sourceRows()},
                   {"features", made.written.columns()},
                   {"classes", made.written.classes},
                   {"points", made.written.size()},
                   {"model", run.model().name},
                   {"seconds", run.seconds()},
                   {"agreement", agreement}},
                  allNotes(run, made));
    else
        summary(out) << fmt::format(
            "Merged {}, which stand for {}, into {}. They predict what the exports do together for {}% of made-up "
            "rows. No real row was at hand, so score the result with icd predict.\nWrote {} and {}.\n",
            counted(std::ssize(arguments.operands()), "export"), counted(run.data()->sourceRows(), "row"),
            counted(made.written.size(), "point"), decimalText(100 * agreement, 1), out, sideFilePath(out));
    printNotes(run.model().notes());
    printNotes(run.closingNotes());
    printNotes({made.closeness.note()});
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
    LoadedContext loaded = loadExport(input, arguments.text("model", automaticModel), Device::cpu());
    const FittedContext& context = loaded.context;
    const std::string bytes = onnxModelOf(context, catchInterrupts());
    file.write(bytes);
    file.commit();

    append(loaded.notes, context.model.notes());
    if (arguments.has("json"))
        printJson({{"features", context.points.columns()},
                   {"classes", context.encoding.namedClasses()},
                   {"model", context.model.name},
                   {"bytes", bytes.size()}},
                  loaded.notes);
    else
        summary(out) << fmt::format("Wrote {}. It takes the {} by name, and gives a prediction and {}", out,
                                    counted(context.points.columns(), "feature"),
                                    context.encoding.label ? "the ends of its 90% interval.\n" : "probabilities.\n");
    printNotes(loaded.notes);
}

} // namespace icd::cli
