#pragma once

#include <cstdint>
#include <string>

namespace icd {

enum class Device : std::uint8_t { Cpu, Cuda };

/// "cpu" or "cuda".
std::string deviceName(Device device);

/// Turns "auto", "cpu" or "cuda" into a device that works, or says why CUDA does not.
Device chooseDevice(const std::string& wish);

/// Empty when CUDA can be used.
const std::string& whyNoCuda();

inline constexpr int maxThreads = 256;

/// Sets Torch up for the calling thread, which should be the one that computes. 0 threads means one per core.
void prepareComputeThread(int threads);
int computeThreads();

} // namespace icd
