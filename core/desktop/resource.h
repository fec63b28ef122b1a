#pragma once

#include <QFile>

namespace icd {

/// A text file of resources/, which is built into the program.
inline QString resourceText(const QString& path)
{
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? QString::fromUtf8(file.readAll()) : QString();
}

} // namespace icd
