#pragma once

#include "core/base/platform/file_lock.h"
#include "core/base/stopwatch.h"
#include "core/pipeline/run.h"

namespace icd {

/// Saves a long run as it goes: into the user's own run file, or else into a recovery file that is removed when this
/// is destroyed, and so is left behind only by a kill or a crash.
class Autosave {
public:
    explicit Autosave(std::string path = {}, double intervalSeconds = 15);
    Autosave(const Autosave&) = delete;
    Autosave& operator=(const Autosave&) = delete;
    ~Autosave();

    /// Whatever is at the path already is another run, which the first save sets aside instead of replacing.
    void keepOlder() { m_keepsOlder = true; }

    /// Call after each step. A save that fails should not stop a run, so the first is a note, and later ones nothing.
    Notes saveIfDue(const Run& run);
    /// Throws Error if it cannot. The note, if any, says where an older file went.
    Notes saveNow(const Run& run);
    /// For a run that could not be kept where the user asked: leaves a recovery file behind, as fresh as it can be
    /// made, and returns its path. Empty if there is none.
    std::string leaveBehind(const Run& run);
    /// The recovery file is no longer needed.
    void discard();

private:
    void claimRecoveryFile();

    std::string m_path;
    std::optional<FileLock> m_lock; ///< Tells other copies of the program that the recovery file is in use.
    double m_intervalSeconds;
    Stopwatch m_sinceSave;
    bool m_keepsOlder = false;
    bool m_hasComplained = false;
};

/// Recovery files whose program is no longer running, newest first.
std::vector<std::string> abandonedRuns();

/// Whether `path` is one of those, however it is spelt.
bool isAbandoned(const std::string& path);
void discardIfAbandoned(const std::string& path);

} // namespace icd
