#include "core/base/platform/plugins.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <cstring>
#include <dlfcn.h>
#include <filesystem>
#include <link.h>
#include <unistd.h>

namespace icd {
namespace {

std::filesystem::path pluginPath(const std::string& name)
{
    static const char somethingOfOurs = 0;
    Dl_info unused;
    void* found = nullptr;
    dladdr1(&somethingOfOurs, &unused, &found, RTLD_DL_LINKMAP);
    const std::string library = found == nullptr ? "" : static_cast<link_map*>(found)->l_name; // None for a program.
    std::error_code ignored;
    const std::filesystem::path folder =
        std::filesystem::canonical(library.empty() ? "/proc/self/exe" : library, ignored).parent_path();
    return folder.filename() == "icd-explorer" ? folder / name : folder.parent_path() / "lib/icd-explorer" / name;
}

} // namespace

void* pluginFunction(const std::string& module, const char* function)
{
    void* loaded = dlopen(pluginPath(module).c_str(), RTLD_NOW | RTLD_LOCAL);
    return loaded == nullptr ? nullptr : dlsym(loaded, function);
}

void becomePlugin(const std::string& program, char** arguments)
{
    const std::string path = pluginPath(program);
    execv(path.c_str(), arguments);
    throw Error("not-installed", fmt::format("Cannot start {} ({})", path, std::strerror(errno)),
                "keep the folders bin and lib together, or install again");
}

} // namespace icd
