#include "core/tensors/device.h"

#include "core/base/error.h"
#include "core/tensors/allocation.h"

#include <ATen/Context.h>
#include <ATen/Parallel.h>
#include <dlfcn.h>

namespace icd {
namespace {

std::string loadCuda()
{
    // The driver is tried first, because loading Torch's CUDA library takes seconds.
    if (dlopen("libcuda.so.1", RTLD_LAZY) == nullptr)
        return "no NVIDIA driver is installed";
    if (dlopen("libtorch_cuda.so", RTLD_LAZY | RTLD_GLOBAL) == nullptr)
        return std::string("LibTorch's CUDA libraries did not load (") + dlerror() +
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
        throw InputError("There is no device called \"" + wish + "\"; use auto, cpu or cuda.");
    if (whyNoCuda().empty())
        return Device::Cuda;
    if (wish == "cuda")
        throw InputError("CUDA cannot be used because " + whyNoCuda() + "; use --device cpu.");
    return Device::Cpu;
}

void prepareComputeThread(int threads)
{
    tuneAllocation();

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
