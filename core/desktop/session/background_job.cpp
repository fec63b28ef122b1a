#include "core/desktop/session/background_job.h"

namespace icd {

BackgroundJob::~BackgroundJob()
{
    ++m_generation;
    m_threads.clear(); // Waits for them.
}

void BackgroundJob::start(Work work)
{
    std::erase_if(m_threads, [](const std::future<void>& thread) {
        return thread.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
    });
    m_isRunning = true;
    const StopToken stop([this, generation = ++m_generation] { return m_generation != generation; });
    const auto reply = [this, stop](Continuation message) {
        m_toOwner.post([stop, message = std::move(message)] {
            if (!stop.requested())
                message();
        });
    };
    m_threads.push_back(std::async(std::launch::async, [this, work = std::move(work), stop, reply] {
        Continuation outcome;
        try {
            outcome = work(stop, [&](double share) { reply([this, share] { emit progressed(share); }); });
        } catch (const std::exception& error) {
            outcome = [this, failure = noteOf(error)] { emit failed(failure); };
        }
        reply([this, outcome] {
            m_isRunning = false;
            if (outcome)
                outcome();
            emit ended();
        });
    }));
}

void BackgroundJob::cancel()
{
    ++m_generation;
    if (std::exchange(m_isRunning, false))
        emit ended();
}

} // namespace icd
