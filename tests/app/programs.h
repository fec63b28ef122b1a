#pragma once

#include "tests/support/testing.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QProcess>

// Runs the built programs, as a script would.

namespace icd::test {

struct Outcome {
    int status = 0;
    QByteArray output;
    std::string errors;
};

inline QString program(const QString& name)
{
    return QCoreApplication::applicationDirPath() + "/" + name;
}

inline QString orchard()
{
    return ICD_SOURCE_DIR "/examples/orchard.csv";
}

inline Outcome run(const QString& path, const QStringList& arguments, const QString& folder = {})
{
    QProcess process;
    process.setWorkingDirectory(folder);
    process.start(path, arguments);
    const bool hasEnded = process.waitForFinished(2 * hangMilliseconds) && process.exitStatus() == QProcess::NormalExit;
    return {hasEnded ? process.exitCode() : -1, process.readAllStandardOutput(),
            process.readAllStandardError().toStdString()};
}

/// They come once the table is read, just before the first step.
inline bool waitForNotes(QProcess& process)
{
    process.setReadChannel(QProcess::StandardError);
    while (!process.peek(1 << 16).contains("Note: The label")) {
        if (!process.waitForReadyRead(2 * hangMilliseconds))
            return false;
    }
    return true;
}

inline Outcome icd(const QStringList& arguments)
{
    return run(program("icd"), arguments);
}

} // namespace icd::test
