#pragma once

#include "core/base/platform/system.h"
#include <filesystem>

namespace icd {

/// An advisory lock on a file that exists for it alone. The system lets go of it however its process ends.
class FileLock {
public:
    /// Does not wait.
    explicit FileLock(std::filesystem::path path) : m_path(std::move(path)), m_file(os::lockFile(m_path)) {}
    FileLock(const FileLock&) = delete;
    FileLock& operator=(const FileLock&) = delete;
    ~FileLock()
    {
        if (std::error_code ignored; m_file)
            std::filesystem::remove(m_path, ignored);
    }

    bool isHeld() const { return m_file != nullptr; }

private:
    std::filesystem::path m_path;
    os::File m_file;
};

} // namespace icd
