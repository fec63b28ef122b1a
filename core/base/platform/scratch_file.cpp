#include "core/base/platform/scratch_file.h"

#include "core/base/error.h"
#include "core/base/platform/files.h"
#include "core/base/text.h"

#include <cstring>

namespace icd {
namespace {

void requireScratch(bool succeeded)
{
    if (!succeeded)
        throw Error("cannot-write", fmt::format("Cannot write a temporary file ({})", std::strerror(errno)),
                    "free some space in /tmp");
}

} // namespace

ScratchFile::ScratchFile() : m_file(std::tmpfile(), std::fclose)
{
    requireScratch(m_file != nullptr);
}

std::string ScratchFile::path() const
{
    requireScratch(std::fflush(m_file.get()) == 0);
    return fmt::format("/proc/self/fd/{}", fileno(m_file.get()));
}

void ScratchFile::write(std::string_view bytes)
{
    requireScratch(bytes.empty() || std::fwrite(bytes.data(), 1, bytes.size(), m_file.get()) == bytes.size());
}

void ScratchFile::readBack(const std::function<void(std::string_view)>& take) const
{
    std::ifstream file(path(), std::ios::binary);
    for (std::string piece(1 << 16, '\0'); file.read(piece.data(), std::ssize(piece)).gcount() > 0;)
        take(std::string_view(piece).substr(0, file.gcount()));
    requireScratch(file.eof());
}

} // namespace icd
