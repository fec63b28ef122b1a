#pragma once

#include "core/nn/tensors/device.h"

// A device that behaves as a GPU does, but computes on the CPU. It refuses an operator whose tensors are on two
// devices, and counts what would cost a GPU dearly.

namespace icd::test {

/// Registers it, the first time.
Device mockGpu();

struct Traffic {
    int operators = 0; ///< That a GPU would have to launch, so no views.
    int uploads = 0;
    int waits = 0; ///< For the device: downloads, blocking uploads, and results whose size or check needs the numbers.
};

/// Since the last call.
Traffic takeTraffic();

struct MockTemper {

    std::int64_t largestBytes = std::int64_t{1} << 40; ///< It has no memory for a larger tensor.
};

void setTemper(const MockTemper& temper);

/// Whether adding one of its tensors to one of the CPU's throws.
bool refusesTwoDevices();
/// How many threads have used it since the last call.
int takeThreadCount();

} // namespace icd::test
