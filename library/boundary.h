#pragma once

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/nn/tensors/device.h"
#include "library/conversions.h"

#include <future>

// What every public function does on its way into the engine.

namespace icd {

/// Runs `compute(device)` on a thread of its own, because computing changes how a thread treats denormal numbers.
template <typename Compute>
auto computeApart(int threads, const std::string& device, const Compute& compute)
{
    if (threads < 0 || threads > maxThreads)
        throw InputError("bad-threads",
                         fmt::format("The threads must be from 0, which is one for each core, to {}", maxThreads));
    return std::async(std::launch::async,
                      [&] {
                          prepareComputeThread(threads);
                          return compute(chooseDevice(device));
                      })
        .get();
}

/// Turns whatever `work` throws into a Failure.
template <typename Work>
auto asPublic(const Work& work)
{
    try {
        return work();
    } catch (const Error& error) {
        throw v2::Failure(publicNote(error.note()), dynamic_cast<const InputError*>(&error) != nullptr);
    } catch (const v2::Failure&) {
        throw;
    } catch (const std::exception& error) {
        throw v2::Failure(publicNote(noteOf(error)), false);
    }
}

} // namespace icd
