#include "core/pipeline/run.h"

#include "core/base/stopwatch.h"
#include "core/data/interpreting/interpret.h"

namespace icd {
namespace {

constexpr double clearRiseInLoss = 0.01; // In nats.

// Learning from every row takes about so many steps, and its teacher so many times as long as the first.
constexpr int concludingSteps = 80;
constexpr double baggingCost = 4;

void checkEdited(Context& context, const Dataset& data)
{
    if (context.isRegression()) {
        if (context.size() < context.leastPoints())
            throw InputError("too-few-points", "That would leave fewer than two points", "add another one first");
        const auto known = data.training.labels.numberColumn();
        const std::vector<float>& knots = context.parameters.labelKnots;
        context.labels = context.labels.withNumbers(context.labels.numberColumn()
                                                        .cwiseMax(knots.empty() ? known.minCoeff() : knots.front())
                                                        .cwiseMin(knots.empty() ? known.maxCoeff() : knots.back()));
    }
    for (int label = 0; label < context.labels.classCount(); ++label) {
        if (std::ranges::count(context.labels.strata(), label) == 0)
            throw InputError(
                "class-without-points",
                fmt::format("That would leave the class {} with no point", inQuotes(data.encoding.strata[label])),
                "add another one first");
    }
}

} // namespace

Run::Run(RunSetup setup, NamedModel model, const StopToken& stop)
    : m_setup(std::move(setup)), m_model(std::move(model)),
      m_distiller(m_model.model, m_setup.problem(), settings(), stop)
{
    record();
}

Run::Run(const SavedRun& saved, NamedModel model)
    : m_setup(static_cast<const RunSetup&>(saved)), m_model(std::move(model)),
      m_distiller(m_model.model, m_setup.problem(), settings(), saved.distiller), m_history(saved.history),
      m_seconds(saved.seconds)
{
    if (saved.model.name != m_model.name)
        m_setup.request.model = m_model.name;
    if (saved.model.sha256 != m_model.sha256)
        m_setup.notes.push_back({"other-weights", fmt::format("This run was made with other weights than those of {}, "
                                                              "which gives its maps, test scores and further steps now",
                                                              m_model.title)});
    m_history.reopen(m_distiller.snapshot(), m_distiller.best(), data()->encoding.roundsFeatures());
}

bool Run::needsPreparing() const
{
    return settings().isBest() && !isFinished() &&
           (!teacher() || (settings().choosesPoints && !settings().growsAndPrunes()));
}

void Run::notePreparation(double seconds, bool wasHurried)
{
    m_distiller.notePreparation(m_distiller.schedule().preparingSeconds + seconds, wasHurried);
    m_seconds += seconds;
}

void Run::step(const StopToken& stop, bool watched)
{
    if (needsPreparing() && !isWarmingUp())
        throw std::logic_error("a run was stepped before it was prepared");
    const Stopwatch watch;
    try {
        if (m_distiller.step(stop) || watched)
            record();
    } catch (const Diverged&) {
        record();
        throw;
    }
    m_seconds += watch.seconds();
    m_stepSeconds += (watch.seconds() - m_stepSeconds) / std::min(++m_timedSteps, 50);
}

bool Run::needsConcluding() const
{
    return settings().learnsAllRows && isFinished() && !m_history.last()->twin && m_history.last()->step > 0;
}

void Run::conclude(const Conclusion& conclusion)
{
    notePreparation(0, conclusion.wasHurried);
    m_seconds += conclusion.seconds;
    if (!conclusion.points) {
        m_setup.settings.learnsAllRows = false;
        return;
    }
    Snapshot whole = best().withoutAllRows();
    whole.twin = whole.context;
    whole.context = withIntervalsOfTwin(*conclusion.points, *whole.twin);
    whole.step = m_history.last()->step + 1;
    whole.edited = false;
    whole.pinned.resize(whole.context.size());
    whole.gradient = Matrix::Zero(whole.context.size(), whole.context.columns());
    m_history.conclude(std::move(whole));
    if (conclusion.teacherScores)
        m_setup.teacherScores = conclusion.teacherScores;
}

Context Run::withIntervalsOfTwin(const Context& points, const Context& twin) const
{
    if (!points.isRegression())
        return points;
    const Matrix rows = data()->validation.head(2000).features;
    return m_model.model.withIntervalsLike(points, rows, m_model.model.prepare(twin).answers(rows),
                                           twin.parameters.errorQuantiles);
}

void Run::annealFrom(const Snapshot& snapshot, int steps, const StopToken& stop)
{
    m_distiller.annealFrom(snapshot, steps, stop);
    forgetEarlierSteps();
}

void Run::resumeFrom(int step)
{
    const SnapshotPtr start = m_history.at(step);
    // Steps before an edit belong to other points, and cannot be the result any more.
    SnapshotPtr best = m_history.snapshots().front();
    for (const SnapshotPtr& earlier : m_history.snapshots()) {
        const bool counts = !earlier->isRounded || settings().isBest();
        if (earlier->step <= start->step && (earlier->edited || (counts && isBetter(*earlier, *best))))
            best = earlier;
    }
    m_distiller.restartFrom(start->withoutAllRows(),
                            (best->context.isKinOf(start->context) ? best : start)->withoutAllRows());
    record();
}

void Run::edit(int step, Context context, std::vector<bool> pinned, const StopToken& stop, std::optional<Context> twin)
{
    checkEdited(context, *data());
    const Snapshot& base = *m_history.at(step);
    Snapshot edited;
    edited.step = base.step + (base.edited ? 0 : 1); // A run of edits is one step.
    edited.gradient = Matrix::Zero(context.size(), context.columns());
    const bool hasTwin = twin.has_value();
    edited.context = std::move(twin).value_or(context);
    edited.pinned = std::move(pinned);
    edited.edited = true;
    const LabelledRows validation = data()->validation.head(planValidation(settings(), data()->validation.size()).rows);
    edited.validation =
        scoreAndFitIntervals(m_model.model.prepare(edited.context, stop).answers(validation.features, stop),
                             validation.labels, edited.context.parameters);

    m_distiller.restartFrom(edited, edited);
    m_setup.settings.choosesPoints = settings().growsAndPrunes(); // A frozen network's other size would start anew.
    if (hasTwin) {
        edited.twin = edited.context;
        edited.context = withIntervalsOfTwin(context, *edited.twin);
        m_history.add(edited, edited, data()->encoding.roundsFeatures());
    } else {
        record();
    }
}

void Run::forgetEarlierSteps()
{
    m_history = {};
    record();
}

void Run::adjust(const Adjustment& adjustment)
{
    const bool wasFinished = isFinished();
    m_distiller.adjust(adjustment);
    Request& asked = m_setup.request;
    if (adjustment.rate != settings().rate)
        asked.rate = adjustment.rate;
    if (adjustment.steps != settings().steps)
        asked.steps = adjustment.steps;
    if (adjustment.minutes != m_setup.requestedSettings(settings().forVote).minutes) // Whose default follows the steps.
        asked.minutes = adjustment.minutes;
    m_setup.settings = adjustment.appliedTo(settings());
    if (wasFinished != isFinished() || !m_history.last()->twin)
        record();
}

void Run::setDecision(const Decision& decision)
{
    if (!decision.fits(data()->training.labels.classCount()))
        throw InputError("bad-decision", "That threshold or those costs do not suit this table's classes");
    m_setup.decision = decision;
}

int Run::stepsLeft() const
{
    const int most = m_distiller.stepsLeft();
    if (settings().minutes == 0 || m_stepSeconds == 0)
        return most;
    const double affordable = Timetable{settings()}.secondsLeft(m_distiller.schedule()) / m_stepSeconds;
    return static_cast<int>(std::min<double>(most, std::max(1.0, affordable)));
}

double Run::secondsLeft() const
{
    if (m_stepSeconds == 0)
        return -1;
    const bool concludes = settings().learnsAllRows && (!isFinished() || needsConcluding());
    const double conclusion = concludingSteps * m_stepSeconds + baggingCost * m_distiller.schedule().preparingSeconds;
    const double left = m_stepSeconds * stepsLeft() + (concludes ? conclusion : 0);
    return settings().minutes > 0 ? std::clamp(60 * settings().minutes - m_seconds, 0.0, left) : left;
}

double Run::shareDone() const
{
    constexpr double beforeAllRows = 0.5;
    const Schedule& schedule = m_distiller.schedule();
    const double done = schedule.step - (schedule.onlyAnneals ? schedule.firstStep : 0);
    const double share = isFinished() ? 1 : done / (done + stepsLeft());
    if (schedule.onlyAnneals)
        return std::lerp(beforeAllRows, 1, share);
    return settings().learnsAllRows && !m_history.last()->twin ? beforeAllRows * share : share;
}

Scores Run::test(const Context& context, const StopToken& stop) const
{
    return m_model.model.score(context, data()->test, stop);
}

const NamedModel& Run::baselineModel() const
{
    if (!m_baselineModel)
        m_baselineModel = modelForPlainRows(m_model);
    return *m_baselineModel;
}

Context Run::randomRowsFor(const LabelledRows& context, int draw, const StopToken& stop) const
{
    return baselineModel().model.withIntervals(randomContext(data()->learning(), context.size(), settings().seed, draw),
                                               data()->validation, stop);
}

SavedRun Run::saved() const
{
    return {m_setup, {m_model.name, m_model.sha256}, m_history, m_distiller.state(), m_seconds};
}

Notes Run::notes() const
{
    Notes notes = data()->table->notes;
    std::erase_if(notes, [&](const Note& note) {
        return note.code == missingNumbersCode && std::ranges::any_of(data()->notes, [&](const Note& later) {
                   return later.code == "gaps-set-apart" && later.column == note.column;
               });
    });
    append(notes, data()->notes);
    append(notes, m_setup.notes);
    return notes;
}

Notes Run::closingNotes() const
{
    Notes notes;
    if (settings().chosePoints || (settings().growsAndPrunes() && !m_distiller.state().origin.edited))
        notes.push_back({"points-chosen",
                         fmt::format("Chose {} points, by how near more and fewer came to the teacher", points()),
                         overruledBy({Setting::Points})});
    if (teacher() && teacher()->isEmpty())
        notes.push_back({"no-teacher",
                         "There was no time to fit a teacher, so the points learnt from the labels alone",
                         {"allow more {}", {Setting::Minutes}}});
    if (m_setup.canLearnAllRows() && !settings().learnsAllRows)
        notes.push_back({"not-all-rows",
                         "There was no time to learn from the validation and test rows too",
                         {"allow more {}", {Setting::Minutes}}});
    if (m_distiller.schedule().hurried)
        notes.push_back({"cut-by-clock",
                         "The time limit shortened this run",
                         {"more {} may score better, and {} alone gives a run that can be repeated exactly",
                          {Setting::Minutes, Setting::Steps}}});
    const std::optional<Scores> start = m_distiller.state().origin.validation;
    const std::optional<Scores>& best = m_distiller.best().validation;
    if ((!teacher() || teacher()->isEmpty()) && start && best && best->loss() > start->loss() + clearRiseInLoss)
        notes.push_back(
            {"overfitted",
             fmt::format(
                 "The validation loss rose from {} to {}, so these points may have learned the training rows by heart",
                 decimalText(start->loss()), decimalText(best->loss())),
             "try fewer points"});
    return notes;
}

void Run::record()
{
    m_history.add(m_distiller.snapshot(), m_distiller.best(), data()->encoding.roundsFeatures());
}

} // namespace icd
