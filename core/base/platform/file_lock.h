#pragma once

#include <filesystem>

namespace icd {

/// An advisory lock on a file that exists for it alone. The system lets go of it however its process ends.
class FileLock {
public:
    /// Does not wait.
    explicit FileLock(std::filesystem::path path);
    FileLock(const FileLock&) = delete;
    FileLock& operator=(const FileLock&) = delete;
    ~FileLock();

    bool isHeld() const { return m_isHeld; }

private:
    std::filesystem::path m_path;
    int m_descriptor;
    bool m_isHeld;
};

} // namespace icd
