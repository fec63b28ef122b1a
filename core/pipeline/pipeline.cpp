#include "core/pipeline/pipeline.h"

#include "core/base/stopwatch.h"
#include "core/pipeline/predict/predictor.h"
#include "core/pipeline/teaching.h"
#include "core/pipeline/update/parents.h"
#include "core/pipeline/update/update.h"

namespace icd {
namespace {

DatasetOptions datasetOptionsOf(const Request& request, const Inputs& inputs)
{
    const bool isBest = request.recipe == Recipe::Best;
    return {.rule = {request.split.group, request.split.order, inputs.testRows, request.reading.columns},
            .given = request.split.rows,
            .guardsAgainstLeaks = isBest && !request.split.ignoresRepeats,
            .realCells = isBest && !request.free,
            .evenIfDrawable = request.realistic || request.portable,
            .keepsRareClasses = request.split.keepsRareClasses,
            .coversAllRows = request.wantsAllRows(),
            .minGroup = isBest || request.smallestGroup() > 1 ? std::optional(request.smallestGroup()) : std::nullopt,
            .findsStructure = isBest && !request.split.isRandom && !inputs.parents,
            .readsDateParts = isBest && !request.portable};
}

RunSetup setupFor(const Request& request, const Inputs& inputs, const NamedModel& model, const StopToken& stop,
                  const Run* earlier)
{
    const DatasetOptions options = datasetOptionsOf(request, inputs);
    if (earlier != nullptr && earlier->setup().inputs == inputs && earlier->request().seed == request.seed &&
        earlier->data()->minGroup == request.smallestGroup() && earlier->model().name == model.name &&
        earlier->model().sha256 == model.sha256 && datasetOptionsOf(earlier->request(), inputs) == options) {
        const bool hasTeacher = earlier->teacher() && !earlier->teacher()->isEmpty();
        return {request,
                inputs,
                earlier->data(),
                {},
                hasTeacher ? earlier->teacher() : nullptr,
                {},
                {},
                earlier->setup().teacherScores};
    }
    return {request, inputs,
            std::make_shared<const Dataset>(
                inputs.parents ? updatedDataset(inputs, request.seed, model.model, options, stop)
                               : makeDataset(inputs.table, request.seed, model.model.info(), options, stop))};
}

} // namespace

Run startRun(const Request& request, Device device, const Monitor& monitor, const Supplied& supplied)
{
    std::optional<NamedModel> model = supplied.model;
    if (!model && request.model != automaticModel)
        model = openModel(request.model, device);
    const Stopwatch watch;
    monitor.begin(Stage::Reading);
    const Inputs inputs = readInputs(request, {}, supplied.source, monitor.onReading, monitor.stop);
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
    const NamedModel model = request.recipe == Recipe::Paper || request.portable ? modelForPlainRows(wished) : wished;
    RunSetup setup = setupFor(request, inputs, model, stop, earlier);
    setup.settings = setup.requestedSettings(model.model.info().isVote());
    if (setup.settings.warmUpSteps > 0) // Or the same request would take other first steps.
        setup.teacher.reset();
    const Encoding& encoding = setup.data->encoding;
    if (earlier != nullptr && earlier->setup().inputs.table == inputs.table &&
        earlier->data()->encoding.strata == encoding.strata)
        setup.decision = earlier->decision();
    else if (inputs.parents)
        setup.decision = sharedDecision(*inputs.parents, encoding).value_or(Decision());
    Run run(setup, suitedTo(model, encoding), stop);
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
        run = withTeacher(run, teacherFor(run.setup(), run.model().model.device(), monitor.stop));
    }
    if (run.needsPreparing()) {
        monitor.begin(Stage::Size);
        run = withChosenSize(run, monitor.stop);
    }
}

void proceed(Run& run, const Monitor& monitor)
{
    // vote's steps keep only one core busy, so the others go ahead with the last teacher.
    std::optional<Errand<WholeTable>> whole;
    const DistillSettings& settings = run.settings();
    if (computeThreads() > 1 && settings.forVote && settings.learnsAllRows && settings.minutes == 0 &&
        !run.isFinished() && !run.setup().inputs.parents)
        whole.emplace(
            [setup = run.setup()](const StopToken& stop) { return wholeTableOf(setup, 0, Device::cpu(), stop); });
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
    if (const std::optional<Conclusion> conclusion =
            learnAllRows(run.saved(), run.model(), monitor, whole ? &*whole : nullptr))
        run.conclude(*conclusion);
}

Result exportRun(const Run& run, const Monitor& monitor)
{
    monitor.begin(Stage::Export);
    return exportStep(run, run.best(), run.request(), monitor.stop);
}

void checkRoomForExport(const Run& run)
{
    if (run.request().noCopies)
        keptFromRealRows(Context(run.best().context.head(50)), *run.data(), run.settings().seed);
}

} // namespace icd
