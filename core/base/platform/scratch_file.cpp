#include "core/base/platform/scratch_file.h"

#include "core/base/error.h"
#include "core/base/platform/files.h"
#include "core/base/text.h"

#include <cstring>
#include <random>

namespace icd {
namespace {

void requireScratch(bool succeeded)
{
    if (!succeeded)
        throw Error("cannot-write", fmt::format("Cannot write a temporary file ({})", std::strerror(errno)),
                    "free some space in the temporary folder");
}

} // namespace

ScratchFile::ScratchFile()
{
    std::error_code absent;
    const std::filesystem::path folder = std::filesystem::temp_directory_path(absent);
    requireScratch(!absent);
    m_file = os::createNamelessFile(folder, true);
    if (!m_file)
        m_file = os::createFile(m_name = folder / fmt::format("icd-{}", std::random_device()()), true);
    requireScratch(m_file != nullptr);
}

ScratchFile::~ScratchFile()
{
    m_file.reset();
    std::error_code ignored;
    std::filesystem::remove(m_name, ignored);
}

std::string ScratchFile::path() const
{
    requireScratch(std::fflush(m_file.get()) == 0);
    return (m_name.empty() ? os::pathOfNameless(m_file.get()) : m_name).string();
}

void ScratchFile::write(std::string_view bytes)
{
    requireScratch(bytes.empty() || std::fwrite(bytes.data(), 1, bytes.size(), m_file.get()) == bytes.size());
}

void ScratchFile::readBack(const std::function<void(std::string_view)>& take) const
{
    std::ifstream file(std::filesystem::path(path()), std::ios::binary);
    for (std::string piece(1 << 16, '\0'); file.read(piece.data(), std::ssize(piece)).gcount() > 0;)
        take(std::string_view(piece).substr(0, file.gcount()));
    requireScratch(file.eof());
}

} // namespace icd
