#include "core/base/platform/plugins.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include "core/base/platform/system.h"
#include <cstring>
#include <filesystem>

namespace icd {
namespace {

std::filesystem::path pluginPath(const std::string& name)
{
    std::filesystem::path folder = os::ownPath().parent_path();
    if (folder.filename() == "icd-explorer")
        return folder / name;
    if (folder.filename() == "MacOS") // Out of a bundle.
        folder = folder.parent_path().parent_path().parent_path();
    return folder.parent_path() / "lib" / "icd-explorer" / name;
}

} // namespace

void* pluginFunction(const std::string& module, const char* function)
{
    std::string unused;
    void* loaded = os::loadLibrary(pluginPath(module + os::moduleSuffix), false, unused);
    return loaded == nullptr ? nullptr : os::functionIn(loaded, function);
}

void becomePlugin(const std::string& program, char** arguments)
{
    const std::string path = pluginPath(program + os::programSuffix).string();
    os::becomeProgram(path, arguments);
    throw Error("not-installed", fmt::format("Cannot start {} ({})", path, std::strerror(errno)),
                "keep the folders bin and lib together, or install again");
}

} // namespace icd
