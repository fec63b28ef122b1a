#pragma once

#include <chrono>

namespace icd {

class Stopwatch {
public:
    using Clock = std::chrono::steady_clock;

    /// A test of a time limit replaces this, so that the machine's speed has no say.
    static inline Clock::time_point (*now)() = Clock::now;

    double seconds() const { return std::chrono::duration<double>(now() - m_start).count(); }
    void restart() { m_start = now(); }

private:
    Clock::time_point m_start = now();
};

} // namespace icd
