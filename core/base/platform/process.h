#pragma once

#include "core/base/stop_token.h"

#include <filesystem>
#include <string>

// What the process asks of its system, beyond its files.

namespace icd {

/// Empty if it is not set.
std::string environmentVariable(const char* name);

/// Unless the user has chosen otherwise, has OpenMP's idle threads sleep after a brief spin, in programs that start
/// from now on. Spinning on, they would crawl on a busy computer. Returns whether anything changed.
bool askThreadsToWaitPassively();
/// Replaces this process with the same program. It returns only if that fails.
void startAgain(char** arguments);
std::filesystem::path userCacheFolder();
std::filesystem::path userDataFolder();

bool errorsGoToATerminal();

/// After this, Ctrl-C, SIGTERM and a hang-up only trip the token. A second of the first two ends the program.
StopToken catchInterrupts();
/// The standard streams then pass bytes as they are, and a limit on file size fails a write, as a full disk does,
/// instead of ending the program.
void prepareStreams();
/// So does a pipe whose reader has gone.
void surviveClosedPipes();

/// Keeps freed pages for the next step, instead of handing them back to the kernel.
void keepFreedMemory();
/// For memory that is about to be filled: one page fault then does for 512. The kernel may decline.
void preferHugePages(void* start, std::size_t bytes);

} // namespace icd
