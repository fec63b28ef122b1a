#pragma once

#include "core/desktop/session/analyst.h"
#include "core/desktop/session/observer.h"
#include "core/desktop/session/open_models.h"
#include "core/desktop/session/run_shelf.h"
#include "core/desktop/session/slicer.h"
#include "core/desktop/session/undo_stack.h"
#include "core/pipeline/errand.h"
#include "core/pipeline/teaching.h"
#include "core/user_data/recovery.h"
#include <set>

namespace icd {

/// A table to distil, and how.
struct Opening {
    Request request = {};
    Inputs inputs = {}; ///< Whatever the request names, and this lacks, is read on opening.
    Origin origin = Origin::File;
};

/// The state behind the window: a run, the moment on show, playback and undo. Its only threads are errands, for the
/// teacher, for learning from every row and for the findings. workbench_playback.cpp plays the run, and
/// workbench_shelf.cpp has the findings and the other runs.
///
/// A command that throws changes nothing. One that needs a run does nothing while there is none.
class Workbench {
public:
    /// `device` is as for `chooseDevice`. `notify` gets what the user should know but need not answer.
    Workbench(std::string device, std::function<void(const Note&)> notify);

    /// Another request about the open table keeps its split, and leaves the open run on the shelf. It plays at once if
    /// that run was playing or finished.
    void open(const Opening& opening, const StopToken& stop = {});
    /// Makes each in turn, on the open table. After several, it goes back to the run that is open now.
    void tryRuns(std::vector<Request> requests, const StopToken& stop = {});
    void openShelved(int id);
    void forgetShelved(int id);
    /// Falls back on `spareModel` if the run's own is not on this computer, or uses it anyway if `insist` is set.
    void openSaved(const std::string& path, const std::string& spareModel, bool insist = false);
    /// That of the open run, ready to be changed and opened again. It has no inputs if none is open.
    Opening opening() const;
    void adjust(const Adjustment& adjustment);
    /// `data` is what the decision was made for.
    void decide(const std::shared_ptr<const Dataset>& data, const Decision& decision);
    void save(const std::string& path);
    /// After an export of a finished run, the user has what they came for and is not asked to save it.
    void noteExport();

    void play();
    /// No waiting run is started any more.
    void pause();
    void togglePlay() { m_playing ? pause() : play(); }
    /// Steps per second, at most.
    void setSpeed(double speed) { m_speed = speed; }
    void seek(int step);
    void stepBack();
    /// Computes a new step if the last one is on show.
    void stepForward(const StopToken& stop = {});
    /// Drops what follows the step on show, and plays on from it.
    void resumeHere();

    /// Shows a change while it is being made. `data` is what the snapshot belongs to.
    void preview(const std::shared_ptr<const Dataset>& data, const Snapshot& edited);
    void commit(const std::shared_ptr<const Dataset>& data, const Snapshot& edited, const StopToken& stop = {});
    /// Adds a point that is typical of those real rows.
    void addPointFor(const std::shared_ptr<const Dataset>& data, const std::vector<int>& rows,
                     const StopToken& stop = {});
    void undo();
    void redo();

    void setView(const ViewRequest& view);
    /// Trains another learner on the run's split. If it is the one asked for beside the stage, it appears there.
    void fitBaseline(const Learner& learner, const StopToken& stop = {});

    /// Does one piece of work, and returns the seconds until there is more: 0, or infinity when all is done.
    double work(const Interruptions& interruptions = {});
    Frame frame() const;

    /// Throws Error if there is none.
    const Run& run() const;
    const SnapshotPtr& shown() const { return m_shown; }
    /// Of the step on show. It waits for them if need be.
    std::shared_ptr<const Findings> findings(const StopToken& stop);
    Device device() { return m_models.device(); }
    /// Takes the open run along.
    void useDevice(Device chosen);

private:
    static constexpr double noMoreWork = std::numeric_limits<double>::infinity();
    static constexpr double errandPollSeconds = 0.02;

    Memento memento() const;
    void replaceRun(std::unique_ptr<Run> run, Origin origin);
    void restore(const Memento& memento);
    void install(std::unique_ptr<Run> run, Origin origin);
    void show(SnapshotPtr snapshot);
    /// With the points that the run has chosen so far.
    void showSettings();
    void noteChange();
    void notify(const Notes& notes) const;
    void notifyOfEnd() const;
    /// The run as it is now is in that saved run, or else in an export.
    void markSafe(const std::string& savePath = {});
    bool isUnsaved() const;
    RunShelf::Entry shelfEntry() const;
    void shelve();
    Analyst::Question question() const;
    // These two each do one piece of work, as `work` does.
    double workAtRest(const StopToken& stop);
    double analyse();
    /// Brings one thing that the views ask of the findings up to date. False if there is none.
    bool slice(const StopToken& stop);
    void startWaitingRun(const StopToken& stop);
    /// Starts whatever the next step needs, and returns whether that step would have to wait for it.
    bool awaitsErrand();
    void advance(const StopToken& stop);

    OpenModels m_models;
    std::function<void(const Note&)> m_notify;

    std::unique_ptr<Run> m_run;
    std::shared_ptr<const RunInfo> m_info;
    std::shared_ptr<const History> m_history;
    SnapshotPtr m_shown;
    std::optional<Errand<FittedTeacher>> m_teaching;
    std::shared_ptr<Errand<WholeTable>> m_wholeTable;
    std::optional<Errand<std::optional<Conclusion>>> m_concluding;
    Observer m_observer;
    ViewRequest m_view;
    Analyst m_analyst;
    Analyst::Analysis m_analysis;
    SnapshotPtr m_analysed;                         ///< What that is of.
    std::pair<SnapshotPtr, SnapshotPtr> m_lastEdit; ///< Before and after.
    Slicer m_slicer;

    RunShelf m_shelf;
    std::shared_ptr<const ShelfView> m_shelfView;
    bool m_shelfViewIsFresh = false;
    std::deque<Request> m_waitingRuns;
    int m_runToReturnTo = -1;
    int m_runId = 0;
    int m_lastId = 0; ///< Of any run or version.

    UndoStack m_undo;
    Autosave m_autosave;
    Origin m_origin = Origin::File;
    int m_version = 0;
    std::map<std::string, int> m_savedVersions; ///< By their paths.
    std::set<int> m_exportedVersions;
    std::string m_savePath;

    bool m_playing = false;
    double m_speed = 60;
    Stopwatch m_clock;
    double m_nextStepAt = 0; ///< On m_clock.
    Stopwatch m_sinceStep;
    double m_paceSeconds = 0; ///< From one new step to the next, with the chores and pauses between them.
};

} // namespace icd
