#include "core/desktop/lessons/lesson_folder.h"

#include "core/base/platform/files.h"
#include "core/base/text.h"

#include <QDir>
#include <QTextStream>

namespace icd {

LessonFolder::LessonFolder(std::string lessonPath, std::function<void(const std::string&)> looksFor)
    : m_lessonPath(std::move(lessonPath)), m_looksFor(std::move(looksFor))
{
}

std::string LessonFolder::fileBeside(const std::string& name, int line) const
{
    const QDir folder = QFileInfo(QString::fromStdString(m_lessonPath)).absoluteDir();
    const QFileInfo file(folder.filePath(QString::fromStdString(name).replace('\\', '/')));
    if (m_looksFor)
        m_looksFor(file.filePath().toStdString());
    if (!file.isFile())
        fail(line, fmt::format("There is no file {} beside the lesson", inQuotes(name)));
    if (const QString within = QDir(folder.canonicalPath()).relativeFilePath(file.canonicalFilePath());
        within.startsWith("../") || QDir::isAbsolutePath(within))
        fail(line, fmt::format("{} lies outside the lesson's folder", inQuotes(name)), "copy it there");
    return file.filePath().toStdString();
}

void LessonFolder::fail(int line, const std::string& cause, const std::string& remedy) const
{
    const std::string name = QFileInfo(QString::fromStdString(m_lessonPath)).fileName().toStdString();
    throw InputError(mistakeCode, fmt::format("{}, line {}: {}", printable(name), line, cause), Remedy(remedy), "",
                     line);
}

QString lessonTextIn(const std::string& path)
{
    constexpr std::int64_t largestLesson = 1'000'000;
    return QTextStream(QByteArray::fromStdString(readFile(path, largestLesson))).readAll();
}

} // namespace icd
