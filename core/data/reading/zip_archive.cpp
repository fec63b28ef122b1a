#include "core/data/reading/zip_archive.h"

#include "core/base/text.h"

#include <filesystem>
#include <zip.h>

namespace icd {
namespace {

// Tables shrink by ten times, or a hundred if they are nearly all zeros. Only a file that was made to can do far more.
constexpr std::uint64_t greatestExpansion = 200;
constexpr std::uint64_t harmlessBytes = 64 << 20;

InputError damagedArchive(const std::string& name, std::string_view reason)
{
    return {"damaged-archive", fmt::format("{} cannot be unpacked ({})", name, reason),
            "copy or download it again, or unpack it yourself"};
}

} // namespace

ZipArchive::ZipArchive(ByteStream bytes) : m_bytes(std::make_shared<ByteStream>(std::move(bytes)))
{
    zip_t* opened = zip_open(m_bytes->seekablePath().c_str(), ZIP_RDONLY, nullptr);
    if (opened == nullptr)
        throw damagedArchive(name(), "it is damaged or cut short");
    m_zip.reset(opened, zip_discard);
}

std::vector<std::string> ZipArchive::members() const
{
    std::vector<std::string> found;
    for (zip_int64_t index = 0; index < zip_get_num_entries(m_zip.get(), 0); ++index) {
        const char* stored = zip_get_name(m_zip.get(), index, 0);
        const std::string member = stored == nullptr ? "" : stored;
        const std::string own = std::filesystem::path(member).filename().string();
        if (!own.empty() && !own.starts_with('.') && !member.starts_with("__MACOSX/") && own != "Thumbs.db")
            found.push_back(member);
    }
    return found;
}

bool ZipArchive::has(const std::string& member) const
{
    return zip_name_locate(m_zip.get(), member.c_str(), ZIP_FL_NOCASE) >= 0;
}

ByteStream ZipArchive::open(const std::string& member, const std::string& name) const
{
    zip_stat_t stated;
    const int flags = zip_name_locate(m_zip.get(), member.c_str(), 0) >= 0 ? 0 : ZIP_FL_NOCASE;
    if (zip_stat(m_zip.get(), member.c_str(), flags, &stated) != 0)
        throw damagedArchive(this->name(), "it lacks " + printable(member));
    if (stated.size > static_cast<std::uint64_t>(maxUnpackedBytes) ||
        (stated.size > harmlessBytes && stated.size / greatestExpansion > stated.comp_size))
        throw expandsTooFar(this->name());
    zip_file_t* opened = zip_fopen_index(m_zip.get(), stated.index, 0);
    if (opened == nullptr)
        throw damagedArchive(this->name(), zip_strerror(m_zip.get()));
    const std::shared_ptr<zip_file_t> file(opened, [keptOpen = *this](zip_file_t* own) { zip_fclose(own); });

    const auto position = std::make_shared<std::uint64_t>();
    const auto fill = [file, position, size = stated.size, archive = this->name()](char* buffer, std::size_t wanted) {
        std::size_t given = 0;
        // Only a read that finds the end checks the checksum.
        for (zip_int64_t length = 1; length > 0 && given < wanted; given += length) {
            length = zip_fread(file.get(), buffer + given, wanted - given);
            if (length < 0)
                throw damagedArchive(archive, zip_file_strerror(file.get()));
        }
        *position += given;
        if (*position > size)
            throw damagedArchive(archive, "it holds more than it says");
        return given;
    };
    return {name, path(), fill, [position, size = std::max(1.0, static_cast<double>(stated.size))] {
                return static_cast<double>(*position) / size;
            }};
}

} // namespace icd
