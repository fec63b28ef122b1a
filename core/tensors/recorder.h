#pragma once

#include "core/tensors/device.h"

#include <functional>
#include <map>
#include <memory>

namespace icd {

/// Keeps the work that was given to a device, to do it again on the same memory with one launch.
class Recorder {
public:
    virtual ~Recorder() = default;

    /// Does `rehearsal`, so that whatever is set up on first use is there. Then records `work`, which need not be done.
    /// Throws if that cannot be recorded.
    virtual void record(const std::function<void()>& rehearsal, const std::function<void()>& work) = 0;
    virtual void replay() = 0;
};

/// By the type of a device that can record, which at first is CUDA alone. A maker may return null.
using RecorderMakers = std::map<std::int8_t, std::function<std::unique_ptr<Recorder>(Device)>>;
RecorderMakers& recorderMakers();

} // namespace icd
