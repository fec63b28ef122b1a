#pragma once

#include "core/data/encoding/dataset.h"
#include "core/distill/distiller.h"
#include "core/distill/history.h"
#include "core/pipeline/inputs.h"

namespace icd {

/// What was asked, and what the pipeline's stages have made of it. Copies share the large parts.
struct RunSetup {
    Request request;
    Inputs inputs;
    std::shared_ptr<const Dataset> data;
    DistillSettings settings = {};
    std::shared_ptr<const Teacher> teacher =
        {};                 ///< Null until it is fitted. No file holds it, since it can be made again.
    Decision decision = {}; ///< For its exports. It changes nothing that the points learn.
    Notes notes = {};       ///< About opening it on this computer.
    std::optional<Scores> teacherScores = {}; ///< On the test rows.

    /// It refers to this setup's rows and teacher.
    DistillProblem problem() const;
    /// The request's, or else those that suit the data.
    DistillSettings requestedSettings(bool forVote) const;
    /// Whether the request wants them, and the table has rows to add.
    bool canLearnAllRows() const;
};

/// All of a run as a plain value: what a run file holds, and what undo goes back to.
struct SavedRun : RunSetup {
    StoredModel model = {};
    History history = {};
    DistillerState distiller = {};
    double seconds = 0; ///< Spent on it so far.
};

/// What learning from every row has made of a finished run.
struct Conclusion {
    std::optional<Context> points;            ///< Empty if there was no time.
    std::optional<Scores> teacherScores = {}; ///< Of its own teacher, if the user has test rows.
    double seconds = 0;
    bool wasHurried = false;
};

/// A setup and a model, with the distiller that works on them and the history that it leaves. pipeline.h makes and
/// drives it.
class Run {
public:
    /// At step 0.
    Run(RunSetup setup, NamedModel model, const StopToken& stop = {});
    Run(const SavedRun& saved, NamedModel model);

    /// Whether the teacher or the size is still to come.
    bool needsPreparing() const;
    /// Whether the next step can do without them.
    bool isWarmingUp() const { return m_distiller.schedule().step < settings().warmUpSteps; }
    /// Counts the time that those took against the limit.
    void notePreparation(double seconds, bool wasHurried);
    /// A step that is not `watched` enters the history only if it is validated, which spares a GPU the wait.
    void step(const StopToken& stop = {}, bool watched = true);
    bool isFinished() const { return m_distiller.schedule().phase == Phase::Finished; }

    /// Whether its steps are done, but it has yet to learn from every row.
    bool needsConcluding() const;
    /// Those points become one more step, and the result.
    void conclude(const Conclusion& conclusion);
    /// Forgets its past, and anneals the points of any run of this encoding.
    void annealFrom(const Snapshot& snapshot, int steps, const StopToken& stop);

    /// Drops what came after `step`, and goes on from there with a fresh optimiser.
    void resumeFrom(int step);
    /// Drops what came after `step`, and goes on from points that were changed by hand. They get a step of their own.
    /// A `twin` is as in a Snapshot.
    void edit(int step, Context context, std::vector<bool> pinned, const StopToken& stop = {},
              std::optional<Context> twin = {});
    /// So that no step from before the latest edit can be the result.
    void forgetEarlierSteps();
    void adjust(const Adjustment& adjustment);
    void setDecision(const Decision& decision);

    /// The result so far.
    const Snapshot& best() const { return m_history.best(); }
    /// The step's own points, unless they have learnt the test rows.
    const Context& testable(const Snapshot& snapshot) const
    {
        return data()->ownTest ? snapshot.context : snapshot.heldOutContext();
    }
    /// Points that have learnt every row, with intervals as wide as their twin's held-out errors call for.
    Context withIntervalsOfTwin(const Context& points, const Context& twin) const;
    /// The points that the run has, or has chosen.
    int points() const { return settings().growsAndPrunes() ? best().context.size() : settings().points; }
    /// The test scores of any context.
    Scores test(const Context& context, const StopToken& stop = {}) const;
    /// The one that reads rows which were not made for it, as a baseline's are.
    const NamedModel& baselineModel() const;
    /// As many random training rows as `context` has points, for that model.
    Context randomRowsFor(const LabelledRows& context, int draw = 0, const StopToken& stop = {}) const;

    /// At most, or as many as the clock is likely to allow.
    int stepsLeft() const;
    /// An estimate, from 0 to 1.
    double shareDone() const;
    /// Whether the time limit is likely to end the run before its steps do.
    bool isAgainstTheClock() const { return stepsLeft() < m_distiller.stepsLeft(); }
    /// Negative until a step has been timed.
    double secondsLeft() const;
    double stepSeconds() const { return m_stepSeconds; }
    double seconds() const { return m_seconds; }

    SavedRun saved() const;
    const RunSetup& setup() const { return m_setup; }
    const Request& request() const { return m_setup.request; }
    const std::shared_ptr<const Dataset>& data() const { return m_setup.data; }
    const DistillSettings& settings() const { return m_setup.settings; }
    const std::shared_ptr<const Teacher>& teacher() const { return m_setup.teacher; }
    const Decision& decision() const { return m_setup.decision; }
    const NamedModel& model() const { return m_model; }
    const Distiller& distiller() const { return m_distiller; }
    const History& history() const { return m_history; }

    /// Everything that was guessed or changed, from reading the file onwards.
    Notes notes() const;
    /// About how it ended: the size that it chose, a cut by the clock, or a validation loss that has clearly risen.
    Notes closingNotes() const;

private:
    void record();

    RunSetup m_setup;
    NamedModel m_model;
    mutable std::optional<NamedModel> m_baselineModel; ///< Opened when it is first needed.
    Distiller m_distiller;
    History m_history;
    double m_seconds = 0;
    double m_stepSeconds = 0; ///< A running mean.
    int m_timedSteps = 0;
};

} // namespace icd
