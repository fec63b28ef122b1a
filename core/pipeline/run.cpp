#include "core/pipeline/run.h"

#include "core/base/stopwatch.h"
#include "core/distill/sizing.h"
#include "core/nn/architectures/foreign.h"
#include "core/pipeline/update/update.h"

namespace icd {
namespace {

constexpr double clearRiseInLoss = 0.01;   // In nats.
constexpr double preparingShare = 1.0 / 3; // Of the time limit, for the teacher and again for choosing the size.
constexpr const char* teacherModel = "kernel";

DistillSettings settingsFor(const Dataset& data, const RunOptions& options)
{
    const LabelledRows& rows = data.learningAndSynthetic ? *data.learningAndSynthetic : data.training;
    const int usualPoints = options.recipe.portable ? defaultPortablePoints(rows) : defaultPoints(rows);
    DistillSettings settings = defaultSettings(rows, options.points.value_or(usualPoints), options.recipe);
    settings.steps = options.steps.value_or(settings.steps);
    settings.batch = options.batch.value_or(settings.batch);
    settings.patience = options.patience.value_or(settings.patience);
    settings.rate = options.rate.value_or(settings.rate);
    settings.minutes = options.minutes.value_or(options.steps ? 0 : settings.minutes);
    settings.realistic = options.realistic;
    settings.seed = options.seed;
    settings.choosesPoints = !options.points && options.recipe.taught && !options.recipe.portable && !isDrawable(rows);
    return settings;
}

std::shared_ptr<const Dataset> datasetFor(std::shared_ptr<const Table> table, const Model& model,
                                          const RunOptions& options, const StopToken& stop)
{
    const DatasetOptions wishes{
        options.rule,      options.split,           options.recipe.guardsAgainstLeaks, options.recipe.realCells,
        options.realistic, options.keepsRareClasses};
    if (!options.recipe.taught && (options.recipe.portable || !options.parents.empty()))
        throw InputError("usage", "The paper's recipe can neither make portable rows nor learn from an export",
                         "use the best one");
    if (!options.parents.empty())
        return std::make_shared<const Dataset>(
            updatedDataset(table.get(), options.parents, options.seed, model, wishes, stop));
    return std::make_shared<const Dataset>(makeDataset(std::move(table), options.seed, model.info(), wishes, stop));
}

} // namespace

RunOptions RunOptions::of(const DistillSettings& settings)
{
    return {settings.choosesPoints ? std::nullopt : std::optional(settings.points),
            settings.steps,
            settings.batch,
            settings.patience,
            settings.rate,
            settings.seed,
            settings.minutes,
            settings.recipe,
            settings.realistic};
}

std::string modelFor(const std::string& wish, const Table& table)
{
    return modelFor(wish, table.countFeatures(), table.hasNumericLabel() ? 0 : std::ssize(table.classes()));
}

std::string modelFor(const std::string& wish, const LabelledRows& points)
{
    return modelFor(wish, points.columns(), points.namedClasses());
}

NamedModel suitedTo(NamedModel model, const Encoding& encoding)
{
    if (!model.model.info().isForeign())
        return model;
    std::vector<ForeignColumn> columns(encoding.features.size());
    std::ranges::transform(encoding.features, columns.begin(), [](const FeatureEncoding& own) {
        return ForeignColumn{own.mean, own.scale, static_cast<int>(own.categories.size()), own.missingCode};
    });
    model.model = inUnits(model.model, std::move(columns));
    return model;
}

Run::Run(std::shared_ptr<const Table> table, NamedModel model, const RunOptions& options, const StopToken& stop)
    : m_data(datasetFor(std::move(table), model.model, options, stop)),
      m_model(suitedTo(std::move(model), m_data->encoding)), m_settings(settingsFor(*m_data, options)),
      m_distiller(m_model.model, problem(), m_settings, stop)
{
    record();
}

Run::Run(const SavedRun& saved, NamedModel model)
    : m_data(saved.data), m_model(std::move(model)), m_settings(saved.settings),
      m_distiller(m_model.model, problem(), m_settings, saved.distiller), m_history(saved.history),
      m_decision(saved.decision), m_seconds(saved.seconds), m_modelChanged(saved.model.sha256 != m_model.sha256)
{
    record();
}

Run::Run(std::shared_ptr<const Dataset> data, NamedModel model, const DistillSettings& settings, const StopToken& stop)
    : m_data(std::move(data)), m_model(std::move(model)), m_settings(settings),
      m_distiller(m_model.model, problem(), m_settings, stop)
{
    record();
}

Run Run::onAllRows(const StopToken& stop) const
{
    const Schedule& schedule = m_distiller.schedule();
    DistillSettings settings = m_settings;
    settings.steps = schedule.step - (settings.recipe.anneals ? 0 : schedule.annealingSteps);
    settings.patience = 0;
    Run whole(std::make_shared<const Dataset>(withAllRows(*m_data, m_model.model.info(), stop)), m_model, settings,
              stop);
    whole.m_decision = m_decision;
    whole.m_heldOutErrors = m_distiller.best().context.parameters.errorQuantiles;
    // A run that was opened already finished has yet to meet its teacher.
    if (settings.recipe.taught && settings.steps > 0)
        whole.m_teacherPlan = m_teacher ? m_teacher->plan : taught(stop).plan;
    return whole;
}

Run Run::portable(int points, const StopToken& stop) const
{
    RunOptions options{.points = points, .seed = m_settings.seed, .realistic = m_settings.realistic};
    options.recipe.portable = true;
    Run made(m_data, m_model, settingsFor(*m_data, options), stop);
    made.m_teacher = m_teacher;
    return made;
}

Teacher Run::taught(const StopToken& stop) const
{
    const Device device = m_model.model.device();
    const DistillProblem all = problem();
    const DistillProblem real{m_data->synthetic ? m_data->training : all.training, all.validation, all.categories,
                              all.levels};
    Teacher teacher = m_data->hasRealRows()
                          ? icd::fitTeacher(real, openModel(teacherModel, device).model, m_settings.seed, m_teacherPlan,
                                            stop, m_data->synthetic ? m_data->synthetic->features : Matrix())
                          : unansweredTeacher(all, m_settings.seed, stop);
    if (!m_data->parents.empty())
        addParents(teacher, *m_data, device, stop);
    return teacher;
}

void Run::fitTeacher(const StopToken& stop)
{
    const Stopwatch watch;
    const auto isLate = [&] { // Without a teacher, what the parents knew would be lost.
        return m_data->parents.empty() && m_settings.minutes > 0 &&
               watch.seconds() > preparingShare * 60 * m_settings.minutes;
    };
    try {
        m_teacher = std::make_shared<const Teacher>(taught(StopToken([&] { return stop.requested() || isLate(); })));
    } catch (const Cancelled&) {
        if (!isLate())
            throw;
    }
}

void Run::prepare(const StopToken& stop)
{
    if (!needsPreparing())
        return;
    const Stopwatch watch;
    if (!m_teacher)
        fitTeacher(stop);
    DistillSettings settings = m_settings;
    settings.choosesPoints = false;
    const double allowed =
        settings.minutes > 0 ? preparingShare * 60 * settings.minutes : std::numeric_limits<double>::infinity();
    bool isHurried = !m_teacher;
    if (m_teacher && m_settings.choosesPoints && m_history.last()->step == 0) {
        const Stopwatch choosing;
        int inherited = 0; // Fewer could not hold what the parents know, though their smooth answers suggest so.
        for (const Parent& parent : m_data->parents)
            inherited += parent.points.size();
        settings.points = choosePoints(m_model.model, problem(), settings, *m_teacher, inherited, allowed, stop);
        settings.chosePoints = true;
        if (settings.batch == defaultSettings(problem().training, m_settings.points, settings.recipe).batch)
            settings.batch = defaultSettings(problem().training, settings.points, settings.recipe).batch;
        isHurried = choosing.seconds() > allowed;
        m_distiller = Distiller(m_model.model, problem(), settings, stop);
        record();
    }
    m_settings = settings;
    if (m_teacher)
        m_distiller.learnFrom(problem(), *m_teacher);
    m_distiller.notePreparation(watch.seconds(), isHurried);
    m_seconds += watch.seconds();
    m_isPrepared = true;
}

void Run::proceed(const std::function<bool()>& betweenSteps, const StopToken& stop, bool watched)
{
    prepare(stop);
    for (bool goesOn = true; goesOn && !isFinished(); goesOn = betweenSteps()) {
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
}

void Run::resumeFrom(int step)
{
    const SnapshotPtr start = m_history.at(step);
    // Steps before an edit belong to other points, and cannot be the result any more.
    SnapshotPtr best = m_history.snapshots().front();
    for (const SnapshotPtr& earlier : m_history.snapshots()) {
        const bool counts = !earlier->isRounded || m_settings.recipe.anneals;
        if (earlier->step <= start->step && (earlier->edited || (counts && isBetter(*earlier, *best))))
            best = earlier;
    }
    m_distiller.restartFrom(*start, best->context.isKinOf(start->context) ? *best : *start);
    record();
}

void Run::edit(int step, LabelledRows context, std::vector<bool> pinned, const StopToken& stop)
{
    if (context.isNumeric()) {
        if (context.size() < context.leastPoints())
            throw InputError("too-few-points", "That would leave fewer than two points", "add another one first");
        const auto [least, greatest] = std::ranges::minmax(m_data->training.values);
        context.clampValues(least, greatest);
    }
    for (int label = 0; label < context.namedClasses(); ++label) {
        if (std::ranges::count(context.labels, label) == 0)
            throw InputError(
                "class-without-points",
                fmt::format("That would leave the class {} with no point", inQuotes(m_data->encoding.classes[label])),
                "add another one first");
    }
    const Snapshot& base = *m_history.at(step);
    Snapshot edited;
    edited.step = base.step + (base.edited ? 0 : 1); // A run of edits is one step.
    edited.gradient = Matrix::Zero(context.size(), context.columns());
    edited.context = std::move(context);
    edited.pinned = std::move(pinned);
    edited.edited = true;
    const LabelledRows validation = m_data->validation.head(planValidation(m_settings, m_data->validation.size()).rows);
    edited.validation =
        scoreAndFitIntervals(m_model.model.prepare(edited.context, stop).answers(validation.features, stop), validation,
                             edited.context.parameters);

    m_distiller.restartFrom(edited, edited);
    record();
}

void Run::adjust(const Adjustment& adjustment)
{
    m_distiller.adjust(adjustment);
    m_settings = adjustment.appliedTo(m_settings);
    record();
}

void Run::setDecision(const Decision& decision)
{
    if (!decision.fits(m_data->training.namedClasses()))
        throw InputError("bad-decision", "That threshold or those costs do not suit this table's classes");
    m_decision = decision;
}

int Run::stepsLeft() const
{
    const int most = m_distiller.stepsLeft();
    if (m_settings.minutes == 0 || m_stepSeconds == 0)
        return most;
    const double affordable = Timetable{m_settings}.secondsLeft(m_distiller.schedule()) / m_stepSeconds;
    return static_cast<int>(std::min<double>(most, std::max(1.0, affordable)));
}

double Run::shareDone() const
{
    const double done = m_distiller.schedule().step;
    return isFinished() ? 1 : done / (done + stepsLeft());
}

LabelledRows Run::exported(const Snapshot& snapshot) const
{
    LabelledRows points = asExported(snapshot.context, m_data->encoding);
    if (!m_heldOutErrors.empty())
        points.parameters.errorQuantiles = m_heldOutErrors;
    return points;
}

Scores Run::test(const LabelledRows& context, const StopToken& stop) const
{
    return m_model.model.score(context, m_data->test, stop);
}

LabelledRows Run::randomRowsFor(const LabelledRows& context, int draw, const StopToken& stop) const
{
    return m_model.model.withIntervals(randomContext(m_data->learning(), context.size(), m_settings.seed, draw),
                                       m_data->validation, stop);
}

SavedRun Run::saved() const
{
    return {m_data, m_settings, {m_model.name, m_model.sha256}, m_history, m_distiller.state(), m_seconds, m_decision};
}

Notes Run::notes() const
{
    Notes notes = m_data->table->notes;
    append(notes, m_data->notes);
    append(notes, m_addedNotes);
    if (m_modelChanged)
        notes.push_back({"other-weights", fmt::format("This run was made with other weights than those of {}, which "
                                                      "gives its maps, test scores and further steps now",
                                                      m_model.title)});
    return notes;
}

Notes Run::closingNotes() const
{
    Notes notes;
    if (m_settings.chosePoints)
        notes.push_back(
            {"points-chosen",
             fmt::format("Chose {} points: the fewest that did as well as more in short trials on held-out rows",
                         m_settings.points),
             overruledBy({Setting::Points})});
    if (m_isPrepared && !m_teacher)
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
    if (!m_teacher && start && best && best->loss > start->loss + clearRiseInLoss)
        notes.push_back(
            {"overfitted",
             fmt::format(
                 "The validation loss rose from {} to {}, so these points may have learned the training rows by heart",
                 decimalText(start->loss), decimalText(best->loss)),
             "try fewer points"});
    return notes;
}

DistillProblem Run::problem() const
{
    const LabelledRows& real = m_settings.realistic ? m_data->training : m_data->learning();
    DistillProblem problem{m_data->synthetic ? *m_data->learningAndSynthetic : real, m_data->validation};
    std::vector<FeatureEncoding> cells = m_data->encoding.features;
    if (m_data->encoding.label)
        cells.push_back(*m_data->encoding.label);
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

int Run::bestStepUpTo(const Snapshot& latest) const
{
    int lastEdit = latest.edited ? latest.step : 0;
    for (const SnapshotPtr& earlier : m_history.snapshots()) {
        if (earlier->edited && earlier->step <= latest.step)
            lastEdit = std::max(lastEdit, earlier->step);
    }
    // Once cells have been settled, a step from before that is no candidate: an export could not hold it.
    const bool wantsRounded =
        std::ranges::any_of(m_data->encoding.features,
                            [](const FeatureEncoding& own) { return own.isCategorical() || !own.levels.empty(); }) &&
        std::ranges::any_of(m_history.snapshots(),
                            [&](const SnapshotPtr& earlier) { return earlier->isRounded && earlier->step < lastEdit; });
    const Snapshot* earlierBest = nullptr;
    for (const SnapshotPtr& earlier : m_history.snapshots()) {
        const bool counts = earlier->step < lastEdit && (!wantsRounded || earlier->isRounded || earlier->edited);
        if (counts && (earlierBest == nullptr || isBetter(*earlier, *earlierBest)))
            earlierBest = earlier.get();
    }
    const Snapshot& own = m_distiller.best();
    return earlierBest != nullptr && isBetter(*earlierBest, own) ? earlierBest->step : own.step;
}

void Run::record()
{
    Snapshot latest = m_distiller.snapshot();
    m_bestStep = bestStepUpTo(latest);
    m_history.add(std::move(latest), m_bestStep);
}

} // namespace icd
