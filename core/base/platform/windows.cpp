// Windows. Our texts are UTF-8, which packaging/windows.manifest makes the code page of our programs.
#ifdef _WIN32

#include "core/base/platform/process.h"
#include "core/base/platform/system.h"

#include <array>
#include <atomic>
#include <fcntl.h>
#include <io.h>
#include <share.h>
#include <sys/stat.h>
#include <windows.h>

namespace icd::os {
namespace {

int descriptorOf(const std::filesystem::path& path, int flags, int sharing = _SH_DENYNO)
{
    int descriptor = -1;
    _wsopen_s(&descriptor, path.c_str(), flags | _O_BINARY | _O_NOINHERIT, sharing, _S_IREAD | _S_IWRITE);
    return descriptor;
}

File fileOf(int descriptor)
{
    return File(descriptor < 0 ? nullptr : _fdopen(descriptor, "wb"));
}

} // namespace

// A file is as private as its folder, and a user's own folders are.
File createFile(const std::filesystem::path& path, bool /*isPrivate*/)
{
    return fileOf(descriptorOf(path, _O_CREAT | _O_EXCL | _O_RDWR));
}

void makePrivate(std::FILE* /*file*/) {}

File createNamelessFile(const std::filesystem::path& /*folder*/, bool /*isPrivate*/)
{
    return {};
}

std::filesystem::path pathOfNameless(std::FILE* /*file*/)
{
    return {};
}

bool giveName(std::FILE* /*nameless*/, const std::filesystem::path& /*path*/)
{
    return false;
}

bool writeThrough(std::FILE* file)
{
    return std::fflush(file) == 0 && _commit(_fileno(file)) == 0;
}

bool mayReplace(const std::filesystem::path& path)
{
    const File opened = fileOf(descriptorOf(path, _O_RDWR)); // It fails for a file that Excel has open.
    return opened || errno == ENOENT;
}

File lockFile(const std::filesystem::path& path)
{
    return fileOf(descriptorOf(path, _O_CREAT | _O_RDWR | _O_TEMPORARY, _SH_DENYRW));
}

int openDescriptor(const std::filesystem::path& path)
{
    return path.empty() ? _dup(_fileno(stdin)) : descriptorOf(path, _O_RDONLY);
}

std::int64_t positionOf(int descriptor)
{
    return _telli64(descriptor);
}

std::filesystem::path ownPath()
{
    static const wchar_t somethingOfOurs = 0;
    HMODULE module = nullptr;
    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
                       &somethingOfOurs, &module);
    std::wstring name(32'768, L'\0');
    name.resize(GetModuleFileNameW(module, name.data(), static_cast<DWORD>(name.size())));
    return name;
}

void* loadLibrary(const std::filesystem::path& name, bool /*sharesSymbols*/, std::string& failure)
{
    const HMODULE library = LoadLibraryW(std::filesystem::path(name).make_preferred().c_str());
    failure = library == nullptr ? std::system_category().message(static_cast<int>(GetLastError())) : "";
    return library;
}

void* functionIn(void* library, const char* name)
{
    return reinterpret_cast<void*>(GetProcAddress(static_cast<HMODULE>(library), name));
}

/// No process can replace itself here, so this one waits. Its command line is passed on as it came, with its quotes.
void becomeProgram(const std::filesystem::path& program, char** /*arguments*/)
{
    std::wstring line = GetCommandLineW();
    STARTUPINFOW start{};
    start.cb = sizeof start;
    start.dwFlags = STARTF_USESTDHANDLES;
    start.hStdInput = GetStdHandle(STD_INPUT_HANDLE);
    start.hStdOutput = GetStdHandle(STD_OUTPUT_HANDLE);
    start.hStdError = GetStdHandle(STD_ERROR_HANDLE);
    PROCESS_INFORMATION child{};
    if (CreateProcessW(program.c_str(), line.data(), nullptr, nullptr, TRUE, 0, nullptr, nullptr, &start, &child) ==
        0) {
        errno = ENOENT;
        return;
    }
    SetConsoleCtrlHandler(nullptr, TRUE); // Ctrl-C reaches both, and is the child's to handle.
    WaitForSingleObject(child.hProcess, INFINITE);
    DWORD status = 1;
    GetExitCodeProcess(child.hProcess, &status);
    std::exit(static_cast<int>(status));
}

} // namespace icd::os

namespace icd {
namespace {

std::atomic<bool> interrupted = false;

/// The second time, it leaves the system to end the program.
BOOL WINAPI noteInterrupt(DWORD /*event*/)
{
    return interrupted.exchange(true) ? FALSE : TRUE;
}

} // namespace

std::string environmentVariable(const char* name)
{
    const wchar_t* value = _wgetenv(std::filesystem::path(name).c_str());
    return value == nullptr ? "" : std::filesystem::path(value).string();
}

bool askThreadsToWaitPassively()
{
    return environmentVariable("OMP_WAIT_POLICY").empty() && _putenv_s("OMP_WAIT_POLICY", "passive") == 0;
}

// LLVM's OpenMP reads its settings only when it is first used.
void startAgain(char** /*arguments*/) {}

std::filesystem::path userCacheFolder()
{
    return environmentVariable("LOCALAPPDATA");
}

std::filesystem::path userDataFolder()
{
    return environmentVariable("APPDATA");
}

bool errorsGoToATerminal()
{
    DWORD mode = 0;
    const HANDLE console = GetStdHandle(STD_ERROR_HANDLE);
    return GetConsoleMode(console, &mode) != 0 &&
           SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING) != 0;
}

StopToken catchInterrupts()
{
    SetConsoleCtrlHandler(noteInterrupt, TRUE);
    return StopToken([] { return interrupted.load(); });
}

void prepareStreams()
{
    _setmode(_fileno(stdin), _O_BINARY);
    _setmode(_fileno(stdout), _O_BINARY);
    SetConsoleOutputCP(CP_UTF8);
}

void surviveClosedPipes() {}

void keepFreedMemory() {}

void preferHugePages(void* /*start*/, std::size_t /*bytes*/) {}

} // namespace icd

#endif
