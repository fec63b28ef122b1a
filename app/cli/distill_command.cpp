#include "app/cli/actions.h"
#include "app/cli/distill_report.h"
#include "app/cli/resuming.h"
#include "app/cli/running.h"

#include "core/base/platform/files.h"

#include "core/data/writing/export_paths.h"
#include "core/pipeline/saving/run_file.h"
#include "core/user_data/recovery.h"

#include <iostream>

namespace icd::cli {
namespace {

Run openRun(const std::string& input, const Arguments& arguments, Device device, const StopToken& stop)
{
    if (isRunFile(input))
        return resumeRun(input, arguments, device);
    Request request = requestOf(arguments);
    request.source = input;
    return startWithProgress(request, device, stop);
}

std::string howToFinish(const std::string& runPath)
{
    return fmt::format("finish it with \"icd distill '{}' --out OUT.csv\"", runPath);
}

void offerRecovery(const std::string& input)
{
    for (const std::string& path : abandonedRuns()) {
        if (!areSameFile(path, input))
            printNotes({{"run-cut-off", "An earlier run was cut off", howToFinish(path) + ", or delete that file"}});
    }
}

void checkOutputs(const std::string& input, const Arguments& arguments)
{
    const std::string out = arguments.text("out");
    const std::string runPath = arguments.text("save");
    checkExportPath(out, {input, arguments.text("model"), arguments.text("test"), arguments.text("from"),
                          arguments.text("answers"), arguments.text("teacher")});
    if (runPath.empty())
        return;
    refuseToOverwrite(isRunFile(input) ? "" : input, runPath);
    for (const char* other : {"model", "test", "from", "answers", "teacher"})
        refuseToOverwrite(arguments.text(other), runPath);
    if (arguments.has("from"))
        refuseToOverwrite(sideFilePath(arguments.text("from")), runPath);
    if (areSameFile(runPath, out) || areSameFile(runPath, sideFilePath(out)))
        throw InputError("would-overwrite", "--save names one of the export's own files", "give the run another name");
    const OutputFile writable(runPath);
}

/// What `action` throws, if anything.
std::exception_ptr failureOf(const std::function<void()>& action)
{
    try {
        action();
        return nullptr;
    } catch (const std::exception&) {
        return std::current_exception();
    }
}

/// Writes the best step so far, and reports on it. Returns whether it was scored in full.
bool exportBest(const Run& run, const Arguments& arguments, const StopToken& stop)
{
    TerminalMonitor monitor(stop);
    const Stopwatch watch;
    const Result made = exportRun(run, monitor);
    monitor.clear();
    writeExport(made.written.files, arguments.text("out"));
    const Context points = testedPoints(run, run.best(), made);
    const StopToken inTime([&] {
        return stop.requested() ||
               (run.settings().minutes > 0 && run.seconds() + watch.seconds() > 60 * run.settings().minutes + 1);
    });
    Service service;
    service.transfer = measureTransfer(run, points, ProgressLine("Trying the export on XGBoost").ticking(inTime));
    if (run.settings().portable)
        service.served =
            measurePortability(run, points, ProgressLine("Trying the export on other learners").ticking(stop));
    Notes notes = made.warnings(*run.data());
    append(notes, run.closingNotes());
    std::ranges::copy_if(made.written.notes, std::back_inserter(notes),
                         [](const Note& note) { return note.code == "decision" || note.code == "threshold-chosen"; });
    notes.push_back(made.audit.note());
    if (!made.isWhole)
        notes.push_back(
            {"not-scored", "Scoring was stopped too", "icd predict scores the export on any labelled rows"});
    printResult(run, made, service, arguments);
    printNotes(notes);
    return made.isWhole;
}

} // namespace

void distill(const Arguments& arguments)
{
    const std::string input = arguments.operands()[0];
    const std::string runPath = arguments.text("save");
    checkOutputs(input, arguments);
    offerRecovery(input);

    const Device device = startComputing(arguments);
    const StopToken stop = catchInterrupts();
    surviveClosedPipes();
    Run run = openRun(input, arguments, device, stop);

    printNotes(run.notes());
    printNotes(run.model().notes());

    Autosave autosave(runPath);
    if (!runPath.empty() && !areSameFile(input, runPath))
        autosave.keepOlder();
    // Each of these three is tried whatever became of the others, so that no failure costs more than itself.
    const std::exception_ptr earlyEnd = failureOf([&] {
        TerminalMonitor monitor(stop);
        monitor.seesEveryStep = !runPath.empty() && device.isCpu();
        monitor.afterStep = [&](const Run& now) {
            if (&now == &run)
                printNotes(autosave.saveIfDue(now));
            monitor.showStep(now);
            return true;
        };
        proceed(run, monitor);
    });
    const std::exception_ptr unsaved =
        runPath.empty() ? nullptr : failureOf([&] { printNotes(autosave.saveNow(run)); });
    bool isScored = false;
    const std::exception_ptr unexported = failureOf([&] { isScored = exportBest(run, arguments, stop); });

    if (const std::string kept = unsaved || (unexported && runPath.empty()) ? autosave.leaveBehind(run) : "";
        !kept.empty())
        printNotes({{"run-kept", "The run is not lost", howToFinish(kept)}});
    if (earlyEnd && !unexported)
        printNotes({{"ended-early",
                     fmt::format("The run ended early, so {} holds its best step so far", arguments.text("out"))}});
    for (const std::exception_ptr& failure : {unexported, unsaved, earlyEnd}) {
        if (failure)
            std::rethrow_exception(failure);
    }
    if (!areSameFile(input, runPath))
        discardIfAbandoned(input);
    if (!isScored)
        throw Cancelled();
}

} // namespace icd::cli
