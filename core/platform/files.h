#pragma once

#include <QFile>
#include <QSaveFile>
#include <string>

namespace icd {

/// A file that replaces any older one only when it is whole. Every failure is an exception that names the path.
class OutputFile {
public:
    /// Throws InputError at once if the path cannot be written.
    explicit OutputFile(const std::string& path);

    void write(std::string_view bytes);
    /// Finds a full disk without replacing anything yet.
    void flush();
    void commit();

private:
    std::string problem() const;

    QSaveFile m_file;
};

void writeFile(const std::string& path, std::string_view bytes);

/// Throws InputError if it cannot be opened.
void openToRead(QFile& file);

/// Throws InputError if the file cannot be opened, or is larger than `maxBytes`.
std::string readFile(const std::string& path, std::int64_t maxBytes);

/// False if either does not exist.
bool areSameFile(const std::string& first, const std::string& second);

/// Throws InputError if writing `output` would destroy `input`.
void refuseToOverwrite(const std::string& input, const std::string& output);

} // namespace icd
