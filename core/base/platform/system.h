#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>

// What neither the standard library nor Qt has. posix.cpp and windows.cpp each define all of it, and of process.h what
// differs. A failure leaves its reason in errno.
namespace icd::os {

struct FileCloser {
    void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, FileCloser>;

/// Null if it exists already.
File createFile(const std::filesystem::path& path, bool isPrivate);
/// A file that vanishes with the process unless it is given a name. Only Linux has those, and not on every drive.
File createNamelessFile(const std::filesystem::path& folder, bool isPrivate);
/// By which such a file can be opened again.
std::filesystem::path pathOfNameless(std::FILE* file);
bool giveName(std::FILE* nameless, const std::filesystem::path& path);
void makePrivate(std::FILE* file);
bool writeThrough(std::FILE* file);
/// True if it does not exist.
bool mayReplace(const std::filesystem::path& path);
/// Null if another process holds it. It does not wait.
File lockFile(const std::filesystem::path& path);

/// For zlib, which closes it. An empty path is standard input.
int openDescriptor(const std::filesystem::path& path);
std::int64_t positionOf(int descriptor);

/// Of the program or the shared library that this code is in.
std::filesystem::path ownPath();
/// It stays loaded. Null if it does not load, and then `failure` says why.
void* loadLibrary(const std::filesystem::path& name, bool sharesSymbols, std::string& failure);
void* functionIn(void* library, const char* name);
/// Runs it in this one's place. It returns only if that fails.
void becomeProgram(const std::filesystem::path& program, char** arguments);

#ifdef _WIN32
inline constexpr const char* programSuffix = ".exe";
inline constexpr const char* moduleSuffix = ".dll";
inline constexpr const char* nvidiaDriverName = "nvcuda.dll";
inline constexpr const char* torchCudaName = "torch_cuda.dll";
#else
inline constexpr const char* programSuffix = "";
inline constexpr const char* moduleSuffix = ".so";
inline constexpr const char* nvidiaDriverName = "libcuda.so.1";
inline constexpr const char* torchCudaName = "libtorch_cuda.so";
#endif

} // namespace icd::os
