#include "core/user_data/recovery.h"

#include "core/base/platform/files.h"
#include "core/base/platform/process.h"
#include "core/pipeline/saving/run_file.h"

#include <fmt/chrono.h>

#include <map>
#include <random>

namespace icd {
namespace {

std::filesystem::path recoveryFolder()
{
    return userDataFolder() / "icd-explorer/recovery";
}

void removeIfThere(const std::string& path)
{
    std::error_code absent;
    std::filesystem::remove(path, absent);
}

} // namespace

Autosave::Autosave(std::string path, double intervalSeconds)
    : m_path(std::move(path)), m_intervalSeconds(intervalSeconds)
{
}

Autosave::~Autosave()
{
    discard();
}

Notes Autosave::saveIfDue(const Run& run)
{
    if (m_sinceSave.seconds() < m_intervalSeconds)
        return {};
    m_sinceSave.restart();
    Notes notes;
    try {
        notes = saveNow(run);
    } catch (const Error& error) {
        if (!std::exchange(m_hasComplained, true))
            notes.push_back({"cannot-autosave", "The run cannot save itself as it goes. " + error.note().cause,
                             error.note().remedy});
    }
    // Saving a large table should not take more than a twentieth of the time.
    m_intervalSeconds = std::max(m_intervalSeconds, 20 * m_sinceSave.seconds());
    m_sinceSave.restart();
    return notes;
}

Notes Autosave::saveNow(const Run& run)
{
    if (m_path.empty())
        claimRecoveryFile();
    OutputFile file(m_path);
    writeRun(run.saved(), file);
    const std::string older = m_keepsOlder ? file.setOlderAside() : "";
    m_keepsOlder = false;
    file.commit();
    return older.empty() ? Notes()
                         : Notes{{"older-run-kept", fmt::format("The earlier {} is kept as {}", m_path, older)}};
}

std::string Autosave::leaveBehind(const Run& run)
{
    if (!m_lock)
        claimRecoveryFile();
    m_intervalSeconds = 0;
    saveIfDue(run);
    m_lock.reset();
    return isPlainFile(m_path) ? m_path : "";
}

void Autosave::discard()
{
    m_sinceSave.restart();
    if (!m_lock)
        return;
    removeIfThere(std::exchange(m_path, {}));
    m_lock.reset();
}

void Autosave::claimRecoveryFile()
{
    std::error_code unwritable; // Saving reports it.
    std::filesystem::create_directories(recoveryFolder(), unwritable);
    const std::string name = fmt::format("{:%Y-%m-%d-%H%M%S}-{:08x}{}", fmt::gmtime(std::time(nullptr)),
                                         std::random_device()(), runFileSuffix);
    m_path = (recoveryFolder() / name).string();
    m_lock.emplace(m_path + ".lock");
}

std::vector<std::string> abandonedRuns()
{
    std::multimap<std::filesystem::file_time_type, std::string, std::greater<>> byTime;
    std::error_code absent;
    for (const std::filesystem::directory_entry& file : std::filesystem::directory_iterator(recoveryFolder(), absent)) {
        if (file.path().extension() == runFileSuffix && FileLock(file.path().string() + ".lock").isHeld())
            byTime.emplace(file.last_write_time(absent), file.path().string());
    }
    std::vector<std::string> paths;
    for (const auto& [time, path] : byTime)
        paths.push_back(path);
    return paths;
}

bool isAbandoned(const std::string& path)
{
    return std::ranges::any_of(abandonedRuns(),
                               [&](const std::string& abandoned) { return areSameFile(abandoned, path); });
}

void discardIfAbandoned(const std::string& path)
{
    if (isAbandoned(path))
        removeIfThere(path);
}

} // namespace icd
