#include "core/distill/distiller.h"

#include "core/base/stopwatch.h"
#include "core/base/text.h"
#include "core/distill/arranger.h"
#include "core/distill/optimiser.h"
#include "core/distill/relocation.h"
#include "core/distill/start.h"
#include "core/distill/vote/vote_optimiser.h"
#include "core/distill/vote/vote_start.h"
#include "core/nn/architectures/vote/vote.h"

namespace icd {
namespace {

constexpr double overrunSeconds = 0.5; // A step that goes further than this past the time limit is abandoned.

// A held-out loss has fallen clearly if it has lost this share, and this many nats, or this much of R², besides.
constexpr float clearShare = 0.005F;
constexpr float clearShareOfGap = 0.1F; // For vote.
constexpr float clearNats = 0.0005F;

constexpr int relocationInterval = 20;
constexpr int mostRelocatedPoints = 48; // Each is left out in turn.
constexpr int relocationRows = 400;

std::unique_ptr<Optimiser> optimiserFor(const Model& model, const DistillProblem& problem,
                                        const DistillSettings& settings, const std::vector<ColumnCurve>& curves)
{
    if (settings.forVote)
        return std::make_unique<VoteOptimiser>(model, problem, settings, curves);
    return std::make_unique<Optimiser>(model, problem, settings, curves);
}

} // namespace

class Distiller::Loop {
public:
    Loop(const Model& model, const DistillProblem& problem, const DistillSettings& settings, const Context& start)
        : m_model(model), m_settings(settings), m_hasCategories(!problem.categories.empty() || !problem.levels.empty()),
          m_validationPlan(planValidation(settings, problem.validation.size())),
          m_validation(problem.validation.head(m_validationPlan.rows)), m_sample(problem.training.head(relocationRows)),
          m_objective(objectiveFor(model, problem, settings, start.parameters.curves)),
          m_optimiser(optimiserFor(model, problem, settings, start.cellCurves())),
          m_hasTeacher(problem.teacher != nullptr), m_trainingRows(problem.training.size()),
          m_arranger(model, problem, settings)
    {
    }

    void start(const Context& context, const StopToken& stop)
    {
        Snapshot first;
        first.context = m_arranger.opening(context, stop);
        first.pinned.assign(context.size(), false);
        first.gradient = Matrix::Zero(context.size(), context.columns());
        validate(first, stop);
        restartFrom(first, first);
    }

    bool step(const StopToken& stop)
    {
        if (m_schedule.phase == Phase::Finished)
            return false;
        const Stopwatch watch;
        const double allowed = std::max(0.0, timetable().secondsLeft(m_schedule)) + overrunSeconds;
        try {
            return takeStep(watch, StopToken([&] { return stop.requested() || watch.seconds() > allowed; }));
        } catch (const Cancelled&) {
            if (watch.seconds() <= allowed)
                throw;
        }
        m_schedule.seconds += watch.seconds();
        m_schedule.hurried = true;
        m_schedule.phase = Phase::Finished;
        return true;
    }

    void notePreparation(double seconds, bool wasHurried)
    {
        m_schedule.preparingSeconds = std::max(m_schedule.preparingSeconds, seconds);
        m_schedule.hurried = m_schedule.hurried || wasHurried;
    }

    const Schedule& schedule() const { return m_schedule; }
    const Snapshot& best() const { return m_bestRounded ? *m_bestRounded : m_bestUnrounded; }
    const Snapshot& bestUnrounded() const { return m_bestUnrounded; }

    int stepsLeft() const
    {
        const int most = timetable().stepsLeft(m_schedule);
        if (!m_settings.forVote || m_schedule.phase != Phase::Learning || m_settings.patience == 0)
            return most;
        return std::min(most, (m_settings.growsAndPrunes() ? 4 : 2) * m_settings.patience + voteAnnealingSteps());
    }

    Snapshot snapshot()
    {
        if (m_known.step != m_schedule.step) {
            throwIfDiverged(m_now);
            m_known = describe(m_now);
        }
        return m_known;
    }

    DistillerState state() const
    {
        return {optimiserState(), m_beforeAnnealing, m_origin, m_bestUnrounded, m_bestRounded};
    }

    void restore(const DistillerState& state)
    {
        m_beforeAnnealing = state.beforeAnnealing;
        m_origin = state.origin;
        m_bestUnrounded = state.bestUnrounded;
        m_bestRounded = state.bestRounded;
        resume(state.now);
    }

    void restartFrom(const Snapshot& snapshot, const Snapshot& best)
    {
        if (snapshot.edited || snapshot.step <= m_origin.step || !snapshot.context.isKinOf(m_origin.context))
            m_origin = snapshot;
        m_known = snapshot;
        m_bestUnrounded = best;
        m_bestRounded.reset();
        m_beforeAnnealing.reset();
        m_schedule = timetable().startingAt(snapshot.step);
        load(snapshot.context);
    }

