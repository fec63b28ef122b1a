#pragma once

#include "core/base/stop_token.h"
#include "core/base/stopwatch.h"
#include "core/nn/tensors/tensors.h"

#include <atomic>
#include <thread>

namespace icd {

/// While this lives, a network's pass on this thread can be stopped in its middle. One pass over a large context takes
/// many seconds, and autograd has no way to hand a token to the backward half.
class Interruption {
public:
    explicit Interruption(StopToken stop);
    Interruption(const Interruption&) = delete;
    Interruption& operator=(const Interruption&) = delete;
    ~Interruption();

    /// This thread's, if it has one. An operator's helper threads borrow their caller's.
    static Interruption*& current();
    /// Throws Cancelled if that one has been stopped.
    static void check();

private:
    StopToken m_stop;
    Interruption* m_outer;
    std::thread::id m_owner = std::this_thread::get_id();
    Stopwatch m_sinceAsked;
    std::atomic<bool> m_stopped = false;
};

/// Returns `result`, and makes it a place to stop: now, and when its gradient arrives.
at::Tensor stoppable(at::Tensor result);

} // namespace icd
