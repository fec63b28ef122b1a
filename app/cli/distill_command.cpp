#include "app/cli/commands.h"
#include "app/cli/run_arguments.h"
#include "core/rivals/comparison.h"
#include "core/home/recovery.h"
#include "core/run/run_file.h"
#include "core/export/side_file.h"
#include "core/platform/files.h"

#include <QJsonArray>
#include <iostream>

namespace icd::cli {
namespace {

Run resumeRun(const std::string& input, const Arguments& arguments, Device device)
{
    const SavedRun saved = loadRun(input);
    const RunOptions options = runOptionsOf(arguments);
    const DistillSettings& settings = saved.settings;
    const auto refuseIf = [](bool differs, const QString& option) {
        if (differs)
            throw InputError("A saved run keeps its own --" + option.toStdString() +
                             "; leave that out, or start again from the table.");
    };
    refuseIf(options.points.value_or(settings.points) != settings.points, "points");
    refuseIf(options.batch.value_or(settings.batch) != settings.batch, "batch");
    refuseIf(options.patience.value_or(settings.patience) != settings.patience, "patience");
    refuseIf(arguments.has("recipe") && options.recipe != settings.recipe, "recipe");
    refuseIf(options.realistic && !settings.realistic, "realistic");
    refuseIf(arguments.has("seed") && options.seed != settings.seed, "seed");
    for (const QCommandLineOption& option : readingOptions()) {
        const QString name = option.names().last();
        refuseIf(arguments.has(name) && (name != "label" || arguments.text(name) != saved.data->table->label().name),
                 name);
    }
    const std::string wish = arguments.text("model", automaticModel);
    Run run(saved, openModel(wish == automaticModel ? saved.model : wish, device));
    run.adjust({options.rate.value_or(settings.rate), options.steps.value_or(settings.steps),
                options.minutes.value_or(options.steps ? 0 : settings.minutes)});
    return run;
}

void stepToTheEnd(Run& run, Autosave& autosave, bool keepEveryStep, const StopToken& stop)
{
    ProgressLine progress;
    while (!run.isFinished()) {
        run.step(stop, keepEveryStep);
        printNotes({autosave.saveIfDue(run)});
        showProgress(progress, run);
    }
}

void printResult(const Run& run, const Export& made, const Transfer& transfer, const Arguments& arguments)
{
    const Dataset& data = *run.data();
    const Schedule& schedule = run.distiller().schedule();
    // The paper's recipe has no settling of its own, so its steps are reported without ours.
    const bool anneals = run.settings().recipe.anneals;
    const Snapshot& unrounded = run.distiller().bestUnrounded();
    const Snapshot& best = anneals ? run.distiller().best() : unrounded;
    const int steps = schedule.step - (anneals ? 0 : schedule.settlingSteps);
    if (arguments.has("json")) {
        printJson(
            {{"rows", data.table->rows},
             {"features", data.training.columns()},
             {"classes", data.training.classes},
             {"points", best.context.size()},
             {"model", QString::fromStdString(run.model().name)},
             {"device", QString::fromStdString(deviceName(run.model().model.device()))},
             {"recipe", run.settings().recipe.name()},
             {"steps", steps},
             {"best_step", best.step},
             {"settling_steps", schedule.settlingSteps},
             {"seconds", run.seconds()},
             {"cut_by_clock", schedule.hurried},
             {"validation", QJsonObject{{"distilled", toJson(run.distiller().best().validation.value_or(Scores()))},
                                        {"unrounded", toJson(unrounded.validation.value_or(Scores()))}}},
             {"test", QJsonObject{{"distilled", toJson(made.distilled)},
                                  {"random", toJson(made.random)},
                                  {"unrounded", toJson(made.unrounded)},
                                  {"xgboost_on_distilled", toJson(transfer.distilled)},
                                  {"xgboost_on_random", toJson(transfer.random)}}},
             {"notes", toJson(run.notes())}});
        return;
    }
    std::cout << concat("Distilled ", data.table->rows, " rows into ", best.context.size(), " with ", run.model().title,
                        " on ", deviceName(run.model().model.device()), ": step ", best.step, " of ", steps,
                        " was the best, in ", durationText(run.seconds()), ".\n\n")
              << scoresHeading() << scoresRow("the written file", made.distilled)
              << (schedule.settlingSteps > 0 && !anneals ? scoresRow("categories unrounded", made.unrounded) : "")
              << scoresRow("as many random rows", made.random) << "\n"
              << transfer.sentence()
              << concat("\nScores are on ", data.test.size(), " test rows. Wrote ", arguments.text("out"), " and ",
                        sideFilePath(arguments.text("out")), ".\n");
}

void offerRecovery(const std::string& input)
{
    for (const std::string& path : abandonedRuns()) {
        if (!areSameFile(path, input))
            printNotes({concat("An earlier run was cut off. Finish it with \"icd distill '", path,
                               "' --out OUT.csv\", or delete that file.")});
    }
}

void distill(const Arguments& arguments)
{
    const std::string input = arguments.operands()[0];
    const std::string out = arguments.requiredText("out");
    const std::string runPath = arguments.text("save");
    const bool resumes = isRunFile(input);
    refuseToOverwrite(input, out);
    checkExportPath(out);
    if (!runPath.empty()) {
        if (!resumes)
            refuseToOverwrite(input, runPath);
        if (runPath == out || runPath == sideFilePath(out))
            throw InputError("--save names one of the export's own files; give the run another name.");
        const OutputFile writable(runPath);
    }
    offerRecovery(input);

    const Device device = startComputing(arguments);
    const StopToken stop = catchInterrupts();
    Run run = resumes ? resumeRun(input, arguments, device) : RunStarter(arguments, device).start(input, stop);
    printNotes(run.notes());
    printNotes({run.model().attribution()});

    // Whatever ends the run early, its best step so far is still written.
    Autosave autosave(runPath);
    std::exception_ptr earlyEnd;
    try {
        stepToTheEnd(run, autosave, !runPath.empty() && device == Device::Cpu, stop);
    } catch (const std::exception&) {
        earlyEnd = std::current_exception();
    }
    if (!runPath.empty())
        saveRun(run.saved(), runPath);
    const Export made = makeExport(run, run.distiller().best());
    writeExport(made, out);
    printResult(run, made, measureTransfer(run, made, stop), arguments);
    if (run.distiller().schedule().hurried)
        printNotes({"The time limit shortened this run. More --minutes may score better; --steps gives a run that can "
                    "be repeated exactly."});
    printNotes({run.overfittingNote(), concat(notAnonymised, " ", made.closeness())});
    if (earlyEnd) {
        printNotes({concat("The run ended early, so ", out, " holds its best step so far.")});
        std::rethrow_exception(earlyEnd);
    }
    if (!areSameFile(input, runPath))
        discardIfAbandoned(input);
}

} // namespace

Command distillCommand()
{
    const OptionList own{{"out", "Where to write the distilled table. OUT.icd.json goes beside it.", "OUT.csv"},
                         {"save", "Also save the whole run here, as it goes, to resume or replay.", "RUN.icdrun"},
                         jsonOption()};
    return {"distill",
            "DATA --out OUT.csv [OPTIONS]",
            "Distil a table, or go on with a saved run.",
            {1},
            own + distillationOptions() + computeOptions() + readingOptions(),
            distill};
}

} // namespace icd::cli
