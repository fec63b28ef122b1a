#pragma once

#include "core/base/metrics/decision.h"
#include "core/data/encoding/dataset.h"
#include "core/distill/distiller.h"
#include "core/distill/history.h"
#include "core/nn/catalogue/catalogue.h"

namespace icd {

/// What the user chose. Whatever is unset gets a value that suits the data.
struct RunOptions {
    std::optional<int> points = {};
    std::optional<int> steps = {};
    std::optional<int> batch = {};
    std::optional<int> patience = {};
    std::optional<double> rate = {};
    std::uint64_t seed = 0;
    std::optional<double> minutes = {}; ///< If this is unset and the steps are set, they alone limit the run.
    Recipe recipe = Recipe::best();
    bool realistic = false;
    std::optional<Split> split = {}; ///< Of the source's rows.
    SplitRule rule = {};
    std::vector<Parent> parents = {}; ///< With these, and no table, the run is a merge.
    bool keepsRareClasses = false;

    /// Those that give exactly these settings.
    static RunOptions of(const DistillSettings& settings);
};

/// All of a run as a plain value: what a run file holds, and what undo goes back to. Copies share the large parts.
struct SavedRun {
    std::shared_ptr<const Dataset> data;
    DistillSettings settings;
    StoredModel model;
    History history;
    DistillerState distiller;
    double seconds = 0; ///< Spent on its steps.
    Decision decision = {};
};

/// `wish` itself, or if that is `automaticModel`, the built-in model that suits the table.
std::string modelFor(const std::string& wish, const Table& table);
std::string modelFor(const std::string& wish, const LabelledRows& points);

/// The model itself, unless it is foreign: then it is told the encoding's units.
NamedModel suitedTo(NamedModel model, const Encoding& encoding);

/// Data, settings and a model, with the distiller that works on them and the history that it leaves.
class Run {
public:
    Run(std::shared_ptr<const Table> table, NamedModel model, const RunOptions& options, const StopToken& stop = {});
    Run(const SavedRun& saved, NamedModel model);

    /// A new run that learns from every row, for as many steps as this one took and with its teacher's plan.
    Run onAllRows(const StopToken& stop = {}) const;

    /// A new run on the same rows and from the same teacher, whose points are for other learners.
    Run portable(int points, const StopToken& stop = {}) const;

    /// What comes before the first step: fitting the teacher, and choosing the size. `proceed` does it if need be.
    void prepare(const StopToken& stop = {});
    bool needsPreparing() const { return !m_isPrepared && m_settings.recipe.taught && !isFinished(); }
    /// Null until then, or if there is no teacher, or no time for one.
    const std::shared_ptr<const Teacher>& teacher() const { return m_teacher; }

    /// The loop that every front end drives. It takes steps until the run is finished or `betweenSteps` returns false;
    /// that may also save, edit or adjust the run. A step that is not `watched` enters the history only if it is
    /// validated, which spares a GPU the wait.
    void proceed(const std::function<bool()>& betweenSteps, const StopToken& stop = {}, bool watched = false);
    void step(const StopToken& stop = {}, bool watched = true)
    {
        proceed([] { return false; }, stop, watched);
    }
    void finish(const StopToken& stop = {})
    {
        proceed([] { return true; }, stop);
    }
    bool isFinished() const { return m_distiller.schedule().phase == Phase::Finished; }

    /// Drops what came after `step`, and goes on from there with a fresh optimiser.
    void resumeFrom(int step);
    /// Drops what came after `step`, and goes on from points that were changed by hand. They get a step of their own.
    void edit(int step, LabelledRows context, std::vector<bool> pinned, const StopToken& stop = {});
    void adjust(const Adjustment& adjustment);
    /// For its exports. It changes nothing that the points learn.
    void setDecision(const Decision& decision);
    const Decision& decision() const { return m_decision; }
    /// A snapshot's points as an export holds them. A run on all rows has none held out to fit intervals to, and so
    /// keeps those of the run that it came from.
    LabelledRows exported(const Snapshot& snapshot) const;

    /// The distiller's best, unless a step from before an edit is better still.
    int bestStep() const { return m_bestStep; }

    /// The test scores of any context.
    Scores test(const LabelledRows& context, const StopToken& stop = {}) const;
    /// As many random training rows as `context` has points.
    LabelledRows randomRowsFor(const LabelledRows& context, int draw = 0, const StopToken& stop = {}) const;
    /// At most, or as many as the clock is likely to allow.
    int stepsLeft() const;
    /// An estimate, from 0 to 1.
    double shareDone() const;
    /// Whether the time limit is likely to end the run before its steps do.
    bool isAgainstTheClock() const { return stepsLeft() < m_distiller.stepsLeft(); }
    /// Negative until a step has been timed.
    double secondsLeft() const { return m_stepSeconds > 0 ? m_stepSeconds * stepsLeft() : -1; }
    double stepSeconds() const { return m_stepSeconds; }
    double seconds() const { return m_seconds; }

    DistillProblem problem() const;
    SavedRun saved() const;
    const std::shared_ptr<const Dataset>& data() const { return m_data; }
    const NamedModel& model() const { return m_model; }
    const DistillSettings& settings() const { return m_settings; }
    const Distiller& distiller() const { return m_distiller; }
    const History& history() const { return m_history; }
    /// Everything that was guessed or changed, from reading the file onwards.
    Notes notes() const;
    void addNotes(const Notes& notes) { append(m_addedNotes, notes); }
    /// About how it ended: the size that it chose, a cut by the clock, or a validation loss that has clearly risen.
    Notes closingNotes() const;

private:
    Run(std::shared_ptr<const Dataset> data, NamedModel model, const DistillSettings& settings, const StopToken& stop);

    Teacher taught(const StopToken& stop) const;
    void fitTeacher(const StopToken& stop);
    int bestStepUpTo(const Snapshot& latest) const;
    void record();

    std::shared_ptr<const Dataset> m_data;
    NamedModel m_model;
    DistillSettings m_settings;
    Distiller m_distiller;
    History m_history;
    int m_bestStep = 0;
    Decision m_decision;
    Notes m_addedNotes;
    double m_seconds = 0;
    double m_stepSeconds = 0; ///< A running mean.
    int m_timedSteps = 0;
    std::vector<float> m_heldOutErrors;
    bool m_modelChanged = false;
    bool m_isPrepared = false;
    std::optional<TeacherPlan> m_teacherPlan;
    std::shared_ptr<const Teacher> m_teacher;
};

} // namespace icd
