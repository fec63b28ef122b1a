#include "core/pipeline/teaching.h"

#include "core/base/stopwatch.h"
#include "core/nn/architectures/vote/vote.h"
#include "core/pipeline/teachers/outside_teachers.h"
#include "core/pipeline/update/update.h"

namespace icd {
namespace {

// Of the time limit.
constexpr double teacherShare = 1.0 / 3;
constexpr double sizeShare = 1.0 / 6;
constexpr double scoringShare = 0.1;

constexpr int leastFrozenPoints = 36; // Whose votes and heads are less free than vote's.

Teacher teacherOf(const RunSetup& setup, Effort effort, Device device, const StopToken& stop)
{
    const Dataset& data = *setup.data;
    if (setup.inputs.answers)
        return teacherOfAnswers(setup, stop);
    if (setup.inputs.teacher)
        return askedTeacher(setup, stop);
    TeacherWishes wishes{effort, setup.settings.seed, {}, data.test.features};
    if (setup.inputs.parents)
        return updatedTeacher(setup, wishes, device, stop);
    if (!setup.request.teacher.empty())
        wishes.network = openModel(setup.request.teacher, device).model;
    DistillProblem problem = setup.problem();
    if (effort == Effort::Bagged)
        problem.bundles = bundlesOf(*data.table, data.group, data.split.training);
    return fitTeacher(problem, wishes, stop);
}

/// What parents know is in their teacher alone, so that has no limit. Nor has one that was asked for.
FittedTeacher teacherWithin(double seconds, const RunSetup& setup, Effort effort, Device device, const StopToken& stop)
{
    const Stopwatch watch;
    const auto isLate = [&] {
        return setup.settings.minutes > 0 && !setup.inputs.parents && !setup.request.namesTeacher() &&
               watch.seconds() > seconds;
    };
    Teacher teacher;
    try {
        teacher = teacherOf(setup, effort, device, StopToken([&] { return stop.requested() || isLate(); }));
    } catch (const Cancelled&) {
        if (!isLate())
            throw;
    }
    return {std::make_shared<const Teacher>(std::move(teacher)), watch.seconds()};
}

std::optional<Scores> testScoresOf(const Teacher& teacher, const Dataset& data)
{
    return teacher.atAsked.size() > 0 ? std::optional(score(teacher.atAsked, data.test.labels)) : std::nullopt;
}

/// The paper's recipe has no annealing to repeat, so it starts afresh for as many steps.
Run runOnAllRows(SavedRun whole, const NamedModel& model, const StopToken& stop)
{
    const Schedule schedule = whole.distiller.now.schedule;
    DistillSettings& settings = whole.settings;
    Snapshot start = whole.history.best().withoutAllRows();
    settings.points = start.context.size();
    settings.patience = 0;
    if (!settings.isBest()) {
        settings.steps = schedule.step - schedule.annealingSteps;
        return {static_cast<const RunSetup&>(whole), model, stop};
    }

    // vote's steps are so quick that the last ones can be the most.
    const int annealed = std::max(schedule.annealingSteps, std::min(schedule.step, voteCycleSteps));
    const int steps = settings.forVote ? std::min(3 * annealed, annealed + 60) : (annealed + 1) / 2;
    settings.steps = start.step + steps;
    start.context.parameters.extrapolation = whole.problem().extrapolation();

    Run run(whole, model);
    run.annealFrom(start, steps, stop);
    return run;
}

} // namespace

FittedTeacher teacherFor(const RunSetup& setup, Device device, const StopToken& stop)
{
    const bool isDraft = setup.settings.learnsAllRows || isDrawable(setup.data->training);
    return teacherWithin(teacherShare * 60 * setup.settings.minutes, setup, isDraft ? Effort::Draft : Effort::Bagged,
                         device, stop);
}

Run withTeacher(const Run& run, const FittedTeacher& fitted)
{
    SavedRun taught = run.saved();
    if (!taught.settings.growsAndPrunes() &&
        (fitted.teacher->isEmpty() || taught.history.last()->step > taught.settings.warmUpSteps))
        taught.settings.choosesPoints = false;
    taught.teacher = fitted.teacher;
    taught.teacherScores = testScoresOf(*fitted.teacher, *taught.data);
    Run prepared(taught, run.model());
    prepared.notePreparation(fitted.seconds, fitted.teacher->isEmpty());
    return prepared;
}

Run withChosenSize(const Run& run, const StopToken& stop)
{
    const Stopwatch watch;
    RunSetup sized = run.setup();
    const DistillProblem problem = sized.problem();
    DistillSettings search = defaultVoteSettings(defaultVotePoints(problem));
    search.choosesPoints = true;
    search.isGrouped = sized.settings.isGrouped;
    search.seed = sized.settings.seed;
    search.minutes = sizeShare * sized.settings.minutes;
    Distiller trial(voteModel(Device::cpu()), problem, search, stop);
    while (trial.schedule().phase == Phase::Learning)
        trial.step(stop);

    DistillSettings& settings = sized.settings;
    const int wanted = std::max({trial.bestUnrounded().context.size(), leastFrozenPoints,
                                 4 * problem.training.labels.strataCount(), sized.inputs.parentPoints()});
    settings.points = std::min({wanted, defaultPoints(problem.training), mostGroups(problem)});
    settings.choosesPoints = false;
    settings.chosePoints = true;
    settings.warmUpSteps = 0;
    if (!sized.request.batch && !settings.forVote)
        settings.batch = defaultSettings(problem.training, settings.points, settings.recipe).batch;
    Run chosen(sized, run.model(), stop);

    chosen.notePreparation(run.seconds() + watch.seconds(), trial.schedule().hurried);
    return chosen;
}

WholeTable wholeTableOf(const RunSetup& run, double seconds, Device device, const StopToken& stop)
{
    RunSetup setup = run;
    setup.data = std::make_shared<const Dataset>(withAllRows(*setup.data));
    setup.settings.learnsAllRows = false;
    return {setup.data,
            setup.settings.isBest() ? teacherWithin(seconds, setup, Effort::Bagged, device, stop).teacher : nullptr};
}

std::shared_ptr<Errand<WholeTable>> beginWholeTable(const Run& run)
{
    const DistillSettings& settings = run.settings();
    if (computeThreads() == 1 || !settings.forVote || !settings.learnsAllRows || settings.minutes > 0 ||
        run.isFinished() || run.setup().inputs.parents || run.request().namesTeacher())
        return nullptr;
    return std::make_shared<Errand<WholeTable>>(
        [setup = run.setup()](const StopToken& stop) { return wholeTableOf(setup, 0, Device::cpu(), stop); });
}

std::optional<Conclusion> learnAllRows(const SavedRun& run, const NamedModel& model, const Monitor& monitor,
                                       Errand<WholeTable>* begun)
{
    monitor.begin(Stage::AllRows);
    const Stopwatch watch;
    const bool isLimited = run.settings.minutes > 0;
    const auto secondsLeft = [&] {
        return (1 - scoringShare) * 60 * run.settings.minutes - run.seconds - watch.seconds();
    };
    SavedRun whole = run;
    const WholeTable table = begun != nullptr
                                 ? begun->take(monitor.stop)
                                 : wholeTableOf(run, 0.7 * secondsLeft(), model.deviceForOthers(), monitor.stop);
    whole.data = table.data;
    whole.teacher = table.teacher;
    DistillSettings& settings = whole.settings;
    settings.learnsAllRows = settings.choosesPoints = false;
    settings.warmUpSteps = 0;

    if ((isLimited && secondsLeft() <= 0) || (settings.isBest() && whole.teacher->isEmpty()))
        return Conclusion{{}, {}, watch.seconds(), true};

    settings.minutes = isLimited ? std::max(1e-6, secondsLeft() / 60) : 0;
    Run learning = runOnAllRows(whole, model, monitor.stop);
    while (!learning.isFinished()) {
        learning.step(monitor.stop, monitor.seesEveryStep);
        if (monitor.afterStep && !monitor.afterStep(learning))
            return {};
    }
    return Conclusion{learning.best().context, whole.teacher ? testScoresOf(*whole.teacher, *whole.data) : std::nullopt,
                      watch.seconds(), learning.distiller().schedule().hurried};
}

} // namespace icd
