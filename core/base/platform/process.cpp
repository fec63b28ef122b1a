#include "core/base/platform/process.h"

#include <atomic>
#include <csignal>
#include <filesystem>
#include <malloc.h>
#include <memory>
#include <sys/mman.h>
#include <unistd.h>

namespace icd {
namespace {

constexpr unsigned graceSeconds = 10;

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

bool askThreadsToWaitPassively()
{
    if (std::getenv("OMP_WAIT_POLICY") != nullptr)
        return false;
    setenv("GOMP_SPINCOUNT", "3000", 0);
    return setenv("OMP_WAIT_POLICY", "passive", 0) == 0;
}

void startAgain(char** arguments)
{
    std::error_code ignored;
    execv(std::filesystem::canonical("/proc/self/exe", ignored).c_str(), arguments);
}

std::string environmentVariable(const char* name)
{
    const char* value = std::getenv(name);
    return value == nullptr ? "" : value;
}

std::filesystem::path userCacheFolder()
{
    return xdgFolder("XDG_CACHE_HOME", ".cache");
}

std::filesystem::path userDataFolder()
{
    return xdgFolder("XDG_DATA_HOME", ".local/share");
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

void surviveFileSizeLimit()
{
    std::signal(SIGXFSZ, SIG_IGN);
}

void surviveClosedPipes()
{
    std::signal(SIGPIPE, SIG_IGN);
}

void keepFreedMemory()
{
    constexpr int megabyte = 1 << 20;
    mallopt(M_MMAP_THRESHOLD, 32 * megabyte);
    mallopt(M_TRIM_THRESHOLD, 512 * megabyte);
    mallopt(M_TOP_PAD, 64 * megabyte);
    mallopt(M_MXFAST, 0); // glibc's fast bins would be merged again whenever a large block is freed.
}

void preferHugePages(void* start, std::size_t bytes)
{
    constexpr std::size_t hugePage = 2 << 20;
    if (std::align(hugePage, hugePage, start, bytes) != nullptr)
        madvise(start, bytes / hugePage * hugePage, MADV_HUGEPAGE);
}

} // namespace icd
