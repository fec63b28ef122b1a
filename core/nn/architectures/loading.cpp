#include "core/nn/architectures/loading.h"

#include "core/base/text.h"
#include "core/nn/architectures/registry.h"

#include <cstring>
#include <fstream>

namespace icd {

Model loadModel(const std::filesystem::path& path, Device device)
{
    std::ifstream file(path, std::ios::binary);
    if (!file)
        throw InputError("cannot-open",
                         fmt::format("Cannot open the weight file {} ({})", path.string(), std::strerror(errno)),
                         "check the path");
    return loadModel(file, path.string(), device);
}

Model loadModel(std::istream& file, const std::string& name, Device device)
{
    try {
        const Checkpoint checkpoint = readCheckpoint(file);
        checkUsable(checkpoint);
        return Model(makeNetwork(checkpoint.to(floatsOn(device))));
    } catch (const BadContents& contents) {
        throw InputError("bad-weights",
                         fmt::format("Cannot use {} as a model, because {}", name, contents.note().cause),
                         "choose an intact TabPFN v1 or v2 classifier, or a file from icd pretrain");
    } catch (const c10::OutOfMemoryError&) {
        throw Error("no-gpu-memory", "The GPU has no room for the model's weights",
                    {"free its memory, or use {}", {{Setting::Device, "cpu"}}});
    }
}

} // namespace icd
