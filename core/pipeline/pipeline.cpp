#include "core/pipeline/pipeline.h"

#include "core/base/stopwatch.h"
#include "core/distill/sizing.h"
#include "core/pipeline/predict/predictor.h"
#include "core/pipeline/update/parents.h"
#include "core/pipeline/update/update.h"

namespace icd {
namespace {

constexpr double preparingShare = 1.0 / 3; // Of the time limit, for the teacher and again for choosing the size.
constexpr const char* teacherModel = "kernel";

void begin(const Monitor& monitor, Stage stage)
{
    if (monitor.onStage)
        monitor.onStage(stage);
}

Result announced(const Monitor& monitor, Result result)
{
    if (monitor.onExport)
        monitor.onExport(result);
    return result;
}

double secondsToPrepare(const DistillSettings& settings)
{
    return settings.minutes > 0 ? preparingShare * 60 * settings.minutes : std::numeric_limits<double>::infinity();
}

// 1. The data set.

DatasetOptions datasetOptionsOf(const Request& request, const Inputs& inputs)
{
    const bool isBest = request.recipe == Recipe::Best;
    return {.rule = {request.split.group, request.split.order, inputs.testRows, request.reading.columns},
            .given = request.split.rows,
            .guardsAgainstLeaks = isBest && !request.split.ignoresRepeats,
            .realCells = isBest && !request.free,
            .evenIfDrawable = request.realistic,
            .keepsRareClasses = request.split.keepsRareClasses};
}

RunSetup setupFor(const Request& request, const Inputs& inputs, const NamedModel& model, const StopToken& stop,
                  const Run* earlier)
{
    const DatasetOptions options = datasetOptionsOf(request, inputs);
    if (earlier != nullptr && earlier->setup().inputs == inputs && earlier->request().seed == request.seed &&
        earlier->model().sha256 == model.sha256 && datasetOptionsOf(earlier->request(), inputs) == options) {
        const bool hasTeacher = earlier->teacher() && !earlier->teacher()->isEmpty();
        return {request, inputs, earlier->data(), {}, hasTeacher ? earlier->teacher() : nullptr};
    }
    return {request, inputs,
            std::make_shared<const Dataset>(
                inputs.parents ? updatedDataset(inputs, request.seed, model.model, options, stop)
                               : makeDataset(inputs.table, request.seed, model.model.info(), options, stop))};
}

// 2. The teacher.

Teacher teacherFor(const Run& run, const std::optional<TeacherPlan>& plan, const StopToken& stop)
{
    const Model network = openModel(teacherModel, run.model().model.device()).model;
    return run.setup().inputs.parents ? updatedTeacher(run.setup(), network, plan, stop)
                                      : fitTeacher(run.setup().problem(), network, run.settings().seed, plan, stop);
}

/// Empty if it takes more than its share of the time limit. What parents know is in their teacher alone, so that has
/// none.
Teacher teacherInTime(const Run& run, const std::optional<TeacherPlan>& plan, const StopToken& stop)
{
    const Stopwatch watch;
    const auto isLate = [&] {
        return !run.setup().inputs.parents && watch.seconds() > secondsToPrepare(run.settings());
    };
    try {
        return teacherFor(run, plan, StopToken([&] { return stop.requested() || isLate(); }));
    } catch (const Cancelled&) {
        if (!isLate())
            throw;
        return {};
    }
}

Run withTeacher(const Run& run, Teacher teacher)
{
    SavedRun taught = run.saved();
    if (teacher.isEmpty() || taught.history.last()->step > 0)
        taught.settings.choosesPoints = false;
    taught.teacher = std::make_shared<const Teacher>(std::move(teacher));
    return {taught, run.model()};
}

// 3. The size.

Run withChosenSize(const Run& run, const StopToken& stop)
{
    RunSetup sized = run.setup();
    const DistillProblem problem = sized.problem();
    DistillSettings& settings = sized.settings;
    settings.points = choosePoints(run.model().model, problem, settings, secondsToPrepare(settings), stop);
    settings.choosesPoints = false;
    settings.chosePoints = true;
    if (!sized.request.batch)
        settings.batch = defaultSettings(problem.training, settings.points, settings.recipe).batch;
    return {sized, run.model(), stop};
}

void prepareBy(const std::optional<TeacherPlan>& plan, Run& run, const Monitor& monitor)
{
    if (!run.needsPreparing())
        return;
    const Stopwatch watch;
    if (!run.teacher()) {
        begin(monitor, Stage::Teacher);
        run = withTeacher(run, teacherInTime(run, plan, monitor.stop));
    }
    const Stopwatch choosing;
    if (run.settings().choosesPoints) {
        begin(monitor, Stage::Size);
        run = withChosenSize(run, monitor.stop);
    }
    run.notePreparation(watch.seconds(),
                        run.teacher()->isEmpty() || choosing.seconds() > secondsToPrepare(run.settings()));
}

/// Prepared to learn from every row, for as many steps as `run` took and with its teacher's plan.
Run runOnAllRows(const Run& run, const Monitor& monitor)
{
    const Schedule& schedule = run.distiller().schedule();
    RunSetup setup = run.setup();
    setup.data = std::make_shared<const Dataset>(withAllRows(*run.data(), run.model().model.info(), monitor.stop));
    setup.teacher.reset();
    setup.settings.steps = schedule.step - (setup.settings.isBest() ? 0 : schedule.annealingSteps);
    setup.settings.patience = 0;
    Run whole(setup, run.model(), monitor.stop);
    if (whole.needsPreparing()) { // A run that was opened already finished has yet to meet its teacher.
        const bool hasPlan = run.teacher() && !run.teacher()->isEmpty();
        prepareBy(hasPlan ? run.teacher()->plan : teacherFor(run, {}, monitor.stop).plan, whole, monitor);
    }
    return whole;
}

} // namespace

Run startRun(const Request& request, Device device, const Monitor& monitor, const Supplied& supplied)
{
    std::optional<NamedModel> model = supplied.model;
    if (!model && request.model != automaticModel)
        model = openModel(request.model, device);
    begin(monitor, Stage::Reading);
    const Inputs inputs = readInputs(request, {}, supplied.source, monitor.onReading, monitor.stop);
    begin(monitor, Stage::Dataset);
    return startRun(request, inputs, model ? *model : openModel(modelFor(request, inputs), device), monitor.stop);
}

Run startRun(const Request& request, const Inputs& inputs, const NamedModel& model, const StopToken& stop,
             const Run* earlier)
{
    if (request.recipe == Recipe::Paper && (request.portable || inputs.parents))
        throw InputError("usage", "The paper's recipe can neither make portable rows nor learn from an export",
                         "use the best one");
    RunSetup setup = setupFor(request, inputs, model, stop, earlier);
    setup.settings = setup.requestedSettings();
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
    prepareBy({}, run, monitor);
}

// 4. The distiller.

void proceed(Run& run, const Monitor& monitor)
{
    prepare(run, monitor);
    begin(monitor, Stage::Steps);
    for (bool goesOn = true; goesOn && !run.isFinished(); goesOn = !monitor.afterStep || monitor.afterStep(run))
        run.step(monitor.stop, monitor.seesEveryStep);
}

// 5. The export.

Result exportBestStep(const Run& run, const Monitor& monitor)
{
    begin(monitor, Stage::Export);
    return announced(monitor, exportStep(run, run.best(), run.request(), monitor.stop));
}

Result exportRun(const Run& run, const Monitor& monitor)
{
    Result scored = exportBestStep(run, monitor);
    if (!run.request().allRows || !run.isFinished() || !scored.isWhole)
        return scored;

    begin(monitor, Stage::Dataset);
    if (monitor.stop.requested())
        return scored;
    Run whole = runOnAllRows(run, monitor);
    proceed(whole, monitor);
    if (!whole.isFinished())
        return scored;
    begin(monitor, Stage::Export);
    return announced(monitor, exportAllRows(whole, run, scored, monitor.stop));
}

void checkRoomForExport(const Run& run)
{
    if (run.request().noCopies)
        keptFromRealRows(Context(run.best().context.head(50)), *run.data(), run.settings().seed);
}

} // namespace icd
