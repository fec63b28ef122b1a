#pragma once

#include <cstdio>
#include <functional>
#include <memory>
#include <string>

namespace icd {

/// A temporary file with no name, so that nothing is left however the program ends.
class ScratchFile {
public:
    ScratchFile();

    /// For libraries that insist on opening a file themselves.
    std::string path() const;
    void write(std::string_view bytes);
    /// Hands over all that is in it, a piece at a time.
    void readBack(const std::function<void(std::string_view)>& take) const;

private:
    std::unique_ptr<std::FILE, int (*)(std::FILE*)> m_file;
};

} // namespace icd
