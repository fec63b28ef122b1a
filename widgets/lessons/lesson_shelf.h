#pragma once

#include "core/desktop/lessons/lesson.h"
#include "core/desktop/session/background_job.h"

#include <QDateTime>
#include <QTimer>

namespace icd {

/// The lessons at hand: the built-in ones, and those from files, which it reads again whenever they change.
class LessonShelf : public QObject {
    Q_OBJECT

public:
    LessonShelf();

    const std::vector<LessonPtr>& lessons() const { return m_lessons; }
    /// The place of the lesson, or of its newer self.
    int placeOf(const Lesson& lesson) const;
    /// The file that was last opened, or added to. Empty if there is none.
    const std::string& lastPath() const { return m_lastPath; }

    void open(const std::string& path, bool showsIt = true);
    BackgroundJob& reading() { return m_reading; }

signals:
    /// With a mistake in the file, `reading` fails instead, and the lesson stays as it was.
    void changed(int place, bool isToBeShown);

private:
    using Stamps = std::map<std::string, std::pair<QDateTime, qint64>>;

    struct Watch {
        Stamps stamps;
        bool isToBeShown = false; ///< As soon as it can be read.
    };

    void read(const std::string& path);
    void poll();

    std::vector<LessonPtr> m_lessons = builtInLessons();
    std::map<std::string, Watch> m_watches;
    std::string m_lastPath;
    QTimer m_timer;
    BackgroundJob m_reading;
};

} // namespace icd
