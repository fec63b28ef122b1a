#pragma once

#include <cstdint>
#include <string>

namespace icd {

/// Torch's numbers for a device, for code that does not include Torch.
struct Device {
    std::int8_t type = 0;
    std::int8_t index = -1;
    bool isOptional = false; ///< It was "auto" that chose it, so work that it would slow down may stay on the CPU.

    static constexpr Device cpu() { return {}; }
    static constexpr Device cuda(int card) { return {1, static_cast<std::int8_t>(card)}; }
    bool isCpu() const { return type == 0; }
    bool operator==(const Device& other) const { return type == other.type && index == other.index; }
};

/// "cpu", "cuda" for the first card, "cuda:1" and so on.
inline std::string deviceName(Device device)
{
    if (device.isCpu())
        return "cpu";
    return device.index > 0 ? "cuda:" + std::to_string(device.index) : "cuda";
}

} // namespace icd
