#pragma once

#include "core/base/error.h"
#include "core/nn/tensors/device.h"

namespace icd {

struct PretrainSettings {
    std::string architecture = "mini";
    double minutes = 45;
    std::uint64_t seed = 0;
    Device device = Device::cpu();
    std::string from = {}; ///< The bytes of a weight file to go on from, instead of from nothing.
};

struct PretrainProgress {
    double share = 0; ///< Of the time allowed.
    int steps = 0;
    double loss = 0; ///< A running mean. It need not fall, because the tables get harder.
};

struct PretrainCallbacks {
    std::function<void(const PretrainProgress&)> report;
    /// Gets a whole weight file at the start, once a minute, and at the end or on a stop.
    std::function<void(const std::string& bytes)> save;
    StopToken stop;
};

/// Trains a built-in model on synthetic tables only.
void pretrain(const PretrainSettings& settings, const PretrainCallbacks& callbacks);

} // namespace icd
