#pragma once

#include "core/base/platform/nvidia.h"
#include "core/nn/tensors/device.h"

// Which GPUs there are, and why one cannot be used. Every note here has a remedy.

namespace icd {

inline constexpr const char* noDriverCode = "no-gpu-driver";
inline constexpr const char* noCardCode = "no-gpu";

/// Loads LibTorch's CUDA libraries if there is a driver, which takes a second or so. Torch looks for them only once,
/// in its first backward pass at the latest, so this must come before that if the process may want a GPU later.
void keepGpuOpen();

const std::vector<NvidiaCard>& nvidiaCards();
std::optional<Note> whyNoCards();
/// Empty if a small computation on that card gives the CPU's answer. One that has failed is tried again.
std::optional<Note> troubleWithCard(int index);

/// What became of the attempt to use one card.
struct CardTrial {
    NvidiaCard card;
    int driverCuda = 0;
    std::string libraryFailure = {};
    int torchCuda = 0;        ///< The version that LibTorch was built with.
    std::string failure = {}; ///< Torch's words, if the computation failed.
};

std::optional<Note> diagnose(const CardTrial& trial);

/// A line of the list that users see.
struct DeviceEntry {
    std::optional<Device> device; ///< Empty for the line that says why there are no cards.
    std::string title;
    std::optional<Note> trouble = {};
};

/// The CPU, and then every card, each of which is tried.
std::vector<DeviceEntry> listDevices();

} // namespace icd
