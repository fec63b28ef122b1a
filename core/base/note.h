#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace icd {

/// Something that a user can set. Each front end has its own name for it: a flag, a control or a member.
/// Saved runs store these numbers, so a new one goes at the end.
enum class Setting : std::uint8_t {
    Label,
    Numeric,
    Categorical,
    Ignore,
    Bins,
    MinClassRows,
    Missing,
    NotMissing,
    KeepSpellings,
    Dates,
    Decimal,
    Separator,
    Encoding,
    Header,
    SkipLines,
    SkipBadRows,
    Device,
    Minutes,
    Steps,
    Download,
    Group,
    Order,
    Points,
    Sheet,
    Quote,
    Strict,
    NoCopies,
    Task,
    HoldOut,
    MinGroup,
    RandomSplit,
    Weight,
    Teacher,
    Answers,
};

inline constexpr Setting lastSetting = Setting::Answers;

/// As it is in JSON, such as "min-class-rows".
std::string settingName(Setting setting);

struct Choice {
    Choice(Setting which = {}, std::string to = {}) : setting(which), value(std::move(to)) {}
    bool operator==(const Choice&) const = default;

    Setting setting;
    std::string value; ///< Empty, or "N", where the user is to decide.
};

/// What the user can do about a note.
struct Remedy {
    Remedy(const char* words = "") : advice(words) {}
    Remedy(std::string words, std::vector<Choice> named = {}) : advice(std::move(words)), choices(std::move(named)) {}
    bool operator==(const Remedy&) const = default;

    /// A clause with "{}" for each choice. Without one, the choices are those that would overrule a guess.
    std::string advice;
    std::vector<Choice> choices;
};

inline Remedy overruledBy(std::vector<Choice> choices)
{
    return {"", std::move(choices)};
}

/// What was guessed or changed on the user's behalf, or what went wrong.
struct Note {
    std::string code;  ///< For programs, such as "ragged-row". It never changes.
    std::string cause; ///< A sentence without its full stop, which names nothing of any front end.
    Remedy remedy = {};
    std::string column = {};
    std::int64_t line = 0; ///< From 1, or 0 for none.

    bool operator==(const Note&) const = default;
};

using Notes = std::vector<Note>;

inline void append(Notes& notes, const Notes& more)
{
    notes.insert(notes.end(), more.begin(), more.end());
}

/// Only those that it lacks.
inline void appendNew(Notes& notes, const Notes& more)
{
    for (const Note& note : more) {
        if (std::ranges::find(notes, note) == notes.end())
            notes.push_back(note);
    }
}

/// A front end's name for a choice.
using Wording = std::string (*)(const Choice&);

/// The command line's, such as "--dates dmy".
std::string asFlag(const Choice& choice);

std::string remedyText(const Remedy& remedy, Wording wording);
std::string sentence(const Note& note, Wording wording = asFlag);
std::vector<std::string> sentences(const Notes& notes, Wording wording = asFlag);

} // namespace icd
