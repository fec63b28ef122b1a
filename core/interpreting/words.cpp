#include "core/interpreting/words.h"

#include "core/interpreting/numbers.h"

#include <QString>
#include <algorithm>
#include <set>

namespace icd {
namespace {

std::string asciiLower(std::string_view text)
{
    std::string lower(text);
    for (char& byte : lower)
        byte = byte >= 'A' && byte <= 'Z' ? static_cast<char>(byte - 'A' + 'a') : byte;
    return lower;
}

/// Leading apostrophes are looked past, so that a text that looks guarded already gets one more.
bool needsGuard(std::string_view text)
{
    text.remove_prefix(std::min(text.find_first_not_of('\''), text.size()));
    return text.size() > 1 && std::string_view("=+-@").find(text[0]) != std::string_view::npos &&
           !parseBareNumber(text.substr(text[0] == '+' ? 1 : 0), '.');
}

} // namespace

bool isMissingMarker(std::string_view text)
{
    // Letter case matters: Na is sodium, and Nan is a name.
    static const std::set<std::string_view> markers{"",      "?",       "NA",    "N/A",    "n/a",     "NaN",   "nan",
                                                    "NULL",  "null",    "<NA>",  "NaT",    "\\N",     "#N/A",  "#NA",
                                                    "#NUM!", "#DIV/0!", "#REF!", "#NAME?", "#VALUE!", "#NULL!"};
    return text.size() <= 7 && markers.contains(text);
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
    QString tidy = QString::fromUtf8(text).normalized(QString::NormalizationForm_C);
    return tidy.replace(QStringLiteral("\r\n"), QStringLiteral("\n")).remove(u'\uFEFF').trimmed().toStdString();
}

std::string foldedKey(std::string_view text)
{
    return QString::fromUtf8(text).normalized(QString::NormalizationForm_KC).toCaseFolded().simplified().toStdString();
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
