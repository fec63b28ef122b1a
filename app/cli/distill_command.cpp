#include "app/cli/actions.h"
#include "app/cli/run_arguments.h"
#include "core/base/metrics/scores_json.h"
#include "core/base/platform/files.h"
#include "core/compare/baselines/comparison.h"
#include "core/compare/baselines/portability.h"
#include "core/data/writing/export_paths.h"
#include "core/pipeline/saving/run_file.h"
#include "core/user_data/recovery.h"

#include <iostream>

namespace icd::cli {
namespace {

Run resumeRun(const std::string& input, const Arguments& arguments, Device device)
{
    const SavedRun saved = loadRun(input);
    const RunOptions options = runOptionsOf(arguments);
    const DistillSettings& settings = saved.settings;
    const auto refuseIf = [](bool differs, const std::string& option) {
        if (differs)
            throw usageError("A saved run keeps its own --" + option, "leave that out, or start again from the table");
    };
    refuseIf(options.points.value_or(settings.points) != settings.points, "points");
    refuseIf(options.batch.value_or(settings.batch) != settings.batch, "batch");
    refuseIf(options.patience.value_or(settings.patience) != settings.patience, "patience");
    refuseIf(arguments.has("recipe") && options.recipe.name() != settings.recipe.name(), "recipe");
    refuseIf(arguments.has("free") && settings.recipe.realCells, "free");
    refuseIf(arguments.has("group") && options.rule.group != saved.data->group, "group");
    refuseIf(arguments.has("order") && options.rule.order != saved.data->order, "order");
    refuseIf(arguments.has("test") && !saved.data->ownTest, "test");
    refuseIf(options.recipe.portable && !settings.recipe.portable, "portable");
    refuseIf(arguments.has("from"), "from");
    refuseIf(options.realistic && !settings.realistic, "realistic");
    refuseIf(arguments.has("seed") && options.seed != settings.seed, "seed");
    for (const Option& option : readingOptions()) {
        const std::string& name = option.name;
        const std::string given = arguments.text(name);
        const bool isItsOwn = (name == "label" && given == saved.data->table->label().name) ||
                              (name == "task" && given == taskName(saved.data->encoding.task()));
        refuseIf(arguments.has(name) && !isItsOwn, name);
    }
    for (const std::string& output : {arguments.text("out"), arguments.text("save")})
        refuseToOverwriteSource(*saved.data->table, output);
    Run run(saved, reopenModel(arguments.text("model", automaticModel), saved.model, device));
    run.adjust({options.rate.value_or(settings.rate), options.steps.value_or(settings.steps),
                options.minutes.value_or(options.steps ? 0 : settings.minutes)});
    return run;
}

Copies copiesOf(const Arguments& arguments)
{
    return arguments.has("no-copies") ? Copies::KeptAway : Copies::Allowed;
}

Run openRun(const std::string& input, const Arguments& arguments, Device device, const StopToken& stop)
{
    if (isRunFile(input))
        return resumeRun(input, arguments, device);
    const RunStarter starter(arguments, device);
    return arguments.has("from") ? starter.update(arguments.text("from"), input, stop) : starter.start(input, stop);
}

std::string portabilityTable(const std::vector<ServedLearner>& served)
{
    if (served.empty())
        return portabilitySentence(served);
    std::string table =
        "\nOther learners, trained on the written file:\n" +
        scoresHeading(served[0].random.isOfNumbers, served[0].random.primaryName() + " on as many random rows");
    for (const ServedLearner& learner : served)
        table += scoresRow(learner.title, learner.distilled, decimalText(learner.random.primary()));
    return table;
}

void printResult(const Run& run, const Export& made, const Transfer& transfer, const std::vector<ServedLearner>& served,
                 const Arguments& arguments)
{
    const Dataset& data = *run.data();
    const Schedule& schedule = run.distiller().schedule();
    // The paper's recipe has no annealing of its own, so its steps are reported without ours.
    const bool anneals = run.settings().recipe.anneals;
    const Snapshot& unrounded = run.distiller().bestUnrounded();
    const Snapshot& best = anneals ? run.distiller().best() : unrounded;
    const int steps = schedule.step - (anneals ? 0 : schedule.annealingSteps);
    if (arguments.has("json")) {
        Json test = testToJson(made, data.encoding.classes);
        test["unrounded"] = toJson(made.unrounded);
        test["xgboost_on_distilled"] = toJson(transfer.distilled);
        test["xgboost_on_random"] = toJson(transfer.random);
        test["other_learners"] = toJson(served);
        printJson({{"rows", data.table->rows},
                   {"source_rows", data.sourceRows()},
                   {"features", data.training.columns()},
                   {"classes", data.training.namedClasses()},
                   {"task", taskName(data.encoding.task())},
                   {"points", best.context.size()},
                   {"model", run.model().name},
                   {"device", deviceName(run.model().model.device())},
                   {"recipe", run.settings().recipe.name()},
                   {"steps", steps},
                   {"best_step", best.step},
                   {"settling_steps", schedule.annealingSteps},
                   {"seconds", run.seconds()},
                   {"cut_by_clock", schedule.hurried},
                   {"validation", Json{{"distilled", toJson(run.distiller().best().validation.value_or(Scores()))},
                                       {"unrounded", toJson(unrounded.validation.value_or(Scores()))}}},
                   {"closeness", toJson(made.closeness)},
                   {"test", test}},
                  allNotes(run, made));
        return;
    }
    summary(arguments.text("out"))
        << made.verdictText() << '\n'
        << fmt::format("Distilled {} rows into {} with {} on {}: step {} of {} was the best, in {}.\n\n",
                       data.sourceRows(), best.context.size(), run.model().title,
                       deviceText(run.model().model.device(), arguments), best.step, steps, durationText(run.seconds()))
        << scoresHeading(data.training.isNumeric())
        << scoresRow(made.isOfAllRows ? "the earlier run" : "the written file", made.distilled)
        << intervalRows(made.distilledIntervals)
        << (schedule.annealingSteps > 0 && !anneals ? scoresRow("categories unrounded", made.unrounded) : "")
        << scoresRow("as many random rows", made.random) << intervalRows(made.randomIntervals) << "\n"
        << recallLine(made.confusion, data.encoding.classes)
        << (run.settings().recipe.portable ? portabilityTable(served) : transfer.sentence())
        << fmt::format("\nScores are on {} test rows. Wrote {} and {}.\n", data.test.size(), arguments.text("out"),
                       sideFilePath(arguments.text("out")));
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
    checkExportPath(out, {input, arguments.text("model"), arguments.text("test"), arguments.text("from")});
    if (runPath.empty())
        return;
    refuseToOverwrite(isRunFile(input) ? "" : input, runPath);
    for (const char* other : {"model", "test", "from"})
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
bool exportBest(const Run& run, const Arguments& arguments, bool allRows, const StopToken& stop)
{
    // Even after Ctrl-C, scores that come at once are worth having.
    const Stopwatch scoring;
    const StopToken patient([&] { return stop.requested() && scoring.seconds() > 0.3; });
    const Copies copies = copiesOf(arguments);
    Export made = makeExport(run, run.distiller().best(), ProgressLine("Scoring the export").ticking(patient), copies);
    writeExport(made, arguments.text("out"));
    const Transfer transfer = measureTransfer(run, made, ProgressLine("Trying the export on XGBoost").ticking(stop));
    const std::vector<ServedLearner> served =
        run.settings().recipe.portable
            ? measurePortability(run, made.written, ProgressLine("Trying the export on other learners").ticking(stop))
            : std::vector<ServedLearner>();
    if (allRows && made.isWhole && !stop.requested()) { // Should this be stopped, the export above stands.
        Run whole = run.onAllRows(ProgressLine("Starting again with all rows").ticking(stop));
        finishWithProgress(whole, stop);
        made = makeAllRowsExport(whole, made, stop, copies);
        writeExport(made, arguments.text("out"));
    }
    Notes notes = made.warnings(run.data()->encoding.classes);
    append(notes, run.closingNotes());
    notes.push_back(made.closeness.note());
    if (!made.isWhole)
        notes.push_back(
            {"not-scored", "Scoring was stopped too", "icd predict scores the export on any labelled rows"});
    printResult(run, made, transfer, served, arguments);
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
    checkRoomFor(copiesOf(arguments), run);
    printNotes(run.notes());
    printNotes(run.model().notes());

    Autosave autosave(runPath);
    if (!runPath.empty() && !areSameFile(input, runPath))
        autosave.keepOlder();
    // Each of these three is tried whatever became of the others, so that no failure costs more than itself.
    const std::exception_ptr earlyEnd = failureOf([&] {
        finishWithProgress(run, stop, !runPath.empty() && device == Device::cpu(),
                           [&] { printNotes(autosave.saveIfDue(run)); });
    });
    const std::exception_ptr unsaved =
        runPath.empty() ? nullptr : failureOf([&] { printNotes(autosave.saveNow(run)); });
    bool isScored = false;
    const std::exception_ptr unexported =
        failureOf([&] { isScored = exportBest(run, arguments, arguments.has("all-rows") && !earlyEnd, stop); });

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
