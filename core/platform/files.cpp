#include "core/platform/files.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <QFileInfo>
#include <cstring>
#include <filesystem>

namespace icd {

OutputFile::OutputFile(const std::string& path) : m_file(QString::fromStdString(path))
{
    // Renaming over a device or a pipe would replace it with a plain file.
    if (const QFileInfo target(m_file.fileName()); target.exists() && !target.isFile())
        throw InputError("Cannot write " + path + ", which is not a plain file; choose another name.");
    if (!m_file.open(QIODevice::WriteOnly))
        throw InputError(problem());
}

void OutputFile::write(std::string_view bytes)
{
    if (m_file.write(bytes.data(), std::ssize(bytes)) != std::ssize(bytes))
        throw Error(problem());
}

void OutputFile::flush()
{
    if (!m_file.flush())
        throw Error(problem());
}

void OutputFile::commit()
{
    flush();
    if (!m_file.commit())
        throw Error(problem());
}

std::string OutputFile::problem() const
{
    // Qt's own text for a full disk is "Unknown error", so the system's is taken instead.
    const std::string cause = m_file.isOpen() ? std::strerror(errno) : m_file.errorString().toStdString();
    return concat("Cannot write ", m_file.fileName().toStdString(), " (", cause,
                  "); choose a folder that exists, is writable and has free space.");
}

void writeFile(const std::string& path, std::string_view bytes)
{
    OutputFile file(path);
    file.write(bytes);
    file.commit();
}

void openToRead(QFile& file)
{
    if (!file.open(QIODevice::ReadOnly))
        throw InputError(concat("Cannot open ", file.fileName().toStdString(), " (", file.errorString().toStdString(),
                                "); check the path."));
}

std::string readFile(const std::string& path, std::int64_t maxBytes)
{
    QFile file(QString::fromStdString(path));
    openToRead(file);
    if (file.size() > maxBytes)
        throw InputError(
            concat(path, " is larger than the limit of ", maxBytes >> 20, " MiB for such a file; check the path."));
    return file.read(file.size()).toStdString();
}

bool areSameFile(const std::string& first, const std::string& second)
{
    std::error_code eitherIsAbsent;
    return std::filesystem::equivalent(first, second, eitherIsAbsent);
}

void refuseToOverwrite(const std::string& input, const std::string& output)
{
    if (areSameFile(input, output))
        throw InputError("Writing " + output + " would overwrite the input; choose another name.");
}

} // namespace icd
