#pragma once

#include "core/desktop/session/observer.h"
#include "core/desktop/session/undo_stack.h"
#include "core/pipeline/errand.h"
#include "core/pipeline/teaching.h"
#include "core/user_data/recovery.h"

namespace icd {

/// A table to distil, and how.
struct Opening {
    Request request = {};
    Inputs inputs = {}; ///< Whatever the request names, and this lacks, is read on opening.
    Origin origin = Origin::File;
};

/// The state behind the window: a run, the moment on show, playback and undo. Its only threads are errands, for the
/// teacher and for learning from every row.
///
/// A command that throws changes nothing. One that needs a run does nothing while there is none.
class Workbench {
public:
    /// `device` is as for `chooseDevice`. `notify` gets what the user should know but need not answer.
    Workbench(std::string device, std::function<void(const Note&)> notify);

    void open(const Opening& opening, const StopToken& stop = {});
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
    void pause() { m_playing = false; }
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
    Device device();
    /// Takes the open run along.
    void useDevice(Device chosen);

private:
    NamedModel model(const std::string& name);
    /// The same, but read again if it is a weight file that has been rewritten meanwhile.
    NamedModel freshModel(const std::string& name);
    Memento memento() const;
    void replaceRun(std::unique_ptr<Run> run, Origin origin);
    void restore(const Memento& memento);
    void install(std::unique_ptr<Run> run, Origin origin);
    void show(SnapshotPtr snapshot);
    /// With the points that the run has chosen so far.
    void showSettings();
    void noteChange();
    void notify(const Notes& notes) const;
    void markSafe();
    /// Starts whatever the next step needs, and returns whether that step would have to wait for it.
    bool awaitsErrand();
    void advance(const StopToken& stop);

    std::string m_deviceWish;
    std::optional<Device> m_device;
    Notes m_deviceNotes;
    std::function<void(const Note&)> m_notify;
    std::vector<NamedModel> m_models; ///< The last few, newest last.

    std::unique_ptr<Run> m_run;
    std::shared_ptr<const RunInfo> m_info;
    std::shared_ptr<const History> m_history;
    SnapshotPtr m_shown;
    std::optional<Errand<FittedTeacher>> m_teaching;
    std::optional<Errand<std::optional<Conclusion>>> m_concluding;
    Observer m_observer;
    UndoStack m_undo;
    Autosave m_autosave;
    Origin m_origin = Origin::File;
    bool m_unsaved = false;
    std::string m_savePath;

    bool m_playing = false;
    double m_speed = 60;
    Stopwatch m_clock;
    double m_nextStepAt = 0; ///< On m_clock.
    Stopwatch m_sinceStep;
    double m_paceSeconds = 0; ///< From one new step to the next, with the chores and pauses between them.
};

} // namespace icd
