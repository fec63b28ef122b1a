#include "core/nn/tensors/turns.h"

#include "core/nn/fused/bridge.h"

#include <mutex>

namespace icd {

void inTurns(const std::vector<StoppableJob>& jobs, const StopToken& stop)
{
    std::atomic<std::size_t> next = 0;
    std::atomic<int> working = 0;
    std::atomic<bool> isOver = false;
    std::exception_ptr failure;
    std::once_flag firstFailure;
    const StopToken shared([&, owner = std::this_thread::get_id()] {
        if (std::this_thread::get_id() == owner && stop.requested())
            isOver = true;
        return isOver.load();
    });
    fused::inParallel(std::min(computeThreads(), static_cast<int>(jobs.size())), [&](int /*thread*/) {
        ++working;
        try {
            for (std::size_t job = next++; job < jobs.size(); job = next++) {
                shared.check();
                jobs[job](shared);
            }
        } catch (...) {
            std::call_once(firstFailure, [&] { failure = std::current_exception(); });
            isOver = true;
        }
        --working;
        while (working > 0 && !shared.requested()) // The caller's thread must go on asking.
            std::this_thread::sleep_for(std::chrono::milliseconds(1));
    });
    if (failure)
        std::rethrow_exception(failure);
}

} // namespace icd