    void annealFrom(Snapshot snapshot, int steps, const StopToken& stop)
    {
        validate(snapshot, stop);
        m_origin = snapshot;
        restartFrom(snapshot, snapshot);
        m_schedule.phase = Phase::Annealing;
        m_schedule.lastStep = snapshot.step + steps;
        m_schedule.onlyAnneals = true;
    }

    void adjust(const Adjustment& adjustment)
    {
        const DistillSettings adjusted = adjustment.appliedTo(m_settings);
        checkSettings(adjusted, m_known.context);
        Schedule learning = m_beforeAnnealing ? m_beforeAnnealing->schedule : m_schedule;
        learning.phase = Phase::Learning;
        const bool wasAtLimit = timetable().endsPhase(learning);
        const bool stepsMoved = adjusted.steps != m_settings.steps;
        m_settings = adjusted;
        if (m_schedule.phase == Phase::Learning) {
            m_schedule.lastStep = stepsMoved ? std::max(adjusted.steps, m_schedule.step + 1) : m_schedule.lastStep;
            return;
        }
        learning.lastStep = stepsMoved ? adjusted.steps : learning.lastStep;
        if (!wasAtLimit || timetable().endsPhase(learning))
            return;
        if (const std::optional<OptimiserState> earlier = std::exchange(m_beforeAnnealing, std::nullopt))
            resume(*earlier);
        m_bestRounded.reset();
        m_schedule = learning;
        m_schedule.hurried = false;
    }

private:
    Timetable timetable() const { return {m_settings, m_hasCategories}; }

    void validate(Snapshot& snapshot, const StopToken& stop) const
    {
        const PreparedContext prepared = m_model.prepare(snapshot.context, stop);
        const Scores scores = scoreAndFitIntervals(prepared.answers(m_validation.features, stop), m_validation.labels,
                                                   snapshot.context.parameters);
        snapshot.heldOutLoss = m_objective->heldOutLoss(snapshot.context, prepared, scores, m_validation.size(), stop);
        snapshot.validation = scores;
    }

    std::optional<Relocation> relocationAfter(const Snapshot& validated, const Schedule& reached,
                                              const StopToken& stop) const
    {
        const bool isDue = m_settings.isBest() && !m_settings.forVote && !m_settings.isGrouped &&
                           reached.phase == Phase::Learning && reached.step % relocationInterval == 0 &&
                           validated.context.size() <= mostRelocatedPoints && isDrawable(m_sample) &&
                           !m_sample.isRegression();
        return isDue ? findRelocation(m_model, validated, m_sample, stop) : std::nullopt;
    }

    /// Early stopping ends learning when these exceed the patience.
    int stepsWithoutGain(const Snapshot& validated)
    {
        const float share = m_settings.forVote ? clearShareOfGap : clearShare;
        if (validated.heldOutLoss && *validated.heldOutLoss < (1 - share) * m_schedule.gainLoss - clearNats) {
            m_schedule.gainLoss = *validated.heldOutLoss;
            m_schedule.gainStep = validated.step;
        }
        return m_schedule.step -
               std::max(validated.heldOutLoss ? m_schedule.gainStep : m_bestUnrounded.step, m_schedule.firstStep);
    }

    /// More where the teacher is far off, and where the table is long.
    int voteAnnealingSteps() const
    {
        const double gap = m_bestUnrounded.step > 0 ? m_arranger.gapOf(m_bestUnrounded) : 0;
        const double steps = std::clamp(400 * std::sqrt(gap) * std::pow(m_trainingRows / 3000.0, 0.25), 50.0, 400.0);
        return static_cast<int>(m_settings.learnsAllRows ? 0.6 * steps : steps); // More are to follow.
    }

    /// Doing it twice in a step changes nothing, so that the step can still be stopped.
    void rearrange(const StopToken& stop)
    {
        if (const int due = m_arranger.pointsDue(m_schedule, m_known.context.size()); due != m_known.context.size())
            loadResized(m_arranger.resized(snapshot().context, due, [&] {
                return dynamic_cast<const VoteOptimiser&>(*m_optimiser).importanceOfPoints(m_now);
            }));
        if (!m_settings.isGrouped || !m_bounds.isEmpty())
            return;
        const Context now = m_optimiser->describe(m_now, m_known, false).context;
        const auto [context, bounds] = m_arranger.regrouped(now, m_known.pinned, m_schedule, m_origin, stop);
        if (context.size() < now.size())
            loadResized(context);
        m_optimiser->movePoints(m_now, 0, alongCurves(context.cells(), context.cellCurves()));
        m_optimiser->confine(m_bounds = bounds);
    }

