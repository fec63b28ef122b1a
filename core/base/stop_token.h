#pragma once

#include <exception>
#include <functional>

namespace icd {

class Cancelled : public std::exception {
public:
    const char* what() const noexcept override { return "Stopped."; }
};

/// Lets a caller stop long work, which calls `check` wherever it can be abandoned with nothing half done. It is asked
/// several times a second, and only on the thread that it was given to.
class StopToken {
public:
    StopToken() = default;
    explicit StopToken(std::function<bool()> requested) : m_requested(std::move(requested)) {}

    bool requested() const { return m_requested && m_requested(); }
    void check() const
    {
        if (requested())
            throw Cancelled();
    }

private:
    std::function<bool()> m_requested;
};

/// Receives the share of a job that is done, from 0 to 1.
using ReportProgress = std::function<void(double)>;

} // namespace icd
