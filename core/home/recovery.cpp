#include "core/home/recovery.h"

#include "core/platform/files.h"
#include "core/run/run_file.h"

#include <QDateTime>
#include <QDir>
#include <QStandardPaths>
#include <QUuid>

namespace icd {
namespace {

QDir recoveryFolder()
{
    return {QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + "/icd-explorer/recovery"};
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
    return older.empty() ? Notes() : Notes{{"older-run-kept", concat("The earlier ", m_path, " is kept as ", older)}};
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
    QFile::remove(QString::fromStdString(std::exchange(m_path, {})));
    m_lock.reset();
}

void Autosave::claimRecoveryFile()
{
    recoveryFolder().mkpath(".");
    const QString name = QDateTime::currentDateTime().toString("yyyy-MM-dd-HHmmss-") +
                         QUuid::createUuid().toString(QUuid::Id128).left(6);
    const QString path = recoveryFolder().filePath(name + runFileSuffix);
    m_lock.emplace(path + ".lock").tryLock(0);
    m_path = path.toStdString();
}

std::vector<std::string> abandonedRuns()
{
    std::vector<std::string> paths;
    for (const QFileInfo& file :
         recoveryFolder().entryInfoList({QString("*") + runFileSuffix}, QDir::Files, QDir::Time)) {
        QLockFile lock(file.filePath() + ".lock");
        lock.setStaleLockTime(0); // A lock is stale when its process is gone, never by age.
        if (lock.tryLock(0))
            paths.push_back(file.filePath().toStdString());
    }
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
        QFile::remove(QString::fromStdString(path));
}

} // namespace icd
