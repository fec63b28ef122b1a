#include "core/pipeline/pipeline.h"

#include "core/base/stopwatch.h"
#include "core/nn/architectures/vote/vote.h"
#include "core/pipeline/export/held_out.h"
#include "core/pipeline/predict/predictor.h"
#include "core/pipeline/teachers/outside_teachers.h"
#include "core/pipeline/teaching.h"
#include "core/pipeline/update/parents.h"
#include "core/pipeline/update/update.h"
#include "core/serving/export/decision_text.h"
#include "core/serving/export/export.h"

namespace icd {
namespace {

DatasetOptions datasetOptionsOf(const Request& request, const Inputs& inputs)
{
    const bool isBest = request.recipe == Recipe::Best;
    const bool splitsWithCare = request.splitRecipe() == Recipe::Best;
    return {.rule = {request.split.group, request.split.order, inputs.testRows, request.reading.columns},
            .given = request.split.rows,
            .guardsAgainstLeaks = isBest && !request.split.ignoresRepeats,
            .realCells = isBest && !request.free,
            .evenIfDrawable = request.realistic || request.portable,
            .keepsRareClasses = request.split.keepsRareClasses,
            .coversAllRows = request.wantsAllRows(),
            .minGroup = isBest || request.smallestGroup() > 1 ? std::optional(request.smallestGroup()) : std::nullopt,
            .findsStructure = splitsWithCare && !request.split.isRandom && !inputs.parents,
            .readsDateParts = isBest && !request.portable,
            .keepsRepeats = splitsWithCare && !request.split.ignoresRepeats};
}

RunSetup setupFor(const Request& request, const Inputs& inputs, const NamedModel& model, const StopToken& stop,
                  const Run* earlier)
{
    const DatasetOptions options = datasetOptionsOf(request, inputs);
    if (earlier != nullptr && earlier->setup().inputs == inputs &&
        earlier->request().splitSeed() == request.splitSeed() && earlier->data()->minGroup == request.smallestGroup() &&
        earlier->model().name == model.name && earlier->model().sha256 == model.sha256 &&
        datasetOptionsOf(earlier->request(), inputs) == options) {
        const bool hasTeacher = earlier->teacher() && !earlier->teacher()->isEmpty() &&
                                earlier->request().seed == request.seed &&
                                earlier->request().teacher == request.teacher;
        return {request,
                inputs,
                earlier->data(),
                {},
                hasTeacher ? earlier->teacher() : nullptr,
                {},
                {},
                hasTeacher ? earlier->setup().teacherScores : std::nullopt};
    }
    return {request, inputs,
            std::make_shared<const Dataset>(
                inputs.parents ? updatedDataset(inputs, request.splitSeed(), model.model, options, stop)
                               : makeDataset(inputs.table, request.splitSeed(), model.model.info(), options, stop))};
}

/// Before any step, so that a teacher which cannot serve leaves no export of untaught points.
void checkTeacher(RunSetup& setup, Device device)
{
    const Request& request = setup.request;
    if (request.namesTeacher() && (request.recipe == Recipe::Paper || setup.inputs.parents ||
                                   (!request.teacher.empty() && !request.answers.empty())))
        throw InputError("usage",
                         "A run has one teacher, which for an update is its export, and the paper's recipe has none",
                         {"leave out {}", {request.answers.empty() ? Setting::Teacher : Setting::Answers}});
    if (setup.inputs.answers)
        setup.notes = checkAnswers(setup);
    if (request.teacher.empty() || setup.inputs.teacher)
        return;
    if (request.teacher == voteModelName || request.teacher == automaticModel)
        throw InputError("usage", "Only a frozen network can join the teacher",
                         {"name one, as in {}", {{Setting::Teacher, "kernel"}}});
    openModel(request.teacher, device).model.checkFits(1, setup.data->training);
}

int rarerClassIn(const Dataset& data)
{
    return data.encoding.isRegression() ? -1 : rarerClassOf(data.training.labels.targets().colwise().mean());
}

} // namespace

Run startRun(const Request& request, Device device, const Monitor& monitor, const Supplied& supplied)
{
    std::optional<NamedModel> model = supplied.model;
    if (!model && request.model != automaticModel)
        model = openModel(request.model, device);
    const Stopwatch watch;
    monitor.begin(Stage::Reading);
    const Inputs inputs =
        readInputs(request, {.teacher = supplied.teacher}, supplied.source, monitor.onReading, monitor.stop);
    monitor.begin(Stage::Dataset);
    const NamedModel named = model ? *model : openModel(modelFor(request, inputs), device);
    Run run = explainedBy(inputs.table ? inputs.table->notes : Notes(),
                          [&] { return startRun(request, inputs, named, monitor.stop); });
    run.notePreparation(watch.seconds(), false);
    return run;
}

Run startRun(const Request& request, const Inputs& inputs, const NamedModel& wished, const StopToken& stop,
             const Run* earlier)
{
    if (request.smallestGroup() < 1 || request.smallestGroup() > largestMinGroup)
        throw InputError("usage", fmt::format("The smallest group must be from 1 to {}", largestMinGroup));
    if (request.recipe == Recipe::Paper && (request.portable || inputs.parents))
        throw InputError("usage", "The paper's recipe can neither make portable rows nor learn from an export",
                         "use the best one");
    if (request.recipe == Recipe::Paper && wished.model.info().isVote() && request.model != automaticModel)
        throw InputError("usage",
                         "The paper's recipe learns only the cells of a frozen network's context, and vote is none",
                         "use the best recipe, or another model");
    NamedModel model = request.recipe == Recipe::Paper || request.portable ? modelForPlainRows(wished) : wished;
    RunSetup setup = setupFor(request, inputs, model, stop, earlier);
    setup.settings = setup.requestedSettings(model.model.info().isVote());
    if (setup.settings.warmUpSteps > 0) // Or the same request would take other first steps.
        setup.teacher.reset();
    if (model.model.info().isVote() && voteRepaysAGpu(setup.settings, setup.data->training.columns()))
        model.model = voteModel(model.deviceForOthers());
    const Encoding& encoding = setup.data->encoding;
    if (earlier != nullptr && earlier->setup().inputs.table == inputs.table &&
        earlier->data()->encoding.strata == encoding.strata)
        setup.decision = earlier->decision();
    else if (inputs.parents)
        setup.decision = sharedDecision(*inputs.parents, encoding).value_or(Decision());
    checkTeacher(setup, model.deviceForOthers());
    Run run(setup, suitedTo(model, encoding), stop);
    if (earlier == nullptr)
        adoptDecision(run, request);
    checkRoomForExport(run);
    return run;
}

Run restartRun(const Run& earlier, const Request& request, const StopToken& stop)
{
    return startRun(request, earlier.setup().inputs, earlier.model(), stop, &earlier);
}

void prepare(Run& run, const Monitor& monitor)
{
    if (run.needsPreparing() && !run.teacher()) {
        monitor.begin(Stage::Teacher);
        run = withTeacher(run, teacherFor(run.setup(), run.model().deviceForOthers(), monitor.stop));
    }
    if (run.needsPreparing()) {
        monitor.begin(Stage::Size);
        run = withChosenSize(run, monitor.stop);
    }
}

void proceed(Run& run, const Monitor& monitor)
{
    const std::shared_ptr<Errand<WholeTable>> whole = beginWholeTable(run);
    for (bool isFirst = true; !run.isFinished(); isFirst = false) {
        const bool prepares = run.needsPreparing() && !run.isWarmingUp();
        if (prepares)
            prepare(run, monitor);
        if (prepares || isFirst)
            monitor.begin(Stage::Steps);
        run.step(monitor.stop, monitor.seesEveryStep);
        if (monitor.afterStep && !monitor.afterStep(run))
            return;
    }
    if (!run.needsConcluding())
        return;
    if (const std::optional<Conclusion> conclusion = learnAllRows(run.saved(), run.model(), monitor, whole.get()))
        run.conclude(*conclusion);
}

void adoptDecision(Run& run, const Request& request)
{
    if (!request.threshold && !request.costs)
        return;
    Decision decision = parseDecision(request.threshold, request.costs, run.data()->encoding.classes(),
                                      rarerClassIn(*run.data()), true);
    decision.thresholdClass = isAutomatic(request.threshold) ? -1 : decision.thresholdClass;
    run.setDecision(decision);
}

Result exportRun(const Run& run, const Monitor& monitor)
{
    monitor.begin(Stage::Export);
    const Request& request = run.request();
    const Dataset& data = *run.data();
    Result made = exportStep(run, run.best(), request, monitor.stop);
    if (!isAutomatic(request.threshold))
        return made;
    // Cross-validation has answers for all the rows of a short table, whose validation rows are too few.
    HeldOutAnswers tuning = made.folds > 0 ? *made.answers : HeldOutAnswers{data.validation.labels};
    if (made.folds == 0)
        tuning.own = run.model()
                         .model.prepare(asExported(run.best().heldOutContext(), data.encoding))
                         .answers(data.validation.features);
    chooseThreshold(made.written,
                    parseDecision(request.threshold, request.costs, data.encoding.classes(), rarerClassIn(data), true),
                    tuning.own.probabilities(), tuning.labels);
    return made;
}

void checkRoomForExport(const Run& run)
{
    if (run.request().noCopies)
        keptFromRealRows(Context(run.best().context.head(50)), *run.data(), run.settings().seed);
}

} // namespace icd
