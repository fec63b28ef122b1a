#pragma once

#include "core/nn/model/network.h"

namespace icd {

/// How much memory a pass may give to activations. It changes speed and rounding, never the mathematics.
struct MemoryBudget {
    std::int64_t chunkBytes = 0;   ///< For one chunk of queries. On a CPU it also bounds the wait for a stop.
    std::int64_t contextBytes = 0; ///< For the context's stages. Those that do not fit are computed twice.

    static MemoryBudget forDevice(at::Device device)
    {
        constexpr std::int64_t megabyte = 1 << 20;
        return device.is_cpu() ? MemoryBudget{128 * megabyte, 2560 * megabyte}
                               : MemoryBudget{4096 * megabyte, 16384 * megabyte};
    }

    static std::int64_t bytesPerRowAndStage(const Network& network, const ContextLayout& layout)
    {
        return network.activationsPerRow(layout) * std::int64_t{sizeof(float)};
    }

    /// Smaller chunks than 32 rows would save little and cost much.
    std::int64_t rowsPerChunk(std::int64_t bytesPerRow) const
    {
        return std::max<std::int64_t>(32, chunkBytes / bytesPerRow);
    }

    /// Runs `pass`. While the GPU runs out of memory, shrinks this budget and runs it again.
    template <typename Pass>
    auto fit(const Pass& pass)
    {
        for (;; chunkBytes /= 4, contextBytes /= 4) {
            try {
                return pass();
            } catch (const c10::OutOfMemoryError&) {
                if (chunkBytes < 4 << 20)
                    throw Error("no-gpu-memory", "The GPU ran out of memory even with the smallest chunks",
                                {"use fewer points, or {}", {{Setting::Device, "cpu"}}});
            }
        }
    }
};

} // namespace icd
