#pragma once

#include <functional>
#include <stdexcept>
#include <string>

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

/// One line for the user about any exception. Torch's own come with a stack trace after their first line.
inline std::string sentenceFor(const std::exception& error)
{
    std::string text = error.what();
    if (dynamic_cast<const Error*>(&error) != nullptr || dynamic_cast<const Cancelled*>(&error) != nullptr)
        return text;
    if (dynamic_cast<const std::bad_alloc*>(&error) != nullptr ||
        text.find("can't allocate memory") != std::string::npos)
        return "There is not enough memory; close other programs, or use fewer rows or points.";
    return "Something unexpected failed: " + text.substr(0, text.find('\n'));
}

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
