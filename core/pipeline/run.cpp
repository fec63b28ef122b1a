#include "core/pipeline/run.h"

#include "core/base/stopwatch.h"

namespace icd {
namespace {

constexpr double clearRiseInLoss = 0.01; // In nats.

} // namespace

DistillProblem RunSetup::problem() const
{
    const LabelledRows& real = settings.realistic ? data->training : data->learning();
    DistillProblem problem{data->synthetic ? *data->learningAndSynthetic : real, data->validation};
    problem.teacher = teacher && !teacher->isEmpty() ? teacher.get() : nullptr;
    std::vector<FeatureEncoding> cells = data->encoding.features;
    if (data->encoding.isRegression())
        cells.push_back(*data->encoding.label);
    for (int index = 0; index < std::ssize(cells); ++index) {
        const FeatureEncoding& feature = cells[index];
        std::vector<float> levels(feature.levels.size());
        std::ranges::transform(feature.levels, levels.begin(), [&](double level) { return feature.encode(level); });
        if (levels.size() > 1)
            problem.levels.push_back({index, std::move(levels), feature.oneHotGroup});
        if (feature.isCategorical())
            problem.categories.push_back({index, static_cast<int>(feature.categories.size()), feature.encode(0),
                                          static_cast<float>(1 / feature.scale)});
    }
    return problem;
}

DistillSettings RunSetup::requestedSettings() const
{
    const LabelledRows& rows = data->learningAndSynthetic ? *data->learningAndSynthetic : data->training;
    const int usualPoints = request.portable ? defaultPortablePoints(rows) : defaultPoints(rows);
    DistillSettings made =
        defaultSettings(rows, request.points.value_or(usualPoints), request.recipe, request.portable);
    made.steps = request.steps.value_or(made.steps);
    made.batch = request.batch.value_or(made.batch);
    made.patience = request.patience.value_or(made.patience);
    made.rate = request.rate.value_or(made.rate);
    made.minutes = request.minutes.value_or(request.steps ? 0 : made.minutes);
    made.realistic = request.realistic;
    made.randomStart = request.randomStart;
    made.seed = request.seed;
    made.choosesPoints = !request.points && made.isBest() && !request.portable && !isDrawable(rows);
    return made;
}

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
    record();
}

bool Run::needsPreparing() const
{
    return settings().isBest() && !isFinished() && (!teacher() || settings().choosesPoints);
}

void Run::notePreparation(double seconds, bool wasHurried)
{
    m_distiller.notePreparation(seconds, wasHurried);
    m_seconds += seconds;
}

void Run::step(const StopToken& stop, bool watched)
{
    if (needsPreparing())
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
    m_distiller.restartFrom(*start, best->context.isKinOf(start->context) ? *best : *start);
    record();
}

void Run::edit(int step, Context context, std::vector<bool> pinned, const StopToken& stop)
{
    if (context.isRegression()) {
        if (context.size() < context.leastPoints())
            throw InputError("too-few-points", "That would leave fewer than two points", "add another one first");
        const auto known = data()->training.labels.numberColumn();
        context.labels = context.labels.withNumbers(
            context.labels.numberColumn().cwiseMax(known.minCoeff()).cwiseMin(known.maxCoeff()));
    }
    for (int label = 0; label < context.labels.classCount(); ++label) {
        if (std::ranges::count(context.labels.strata(), label) == 0)
            throw InputError(
                "class-without-points",
                fmt::format("That would leave the class {} with no point", inQuotes(data()->encoding.strata[label])),
                "add another one first");
    }
    const Snapshot& base = *m_history.at(step);
    Snapshot edited;
    edited.step = base.step + (base.edited ? 0 : 1); // A run of edits is one step.
    edited.gradient = Matrix::Zero(context.size(), context.columns());
    edited.context = std::move(context);
    edited.pinned = std::move(pinned);
    edited.edited = true;
    const LabelledRows validation = data()->validation.head(planValidation(settings(), data()->validation.size()).rows);
    edited.validation =
        scoreAndFitIntervals(m_model.model.prepare(edited.context, stop).answers(validation.features, stop),
                             validation.labels, edited.context.parameters);

    m_distiller.restartFrom(edited, edited);
    m_setup.settings.choosesPoints = false; // Another size would start from other points.
    record();
}

void Run::forgetEarlierSteps()
{
    m_history = {};
    record();
}

void Run::adjust(const Adjustment& adjustment)
{
    m_distiller.adjust(adjustment);
    Request& asked = m_setup.request;
    if (adjustment.rate != settings().rate)
        asked.rate = adjustment.rate;
    if (adjustment.steps != settings().steps)
        asked.steps = adjustment.steps;
    if (adjustment.minutes != m_setup.requestedSettings().minutes) // Whose default follows the steps.
        asked.minutes = adjustment.minutes;
    m_setup.settings = adjustment.appliedTo(settings());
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

double Run::shareDone() const
{
    const double done = m_distiller.schedule().step;
    return isFinished() ? 1 : done / (done + stepsLeft());
}

Scores Run::test(const Context& context, const StopToken& stop) const
{
    return m_model.model.score(context, data()->test, stop);
}

Context Run::randomRowsFor(const LabelledRows& context, int draw, const StopToken& stop) const
{
    return m_model.model.withIntervals(randomContext(data()->learning(), context.size(), settings().seed, draw),
                                       data()->validation, stop);
}

SavedRun Run::saved() const
{
    return {m_setup, {m_model.name, m_model.sha256}, m_history, m_distiller.state(), m_seconds};
}

Notes Run::notes() const
{
    Notes notes = data()->table->notes;
    append(notes, data()->notes);
    append(notes, m_setup.notes);
    return notes;
}

Notes Run::closingNotes() const
{
    Notes notes;
    if (settings().chosePoints)
        notes.push_back(
            {"points-chosen",
             fmt::format("Chose {} points: the fewest that did as well as more in short trials on held-out rows",
                         settings().points),
             overruledBy({Setting::Points})});
    if (teacher() && teacher()->isEmpty())
        notes.push_back({"no-teacher",
                         "There was no time to fit a teacher, so the points learnt from the labels alone",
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
