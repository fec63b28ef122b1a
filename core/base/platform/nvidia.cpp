#include "core/base/platform/nvidia.h"

#include "core/base/platform/system.h"
#include <array>

namespace icd {
namespace {

// The driver's own numbers.
constexpr int noDeviceStatus = 100;
constexpr int majorCapability = 75;
constexpr int minorCapability = 76;

void* driverLibrary()
{
    std::string unused;
    static void* const library = os::loadLibrary(os::nvidiaDriverName, false, unused);
    return library;
}

/// Returns its status, which is 0 for success.
template <typename... Arguments>
int callDriver(const char* name, Arguments... arguments)
{
    const auto function = reinterpret_cast<int (*)(Arguments...)>(os::functionIn(driverLibrary(), name));
    return function == nullptr ? -1 : function(arguments...);
}

NvidiaCard readCard(int index)
{
    int handle = 0;
    int major = 0;
    int minor = 0;
    std::size_t bytes = 0;
    std::array<char, 256> name{};
    callDriver("cuDeviceGet", &handle, index);
    callDriver("cuDeviceGetName", name.data(), static_cast<int>(name.size()) - 1, handle);
    callDriver("cuDeviceGetAttribute", &major, majorCapability, handle);
    callDriver("cuDeviceGetAttribute", &minor, minorCapability, handle);
    callDriver("cuDeviceTotalMem_v2", &bytes, handle);
    return {name.data(), 10 * major + minor, bytes};
}

} // namespace

bool hasNvidiaDriver()
{
    return driverLibrary() != nullptr;
}

std::optional<NvidiaDriver> readNvidiaDriver()
{
    if (!hasNvidiaDriver())
        return {};
    NvidiaDriver driver;
    callDriver("cuDriverGetVersion", &driver.cudaVersion);
    if (const int status = callDriver("cuInit", 0U); status != 0) {
        const char* words = nullptr;
        callDriver("cuGetErrorString", status, &words);
        if (status != noDeviceStatus)
            driver.failure = words == nullptr ? "error " + std::to_string(status) : words;
        return driver;
    }
    int count = 0;
    callDriver("cuDeviceGetCount", &count);
    for (int index = 0; index < count; ++index)
        driver.cards.push_back(readCard(index));
    return driver;
}

std::string loadTorchCudaLibraries()
{
    std::string failure;
    os::loadLibrary(os::torchCudaName, true, failure);
    return failure;
}

} // namespace icd
