#include "core/base/platform/files.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <cstring>
#include <fcntl.h>
#include <random>
#include <sys/stat.h>
#include <unistd.h>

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
    require<InputError>(access(m_target.c_str(), W_OK) == 0 || errno == ENOENT);

    m_draft = m_target.parent_path() / fmt::format(".icd-draft-{}", std::random_device()());
    constexpr mode_t everyone = 0666;
    int descriptor = open(m_target.parent_path().c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, everyone);
    m_isNameless = descriptor >= 0 && fs::exists("/proc/self/fd", ignored);
    if (!m_isNameless) { // Network drives have no nameless files.
        close(descriptor);
        descriptor = open(m_draft.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, everyone);
    }
    require<InputError>(descriptor >= 0);
    m_file.reset(fdopen(descriptor, "wb"));
}

OutputFile::~OutputFile()
{
    unlink(m_draft.c_str());
}

void OutputFile::keepPrivate()
{
    m_isPrivate = true;
    fchmod(fileno(m_file.get()), S_IRUSR | S_IWUSR); // Some drives have no permissions to set.
}

void OutputFile::write(std::string_view bytes)
{
    require<Error>(bytes.empty() || std::fwrite(bytes.data(), 1, bytes.size(), m_file.get()) == bytes.size());
}

void OutputFile::flush()
{
    require<Error>(std::fflush(m_file.get()) == 0 && (fdatasync(fileno(m_file.get())) == 0 || errno == EINVAL));
}

std::string OutputFile::setOlderAside()
{
    flush();
    for (int copy = 1; isPlainFile(m_target); ++copy) {
        const fs::path aside =
            fs::path(m_target).replace_extension(fmt::format("{}{}", copy, m_target.extension().string()));
        if (!fs::exists(aside)) {
            require<Error>(std::rename(m_target.c_str(), aside.c_str()) == 0 || errno == ENOENT);
            return aside;
        }
    }
    return {};
}

void OutputFile::commit()
{
    flush();
    const std::string nameless = fmt::format("/proc/self/fd/{}", fileno(m_file.get()));
    require<Error>(!m_isNameless ||
                   linkat(AT_FDCWD, nameless.c_str(), AT_FDCWD, m_draft.c_str(), AT_SYMLINK_FOLLOW) == 0);
    std::error_code ignored;
    if (const fs::file_status older = fs::status(m_target, ignored); fs::exists(older) && !m_isPrivate)
        fs::permissions(m_draft, older.permissions(), ignored);
    require<Error>(std::rename(m_draft.c_str(), m_target.c_str()) == 0);
}

void writeFile(const std::string& path, std::string_view bytes)
{
    OutputFile file(path);
    file.write(bytes);
    file.commit();
}

std::ifstream openToRead(const std::string& path)
{
    std::ifstream file(path, std::ios::binary);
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
    for (std::array<char, 65'536> piece{}; std::max(known, std::ssize(bytes)) <= maxBytes;) {
        if (file.read(piece.data(), piece.size()).gcount() == 0)
            return bytes;
        bytes.append(piece.data(), file.gcount());
    }
    throw InputError("file-too-large",
                     fmt::format("{} is larger than the limit of {} MiB for such a file", path, maxBytes >> 20),
                     "check the path");
}

int copyOfStandardInput()
{
    return dup(STDIN_FILENO);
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
