#pragma once

#include "core/base/platform/system.h"
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <string>

namespace icd {

/// The name that stands for standard input or output.
inline constexpr std::string_view standardStream = "-";

/// A file that replaces any older one only when it is whole. Every failure is an exception that names the path.
class OutputFile {
public:
    /// Throws InputError at once if the path cannot be written.
    explicit OutputFile(std::string path);
    OutputFile(const OutputFile&) = delete;
    OutputFile& operator=(const OutputFile&) = delete;
    ~OutputFile();

    /// Only its owner may read it, whoever could read an older one.
    void keepPrivate();
    void write(std::string_view bytes);
    /// Finds a full disk without replacing anything yet.
    void flush();
    /// Moves any older file to a free name beside it, as "run.1.icdrun", and returns that. Empty if there was none.
    std::string setOlderAside();
    void commit();

private:
    template <typename Failure>
    void require(bool succeeded) const;

    std::string m_path;
    std::filesystem::path m_target; ///< Where the path leads, through any links.
    std::filesystem::path m_draft;
    bool m_isPrivate = false;
    bool m_isNameless = false; ///< The draft gets its name only when it is whole, so a kill leaves nothing behind.
    os::File m_file;
};

void writeFile(const std::string& path, std::string_view bytes);

/// Throws InputError if it cannot be opened.
std::ifstream openToRead(const std::string& path);

/// Reads a pipe too. Throws InputError if the file cannot be opened, or is larger than `maxBytes`.
std::string readFile(const std::string& path, std::int64_t maxBytes);

/// False for a folder, a pipe, or a path that cannot be followed.
bool isPlainFile(const std::filesystem::path& path);

/// However they are spelt, and whether or not the file exists yet.
bool areSameFile(const std::string& first, const std::string& second);

/// Throws InputError if writing `output` would destroy `input`.
void refuseToOverwrite(const std::string& input, const std::string& output);

} // namespace icd
