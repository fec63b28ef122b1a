#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

// NVIDIA's driver and LibTorch's CUDA libraries. They are loaded at run time, so a build needs neither.

namespace icd {

struct NvidiaCard {
    std::string name;
    int capability = 0; ///< 75 for 7.5.
    std::uint64_t memoryBytes = 0;
};

struct NvidiaDriver {
    int cudaVersion = 0; ///< The latest that it runs: 13020 for 13.2.
    std::string failure; ///< Its own words, if it does not start.
    std::vector<NvidiaCard> cards;
};

/// Unlike `readNvidiaDriver`, this does not start it, so the process may still fork.
bool hasNvidiaDriver();
std::optional<NvidiaDriver> readNvidiaDriver();

/// Returns why they did not load, if they did not.
std::string loadTorchCudaLibraries();

} // namespace icd
