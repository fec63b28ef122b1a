#pragma once

#include <functional>
#include <stdexcept>

namespace icd {

/// A failure, in one sentence that names the cause and the remedy.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// A failure that is caused by what the user gave: a file, a name or an option.
class InputError : public Error {
public:
    using Error::Error;
};

class Cancelled : public std::exception {
public:
    const char* what() const noexcept override { return "Stopped."; }
};

/// Lets a caller stop long work, which calls `check` wherever it can be abandoned with nothing half done.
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
