#pragma once

#include <algorithm>
#include <deque>
#include <future>
#include <thread>

namespace icd {

/// How many jobs to keep under way, so that no core waits for the thread that hands them out.
inline std::size_t jobsAhead()
{
    static const std::size_t jobs = std::clamp(std::thread::hardware_concurrency(), 1U, 8U) + 1;
    return jobs;
}

/// Calls `take(column, work(column))` for each column, in order. If they are long enough to repay it, `work` runs ahead
/// on other threads.
template <typename Work, typename Take>
void forEachColumn(int columns, int rows, const Work& work, const Take& take)
{
    const std::launch policy = rows >= 200'000 ? std::launch::async : std::launch::deferred;
    std::deque<std::future<std::invoke_result_t<Work, int>>> ahead;
    for (int column = 0, started = 0; column < columns; ++column) {
        while (started < columns && ahead.size() < jobsAhead())
            ahead.push_back(std::async(policy, std::cref(work), started++));
        take(column, ahead.front().get());
        ahead.pop_front();
    }
}

} // namespace icd
