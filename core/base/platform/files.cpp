#include "core/base/platform/files.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <cstring>
#include <random>

namespace icd {
namespace {

namespace fs = std::filesystem;

/// Follows a link even if what it names does not exist yet.
fs::path destinationOf(const std::string& name)
{
    std::error_code ignored;
    fs::path path = fs::absolute(name, ignored);
    for (int links = 0; links < 40 && fs::is_symlink(path, ignored); ++links)
        path = path.parent_path() / fs::read_symlink(path, ignored);
    const fs::path canonical = fs::weakly_canonical(path, ignored);
    return canonical.empty() ? path : canonical;
}

bool wasRenamed(const fs::path& from, const fs::path& to)
{
    std::error_code failure;
    fs::rename(from, to, failure);
    errno = failure.default_error_condition().value();
    return !failure;
}

} // namespace

template <typename Failure>
void OutputFile::require(bool succeeded) const
{
    if (!succeeded)
        throw Failure("cannot-write", fmt::format("Cannot write {} ({})", m_path, std::strerror(errno)),
                      "choose a folder that exists, is writable and has free space");
}

OutputFile::OutputFile(std::string path) : m_path(std::move(path)), m_target(destinationOf(m_path))
{
    if (m_path == standardStream)
        throw InputError("cannot-write", "This result cannot go to standard output", "give it a file's name");
    std::error_code ignored;
    const fs::file_status older = fs::status(m_path, ignored);
    // Renaming over a device or a pipe would replace it with a plain file.
    if (fs::exists(older) && !fs::is_regular_file(older))
        throw InputError("cannot-write", "Cannot write " + m_path + ", which is not a plain file",
                         "choose another name");
    require<InputError>(os::mayReplace(m_target));

    m_draft = m_target.parent_path() / fmt::format(".icd-draft-{}", std::random_device()());
    m_file = os::createNamelessFile(m_target.parent_path(), false);
    m_isNameless = m_file != nullptr;
    if (!m_isNameless)
        m_file = os::createFile(m_draft, false);
    require<InputError>(m_file != nullptr);
}

OutputFile::~OutputFile()
{
    m_file.reset();
    std::error_code ignored;
    fs::remove(m_draft, ignored);
}

void OutputFile::keepPrivate()
{
    m_isPrivate = true;
    os::makePrivate(m_file.get());
}

void OutputFile::write(std::string_view bytes)
{
    require<Error>(bytes.empty() || std::fwrite(bytes.data(), 1, bytes.size(), m_file.get()) == bytes.size());
}

void OutputFile::flush()
{
    require<Error>(os::writeThrough(m_file.get()));
}

std::string OutputFile::setOlderAside()
{
    flush();
    for (int copy = 1; isPlainFile(m_target); ++copy) {
        const fs::path aside =
            fs::path(m_target).replace_extension(fmt::format("{}{}", copy, m_target.extension().string()));
        if (!fs::exists(aside)) {
            require<Error>(wasRenamed(m_target, aside) || errno == ENOENT);
            return aside.string();
        }
    }
    return {};
}

void OutputFile::commit()
{
    flush();
    require<Error>(!m_isNameless || os::giveName(m_file.get(), m_draft));
    m_file.reset(); // Windows renames no open file.

    std::error_code ignored;
    if (const fs::file_status older = fs::status(m_target, ignored); fs::exists(older) && !m_isPrivate)
        fs::permissions(m_draft, older.permissions(), ignored);
    require<Error>(wasRenamed(m_draft, m_target));
}

void writeFile(const std::string& path, std::string_view bytes)
{
    OutputFile file(path);
    file.write(bytes);
    file.commit();
}

std::ifstream openToRead(const std::string& path)
{
    std::ifstream file(fs::path(path), std::ios::binary);
    file.peek(); // A folder opens, and fails only now.
    if (file.fail())
        throw InputError("cannot-open", fmt::format("Cannot open {} ({})", path, std::strerror(errno)),
                         "check the path");
    return file;
}

std::string readFile(const std::string& path, std::int64_t maxBytes)
{
    std::ifstream file = openToRead(path);
    const auto known = static_cast<std::int64_t>(isPlainFile(path) ? fs::file_size(path) : 0);
    std::string bytes;
    for (std::array<char, 65'536> piece{}; std::max<std::int64_t>(known, std::ssize(bytes)) <= maxBytes;) {
        if (file.read(piece.data(), piece.size()).gcount() == 0)
            return bytes;
        bytes.append(piece.data(), file.gcount());
    }
    throw InputError("file-too-large",
                     fmt::format("{} is larger than the limit of {} MiB for such a file", path, maxBytes >> 20),
                     "check the path");
}

bool isPlainFile(const fs::path& path)
{
    std::error_code ignored;
    return path != standardStream && fs::is_regular_file(path, ignored);
}

bool areSameFile(const std::string& first, const std::string& second)
{
    std::error_code eitherIsAbsent;
    return !first.empty() && !second.empty() &&
           (fs::equivalent(first, second, eitherIsAbsent) || destinationOf(first) == destinationOf(second));
}

void refuseToOverwrite(const std::string& input, const std::string& output)
{
    if (isPlainFile(input) && areSameFile(input, output))
        throw InputError("would-overwrite", "Writing " + output + " would overwrite the input", "choose another name");
}

} // namespace icd
