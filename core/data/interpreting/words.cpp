#include "core/data/interpreting/words.h"

#include "core/base/text.h"
#include "core/data/interpreting/numbers.h"
#include "core/data/interpreting/unicode.h"

#include <algorithm>
#include <set>
#include <unicode/uchar.h>

namespace icd {
namespace {

/// Leading apostrophes are looked past, so that a text that looks guarded already gets one more.
bool needsGuard(std::string_view text)
{
    text.remove_prefix(std::min(text.find_first_not_of('\''), text.size()));
    return text.size() > 1 && std::string_view("=+-@").find(text[0]) != std::string_view::npos &&
           !parseBareNumber(text.substr(text[0] == '+' ? 1 : 0), '.');
}

} // namespace

const std::set<std::string_view>& missingMarkers()
{
    // Letter case matters: Na is sodium, and Nan is a name.
    static const std::set<std::string_view> markers{"",      "?",       "NA",    "N/A",    "n/a",     "NaN",   "nan",
                                                    "NULL",  "null",    "<NA>",  "NaT",    "\\N",     "#N/A",  "#NA",
                                                    "#NUM!", "#DIV/0!", "#REF!", "#NAME?", "#VALUE!", "#NULL!"};
    return markers;
}

bool isMissingMarker(std::string_view text)
{
    return text.size() <= 7 && missingMarkers().contains(text);
}

bool isMissingAmongNumbers(std::string_view text)
{
    static const std::set<std::string, std::less<>> words{
        "na",   "n/a",  "n.a.",     "nan",       "-nan",      "null", "none",    "nil",     "-",
        "--",   "---",  "–",        "—",         ".",         "..",   "missing", "unknown", "inf",
        "+inf", "-inf", "infinity", "+infinity", "-infinity", "∞",    "-∞"};
    return isMissingMarker(text) || (text.size() <= 9 && words.contains(asciiLower(text)));
}

std::optional<bool> truthOf(std::string_view text)
{
    const std::string word = asciiLower(text.substr(0, 6));
    if (word == "true" || word == "yes" || word == "t" || word == "y" || word == "1")
        return true;
    if (word == "false" || word == "no" || word == "f" || word == "n" || word == "0")
        return false;
    return {};
}

std::string tidied(std::string_view text)
{
    if (std::ranges::all_of(text, [](unsigned char byte) { return byte >= ' ' && byte < 0x80; }))
        return std::string(text);
    return toUtf8(normalised(toUnicode(text).findAndReplace(u"\r\n", u"\n").findAndReplace(u"\uFEFF", u""),
                             NormalForm::Composed));
}

std::string foldedKey(std::string_view text)
{
    const icu::UnicodeString normal = normalised(toUnicode(text), NormalForm::Compatible);
    icu::UnicodeString key;
    // One character at a time, since full folding would make one word of Maße and Masse.
    for (int place = 0; place < normal.length(); place = normal.moveIndex32(place, 1)) {
        if (u_isUWhiteSpace(normal.char32At(place)) == 0)
            key += u_foldCase(normal.char32At(place), U_FOLD_CASE_DEFAULT);
        else if (key[key.length() - 1] != u' ')
            key += u' ';
    }
    return toUtf8(key);
}

std::string_view withoutApostrophes(std::string_view text)
{
    if (text.size() < 2 || !text.ends_with('\''))
        return text;
    text.remove_suffix(1);
    return text.substr(text.starts_with('\'') ? 1 : 0);
}

std::string guarded(std::string_view text)
{
    return (needsGuard(text) ? "'" : "") + std::string(text);
}

std::string_view unguarded(std::string_view text)
{
    return text.starts_with('\'') && needsGuard(text) ? text.substr(1) : text;
}

} // namespace icd
