// Linux and macOS.
#ifndef _WIN32

#include "core/base/platform/process.h"
#include "core/base/platform/system.h"

#include <array>
#include <atomic>
#include <csignal>
#include <dlfcn.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#ifdef __GLIBC__
#include <link.h>
#include <malloc.h>
#endif

namespace icd::os {
namespace {

File fileOf(const std::filesystem::path& path, int flags, bool isPrivate)
{
    const int descriptor = open(path.c_str(), flags | O_RDWR | O_CLOEXEC, isPrivate ? 0600 : 0666);
    return File(descriptor < 0 ? nullptr : fdopen(descriptor, "wb"));
}

} // namespace

File createFile(const std::filesystem::path& path, bool isPrivate)
{
    return fileOf(path, O_CREAT | O_EXCL, isPrivate);
}

File createNamelessFile([[maybe_unused]] const std::filesystem::path& folder, [[maybe_unused]] bool isPrivate)
{
#ifdef O_TMPFILE
    if (access("/proc/self/fd", X_OK) == 0)
        return fileOf(folder, O_TMPFILE, isPrivate);
#endif
    return {};
}

std::filesystem::path pathOfNameless(std::FILE* file)
{
    return "/proc/self/fd/" + std::to_string(fileno(file));
}

bool giveName(std::FILE* nameless, const std::filesystem::path& path)
{
    return linkat(AT_FDCWD, pathOfNameless(nameless).c_str(), AT_FDCWD, path.c_str(), AT_SYMLINK_FOLLOW) == 0;
}

void makePrivate(std::FILE* file)
{
    fchmod(fileno(file), S_IRUSR | S_IWUSR); // Some drives have no permissions to set.
}

bool writeThrough(std::FILE* file)
{
    return std::fflush(file) == 0 && (fsync(fileno(file)) == 0 || errno == EINVAL);
}

bool mayReplace(const std::filesystem::path& path)
{
    return access(path.c_str(), W_OK) == 0 || errno == ENOENT;
}

File lockFile(const std::filesystem::path& path)
{
    File file = fileOf(path, O_CREAT, true);
    return file && flock(fileno(file.get()), LOCK_EX | LOCK_NB) == 0 ? std::move(file) : File();
}

int openDescriptor(const std::filesystem::path& path)
{
    return path.empty() ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC);
}

std::int64_t positionOf(int descriptor)
{
    return lseek(descriptor, 0, SEEK_CUR);
}

std::filesystem::path ownPath()
{
    static const char somethingOfOurs = 0;
    Dl_info found{};
    std::error_code ignored;
#ifdef __GLIBC__ // Of a program, it would report only what was typed to start it.
    void* map = nullptr;
    dladdr1(&somethingOfOurs, &found, &map, RTLD_DL_LINKMAP);
    if (map == nullptr || *static_cast<link_map*>(map)->l_name == '\0')
        found.dli_fname = "/proc/self/exe";
#else
    dladdr(&somethingOfOurs, &found);
#endif
    return std::filesystem::canonical(found.dli_fname, ignored);
}

void* loadLibrary(const std::filesystem::path& name, bool sharesSymbols, std::string& failure)
{
    void* library = dlopen(name.c_str(), sharesSymbols ? RTLD_LAZY | RTLD_GLOBAL : RTLD_NOW | RTLD_LOCAL);
    failure = library == nullptr ? dlerror() : "";
    return library;
}

void* functionIn(void* library, const char* name)
{
    return dlsym(library, name);
}

void becomeProgram(const std::filesystem::path& program, char** arguments)
{
    execv(program.c_str(), arguments);
}

} // namespace icd::os

namespace icd {
namespace {

constexpr unsigned graceSeconds = 10;
#ifdef __APPLE__
constexpr std::array usualFolders{"Library/Caches", "Library/Application Support"};
#else
constexpr std::array usualFolders{".cache", ".local/share"};
#endif

std::atomic<bool> interrupted = false;

void noteInterrupt(int number)
{
    interrupted = true;
    if (number == SIGTERM) // Whatever does not notice is ended by SIGALRM. No file is ever left half written.
        alarm(graceSeconds);
    if (number != SIGHUP) // A closing terminal and its shell each send one.
        std::signal(number, SIG_DFL);
}

std::filesystem::path xdgFolder(const char* variable, const char* inHome)
{
    const std::filesystem::path chosen = environmentVariable(variable);
    return chosen.is_absolute() ? chosen : std::filesystem::path(environmentVariable("HOME") + "/" + inHome);
}

} // namespace

std::string environmentVariable(const char* name)
{
    const char* value = std::getenv(name);
    return value == nullptr ? "" : value;
}

bool askThreadsToWaitPassively()
{
    if (std::getenv("OMP_WAIT_POLICY") != nullptr)
        return false;
    setenv("GOMP_SPINCOUNT", "3000", 0);
    return setenv("OMP_WAIT_POLICY", "passive", 0) == 0;
}

void startAgain(char** arguments)
{
    os::becomeProgram(os::ownPath(), arguments);
}

std::filesystem::path userCacheFolder()
{
    return xdgFolder("XDG_CACHE_HOME", usualFolders[0]);
}

std::filesystem::path userDataFolder()
{
    return xdgFolder("XDG_DATA_HOME", usualFolders[1]);
}

bool errorsGoToATerminal()
{
    return isatty(STDERR_FILENO) != 0;
}

StopToken catchInterrupts()
{
    std::signal(SIGINT, noteInterrupt);
    std::signal(SIGTERM, noteInterrupt);
    if (std::signal(SIGHUP, SIG_IGN) != SIG_IGN) // Under nohup, the run is meant to go on.
        std::signal(SIGHUP, noteInterrupt);
    return StopToken([] { return interrupted.load(); });
}

void prepareStreams()
{
    std::signal(SIGXFSZ, SIG_IGN);
}

void surviveClosedPipes()
{
    std::signal(SIGPIPE, SIG_IGN);
}

void keepFreedMemory()
{
#ifdef __GLIBC__
    constexpr int megabyte = 1 << 20;
    mallopt(M_MMAP_THRESHOLD, 32 * megabyte);
    mallopt(M_TRIM_THRESHOLD, 512 * megabyte);
    mallopt(M_TOP_PAD, 64 * megabyte);
    mallopt(M_MXFAST, 0); // glibc's fast bins would be merged again whenever a large block is freed.
#endif
}

void preferHugePages([[maybe_unused]] void* start, [[maybe_unused]] std::size_t bytes)
{
#ifdef MADV_HUGEPAGE
    constexpr std::size_t hugePage = 2 << 20;
    if (std::align(hugePage, hugePage, start, bytes) != nullptr)
        madvise(start, bytes / hugePage * hugePage, MADV_HUGEPAGE);
#endif
}

} // namespace icd

#endif