    void loadResized(const Context& resized)
    {
        m_known = {m_schedule.step,
                   resized,
                   std::vector<bool>(resized.size()),
                   Matrix::Zero(resized.size(), resized.columns()),
                   {},
                   {}};
        load(resized);
    }

    bool takeStep(const Stopwatch& watch, const StopToken& stop)
    {
        const std::optional<double> annealingShare =
            m_schedule.phase == Phase::Annealing ? std::optional(timetable().annealingShare(m_schedule)) : std::nullopt;
        for (Snapshot* earlier : {&m_origin, &m_bestUnrounded}) { // Made before there was a teacher, or by hand.
            if (m_hasTeacher && !earlier->heldOutLoss && m_schedule.step >= m_settings.warmUpSteps)
                validate(*earlier, stop);
        }
        rearrange(stop);
        const Iterate next = m_optimiser->after(m_now, *m_objective, m_settings.rate, annealingShare, stop);
        const Schedule reached = timetable().after(m_schedule, watch.seconds());
        std::optional<Snapshot> validated;
        const bool mayBeTheLast = timetable().secondsLeft(reached) + overrunSeconds < 3 * watch.seconds();
        if (reached.step % m_validationPlan.interval == 0 || mayBeTheLast || timetable().endsPhase(reached)) {
            throwIfDiverged(next);
            validated = describe(next);
            validate(*validated, stop);
        }
        const std::optional<Relocation> move = validated ? relocationAfter(*validated, reached, stop) : std::nullopt;

        m_now = next;
        m_restoredMemory.reset();
        if (move)
            m_optimiser->movePoints(m_now, move->point, alongCurves(move->place, validated->context.parameters.curves));
        m_objective->accept(next.rowLosses);
        m_schedule = timetable().after(m_schedule, watch.seconds());
        if (m_arranger.regroupsAfter(m_schedule.step, annealingShare.value_or(0)))
            m_bounds = {};
        if (validated) {
            m_known = *validated;
            judge(m_known);
        }
        return validated.has_value();
    }

    OptimiserState optimiserState() const
    {
        OptimiserState state;
        state.schedule = m_schedule;
        state.current = m_known.step == m_schedule.step ? m_known : describe(m_now);
        m_optimiser->save(m_now, state);
        state.objectiveMemory = m_restoredMemory ? *m_restoredMemory : m_objective->memory();
        state.bounds = m_bounds;
        return state;
    }

    void resume(const OptimiserState& state)
    {
        m_schedule = state.schedule;
        m_known = state.current;
        load(m_known.context);
        m_optimiser->restore(m_now, state);
        m_optimiser->confine(m_bounds = state.bounds);
        m_restoredMemory = state.objectiveMemory;
        m_objective->restore(state.objectiveMemory);
    }

    /// Starts Adam afresh on `context`, with the pins of m_known.
    void load(const Context& context)
    {
        // The layout comes from the best step, which a saved run holds too, so that resuming changes nothing.
        // For vote it follows from the size alone.
        m_bounds = {};
        m_known.pinned.resize(context.size());
        m_optimiser->prepare(m_settings.forVote ? context : m_bestUnrounded.context, m_known.pinned);
        m_now = m_optimiser->startAt(context, m_schedule.step);
    }

    Snapshot describe(const Iterate& iterate) const
    {
        return m_optimiser->describe(iterate, m_known, m_schedule.phase == Phase::Annealing);
    }

    void throwIfDiverged(const Iterate& latest)
    {
        if (latest.healthy.item<bool>())
            return;
        m_schedule.phase = Phase::Finished;
        m_known = describe(latest.lastGood());
        m_known.loss.reset();
        m_schedule.step = m_known.step;
        load(m_known.context);
        throw Diverged("diverged", fmt::format("The loss turned NaN after step {}, which was kept", m_schedule.step),
                       "lower the learning rate and run again");
    }

    /// Keeps a validated step if it is the best, and ends the phase when it is over.
    void judge(const Snapshot& validated)
    {
        const bool atLimit = timetable().endsPhase(m_schedule);
        if (m_schedule.step <= m_settings.warmUpSteps && m_schedule.phase == Phase::Learning && !atLimit)
            return;
        if (m_schedule.phase == Phase::Annealing) {
            if (!m_bestRounded)
                m_bestRounded = bestExportableStep();
            if (!m_bestRounded || isBetter(validated, *m_bestRounded))
                m_bestRounded = validated;
            if (atLimit)
                m_schedule.phase = Phase::Finished;
            return;
        }
        if (isBetter(validated, m_bestUnrounded))
            m_bestUnrounded = validated;
        const int withoutGain = stepsWithoutGain(validated);
        if (!atLimit) {
            if (m_settings.patience == 0 || withoutGain < m_settings.patience)
                return;
            if (const auto next =
                    m_arranger.nextSize(m_schedule, validated.context.size(), m_origin, m_bestUnrounded)) {
                m_schedule = *next;
                return;
            }
        }
        // A limit on the steps that ends learning is a wish for that many.
        const bool choosesLength = m_settings.forVote && !atLimit;
        const Schedule annealing =
            timetable().annealingAfter(m_schedule, choosesLength ? std::optional(voteAnnealingSteps()) : std::nullopt);
        if (annealing.lastStep == annealing.step || (m_bestUnrounded.step == 0 && !m_settings.isBest())) {
            m_schedule.phase = Phase::Finished;
            return;
        }
        m_beforeAnnealing = optimiserState();
        m_schedule = annealing;
        if (m_known.context.size() != m_bestUnrounded.context.size()) { // The last size that was tried did not pay.
            m_known = m_bestUnrounded;
            m_known.step = m_schedule.step;
        }
        load(m_bestUnrounded.context);
    }

