#pragma once

#include "core/base/platform/system.h"
#include <functional>
#include <string>

namespace icd {

/// A temporary file. On Linux it has no name, so that nothing is left however the program ends.
class ScratchFile {
public:
    ScratchFile();
    ScratchFile(const ScratchFile&) = delete;
    ScratchFile& operator=(const ScratchFile&) = delete;
    ~ScratchFile();

    /// For libraries that insist on opening a file themselves.
    std::string path() const;
    void write(std::string_view bytes);
    /// Hands over all that is in it, a piece at a time.
    void readBack(const std::function<void(std::string_view)>& take) const;

private:
    os::File m_file;
    std::filesystem::path m_name; ///< Empty if it has none.
};

} // namespace icd
