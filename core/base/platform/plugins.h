#pragma once

#include <string>

// The parts of the program that are loaded only when they are needed. They are in lib/icd-explorer, which is found from
// wherever the running program or libicd is.

namespace icd {

/// The address of a function of that module, which stays loaded. Null if it is absent or does not load.
void* pluginFunction(const std::string& module, const char* function);

/// Replaces this process with that program. Throws Error if it cannot.
[[noreturn]] void becomePlugin(const std::string& program, char** arguments);

} // namespace icd
