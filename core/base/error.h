#pragma once

#include "core/base/note.h"
#include "core/base/stop_token.h"

#include <stdexcept>
#include <system_error>

namespace icd {

/// A failure. `what` is its note in the command line's words.
class Error : public std::runtime_error {
public:
    explicit Error(Note note) : std::runtime_error(sentence(note)), m_note(std::move(note)) {}
    Error(std::string code, std::string cause, Remedy remedy = {}, std::string column = {}, std::int64_t line = 0)
        : Error(Note{std::move(code), std::move(cause), std::move(remedy), std::move(column), line})
    {
    }

    const Note& note() const { return m_note; }

    /// What was guessed while reading, before it came to this.
    const Notes& causes() const { return m_causes; }
    void addCauses(const Notes& notes) { appendNew(m_causes, notes); }

private:
    Note m_note;
    Notes m_causes;
};

/// A failure that is caused by what the user gave: a file, a name or an option.
class InputError : public Error {
public:
    using Error::Error;
};

/// What is wrong inside a file, as a clause such as "it is cut short". Whoever knows the file's name makes a sentence.
class BadContents : public InputError {
public:
    explicit BadContents(std::string clause) : InputError("bad-contents", std::move(clause)) {}
};

inline void requireFit(bool condition)
{
    if (!condition)
        throw BadContents("its contents do not fit together");
}

/// Gives any refusal by `action` the `notes` as they are then.
template <typename Action>
auto explainedBy(const Notes& notes, const Action& action)
{
    try {
        return action();
    } catch (InputError& refusal) {
        refusal.addCauses(notes);
        throw;
    }
}

/// For the user, about any exception.
inline Note noteOf(const std::exception& failure)
{
    if (const auto* error = dynamic_cast<const Error*>(&failure))
        return error->note();
    if (dynamic_cast<const Cancelled*>(&failure) != nullptr)
        return {"stopped", "Stopped"};
    const std::string text = failure.what();
    const auto* system = dynamic_cast<const std::system_error*>(&failure); // As when a thread gets no stack.
    if (dynamic_cast<const std::bad_alloc*>(&failure) != nullptr ||
        (system != nullptr && system->code() == std::errc::resource_unavailable_try_again) ||
        text.find("can't allocate memory") != std::string::npos)
        return {"no-memory", "There is not enough memory", "close other programs, or use fewer rows or points"};
    // Torch's own come with a stack trace after their first line.
    const std::string line = text.substr(0, text.find('\n'));
    return {"unexpected", "Something unexpected failed: " + line.substr(0, line.find_last_not_of(". ") + 1)};
}

} // namespace icd
