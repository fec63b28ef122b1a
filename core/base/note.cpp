#include "core/base/note.h"

#include <algorithm>
#include <array>

namespace icd {
namespace {

constexpr auto settingNames = std::to_array<std::string_view>(
    {"label",       "numeric",        "categorical",  "ignore",  "bins",      "min-class-rows", "missing",
     "not-missing", "keep-spellings", "dates",        "decimal", "separator", "encoding",       "header",
     "skip-lines",  "skip-bad-rows",  "device",       "minutes", "steps",     "download",       "group",
     "order",       "points",         "sheet",        "quote",   "strict",    "no-copies",      "task",
     "hold-out",    "min-group",      "random-split", "weight",  "teacher",   "answers"});
static_assert(settingNames.size() == static_cast<std::size_t>(lastSetting) + 1);

} // namespace

std::string settingName(Setting setting)
{
    return std::string(settingNames.at(static_cast<std::size_t>(setting)));
}

std::string asFlag(const Choice& choice)
{
    if (choice.setting == Setting::Download)
        return "\"icd models download " + choice.value + '"';
    return "--" + settingName(choice.setting) + (choice.value.empty() ? "" : " " + choice.value);
}

std::string remedyText(const Remedy& remedy, Wording wording)
{
    std::string text = remedy.advice;
    for (const Choice& choice : remedy.choices) {
        if (const std::size_t slot = text.find("{}"); slot != std::string::npos)
            text.replace(slot, 2, wording(choice));
        else
            text += (text.empty() ? "" : ", ") + wording(choice);
    }
    return text;
}

std::string sentence(const Note& note, Wording wording)
{
    const std::string remedy = remedyText(note.remedy, wording);
    if (remedy.empty())
        return note.cause + ".";
    return note.cause + (note.remedy.advice.empty() ? " (" + remedy + ")." : "; " + remedy + ".");
}

std::vector<std::string> sentences(const Notes& notes, Wording wording)
{
    std::vector<std::string> texts(notes.size());
    std::ranges::transform(notes, texts.begin(), [&](const Note& note) { return sentence(note, wording); });
    return texts;
}

} // namespace icd
