#include "core/tensors/device.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/platform/process.h"

#include <ATen/Context.h>
#include <ATen/Parallel.h>

namespace icd {
namespace {

std::string loadCuda()
{
    // The driver is tried first, because loading Torch's CUDA library takes seconds.
    if (!hasNvidiaDriver())
        return "no NVIDIA driver is installed";
    if (const std::string problem = loadTorchCudaLibraries(); !problem.empty())
        return "LibTorch's CUDA libraries did not load (" + problem +
               "), and the manual's page on models says how to get them";
    if (!at::hasCUDA())
        return "the NVIDIA driver offers no GPU, or is too old for this LibTorch";
    return {};
}

} // namespace

std::string deviceName(Device device)
{
    return device == Device::Cuda ? "cuda" : "cpu";
}

const std::string& whyNoCuda()
{
    static const std::string reason = loadCuda();
    return reason;
}

Device chooseDevice(const std::string& wish)
{
    if (wish == "cpu")
        return Device::Cpu;
    if (wish != "auto" && wish != "cuda")
        throw InputError("unknown-device", concat("There is no device called \"", wish, "\""), "use auto, cpu or cuda");
    if (whyNoCuda().empty())
        return Device::Cuda;
    if (wish == "cuda")
        throw InputError("no-cuda", concat("CUDA cannot be used because ", whyNoCuda()),
                         {"use {}", {{Setting::Device, "cpu"}}});
    return Device::Cpu;
}

void prepareComputeThread(int threads)
{
    // Sharp attention is full of denormal numbers, which are slow. Torch's pool inherits this from its first caller.
    at::Context::setFlushDenormal(true);
    at::init_num_threads();
    if (threads > 0)
        at::set_num_threads(threads);
}

int computeThreads()
{
    return at::get_num_threads();
}

} // namespace icd