    /// The best earlier step that an export can hold as it is.
    std::optional<Snapshot> bestExportableStep() const
    {
        if ((!m_hasCategories && !m_settings.isGrouped) || m_bestUnrounded.isRounded)
            return m_bestUnrounded;
        return m_settings.isBest() && m_origin.step == 0 ? std::optional(m_origin) : std::nullopt;
    }

    Model m_model;
    DistillSettings m_settings;
    bool m_hasCategories;
    ValidationPlan m_validationPlan;
    LabelledRows m_validation;
    LabelledRows m_sample; ///< Of the training rows.
    std::unique_ptr<Objective> m_objective;
    std::unique_ptr<Optimiser> m_optimiser;
    bool m_hasTeacher;
    int m_trainingRows;
    Arranger m_arranger;
    /// Until the next step. It may be that of an objective with a teacher, which this one lacks and must not lose.
    std::optional<Matrix> m_restoredMemory;

    Schedule m_schedule;
    Iterate m_now;
    CellBounds m_bounds;
    Snapshot m_known; ///< The last step that was read back from the device.
    std::optional<OptimiserState> m_beforeAnnealing;
    Snapshot m_origin;
    Snapshot m_bestUnrounded;
    std::optional<Snapshot> m_bestRounded;
};

namespace {

void checkProblem(const Model& model, const DistillProblem& problem, const DistillSettings& settings)
{
    checkSettings(settings, problem.training);
    model.checkFits(settings.points, problem.training);
    if (settings.forVote != model.info().isVote())
        throw InputError("wrong-model", "A run cannot change between vote and a frozen network",
                         "start again from the table with that model");
}

} // namespace

Distiller::Distiller(const Model& model, const DistillProblem& problem, const DistillSettings& settings,
                     const StopToken& stop)
{
    checkProblem(model, problem, settings);
    Context start = startingContext(problem, settings, model.network().tunableHeads(), stop);
    if (settings.portable || model.info().isForeign()) // Whoever reads these has only their cells.
        start.parameters = {.labelRange = start.parameters.labelRange, .extrapolation = start.parameters.extrapolation};
    if (settings.forVote)
        start = withVoteParameters(std::move(start), problem, settings);
    m_loop = std::make_unique<Loop>(model, problem, settings, start);
    m_loop->start(start, stop);
}

Distiller::Distiller(const Model& model, const DistillProblem& problem, const DistillSettings& settings,
                     const DistillerState& state)
{
    checkProblem(model, problem, settings);
    m_loop = std::make_unique<Loop>(model, problem, settings, state.origin.context);
    m_loop->restore(state);
}

Distiller::Distiller(Distiller&&) noexcept = default;
Distiller& Distiller::operator=(Distiller&&) noexcept = default;
Distiller::~Distiller() = default;

void Distiller::notePreparation(double seconds, bool wasHurried)
{
    m_loop->notePreparation(seconds, wasHurried);
}

bool Distiller::step(const StopToken& stop)
{
    return m_loop->step(stop);
}

const Schedule& Distiller::schedule() const
{
    return m_loop->schedule();
}

int Distiller::stepsLeft() const
{
    return m_loop->stepsLeft();
}

const Snapshot& Distiller::best() const
{
    return m_loop->best();
}

const Snapshot& Distiller::bestUnrounded() const
{
    return m_loop->bestUnrounded();
}

Snapshot Distiller::snapshot()
{
    return m_loop->snapshot();
}

DistillerState Distiller::state() const
{
    return m_loop->state();
}

void Distiller::restore(const DistillerState& state)
{
    m_loop->restore(state);
}

void Distiller::restartFrom(const Snapshot& snapshot, const Snapshot& best)
{
    m_loop->restartFrom(snapshot, best);
}

void Distiller::annealFrom(const Snapshot& snapshot, int steps, const StopToken& stop)
{
    m_loop->annealFrom(snapshot, steps, stop);
}

void Distiller::adjust(const Adjustment& adjustment)
{
    m_loop->adjust(adjustment);
}

} // namespace icd
