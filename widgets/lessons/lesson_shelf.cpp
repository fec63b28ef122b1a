#include "widgets/lessons/lesson_shelf.h"

#include <QFileInfo>

namespace icd {
namespace {

// QFileSystemWatcher loses a file that an editor replaces, and cannot wait for one that is missing.
constexpr int pollMilliseconds = 400;

std::pair<QDateTime, qint64> stampOf(const std::string& path)
{
    const QFileInfo file(QString::fromStdString(path));
    return {file.lastModified(), file.size()};
}

} // namespace

LessonShelf::LessonShelf()
{
    connect(&m_timer, &QTimer::timeout, this, &LessonShelf::poll);
}

int LessonShelf::placeOf(const Lesson& lesson) const
{
    const auto isIt = [&](const LessonPtr& one) {
        return lesson.path.empty() ? one.get() == &lesson : one->path == lesson.path;
    };
    return static_cast<int>(std::ranges::find_if(m_lessons, isIt) - m_lessons.begin());
}

void LessonShelf::open(const std::string& path, bool showsIt)
{
    m_lastPath = QFileInfo(QString::fromStdString(path)).absoluteFilePath().toStdString();
    m_watches[m_lastPath] = {{}, showsIt};
    m_timer.start(pollMilliseconds);
    read(m_lastPath);
}

void LessonShelf::read(const std::string& path)
{
    m_reading.start([this, path](const StopToken& stop, const ReportProgress&) -> Continuation {
        Stamps stamps;
        try {
            const auto lesson = std::make_shared<const Lesson>(
                readLesson(path, [&](const std::string& file) { stamps.try_emplace(file, stampOf(file)); }, stop));
            return [this, lesson, stamps] {
                const int place = placeOf(*lesson);
                m_lessons.resize(std::max<std::size_t>(m_lessons.size(), place + 1));
                m_lessons[place] = lesson;
                emit changed(place, std::exchange(m_watches[lesson->path], {stamps}).isToBeShown);
            };
        } catch (const std::exception& mistake) {
            return [this, path, stamps, note = noteOf(mistake)] {
                m_watches[path].stamps = stamps;
                emit m_reading.failed(note);
            };
        }
    });
}

void LessonShelf::poll()
{
    const auto hasChanged = [](const auto& file) { return stampOf(file.first) != file.second; };
    for (const auto& [path, watch] : m_watches) {
        if (!m_reading.isRunning() && (watch.stamps.empty() || std::ranges::any_of(watch.stamps, hasChanged)))
            read(path);
    }
}

} // namespace icd
