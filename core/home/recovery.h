#pragma once

#include "core/base/stopwatch.h"
#include "core/run/run.h"

#include <QLockFile>

namespace icd {

/// Saves a long run as it goes: into the user's own run file, or else into a recovery file that is removed when this
/// is destroyed, and so is left behind only by a kill or a crash.
class Autosave {
public:
    explicit Autosave(std::string path = {}, double intervalSeconds = 15);
    Autosave(const Autosave&) = delete;
    Autosave& operator=(const Autosave&) = delete;
    ~Autosave();

    /// Call after each step. Returns a note the first time that it cannot save, since that should not stop a run.
    std::string saveIfDue(const Run& run);
    /// Returns what went wrong, if anything.
    std::string saveNow(const Run& run);
    /// The recovery file is no longer needed.
    void discard();

private:
    void claimRecoveryFile();

    std::string m_path;
    std::optional<QLockFile> m_lock; ///< Tells other copies of the program that the recovery file is in use.
    double m_intervalSeconds;
    Stopwatch m_sinceSave;
    bool m_hasComplained = false;
};

/// Recovery files whose program is no longer running, newest first.
std::vector<std::string> abandonedRuns();

/// Whether `path` is one of those, however it is spelt.
bool isAbandoned(const std::string& path);
void discardIfAbandoned(const std::string& path);

} // namespace icd
