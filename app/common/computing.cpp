#include "app/common/computing.h"

#include "app/common/terminal.h"
#include "core/nn/tensors/allocation.h"
#include "core/nn/tensors/gpus.h"

namespace icd::cli {

Recipe recipeOf(const Arguments& arguments)
{
    return Recipe::named(arguments.text("recipe", Recipe::best().name()));
}

Device startComputing(const Arguments& arguments)
{
    tuneAllocation();
    prepareComputeThread(threadsOf(arguments));
    const std::string wish = arguments.text("device", "auto");
    if (wish == "cpu") // A command never changes its mind, so it need not load CUDA in case it does.
        return Device::cpu();
    const Device device = chooseDevice(wish);
    printNotes(deviceNotes(wish));
    return device;
}

std::string deviceText(Device device, const Arguments& arguments)
{
    const std::optional<Note> reason = device.isCpu() ? whyNotGpu(arguments.text("device", "auto")) : std::nullopt;
    return deviceName(device) + (reason && reason->code == noDriverCode ? " (there is no NVIDIA driver)"
                                 : reason                               ? " (no GPU can be used)"
                                                                        : "");
}

} // namespace icd::cli
