#pragma once

#include "core/base/stop_token.h"
#include "core/nn/tensors/device.h"

#include <atomic>
#include <future>

namespace icd {

/// Work on a run's values, done on a thread of its own so that the caller stays free to step and draw. Destroying it
/// stops it, and waits for that.
template <typename Value>
class Errand {
public:
    explicit Errand(std::function<Value(const StopToken&)> work)
        : m_result(std::async(std::launch::async, [this, work = std::move(work), threads = computeThreads()] {
              prepareComputeThread(threads);
              return work(StopToken([this] { return m_isCancelled.load(); }));
          }))
    {
    }
    Errand(const Errand&) = delete;
    Errand& operator=(const Errand&) = delete;
    ~Errand() { cancel(); }

    void cancel() { m_isCancelled = true; }

    bool isDone(std::chrono::milliseconds patience = {}) const
    {
        return m_result.wait_for(patience) == std::future_status::ready;
    }

    /// Waits for it. It throws what the work threw.
    Value take(const StopToken& stop)
    {
        while (!isDone(std::chrono::milliseconds(5)))
            stop.check();
        return m_result.get();
    }
    bool isTaken() const { return !m_result.valid(); }

private:
    std::atomic<bool> m_isCancelled = false;
    std::future<Value> m_result;
};

} // namespace icd
