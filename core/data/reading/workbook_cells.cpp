#include "core/data/reading/workbook_cells.h"

#include "core/base/text.h"
#include "core/data/interpreting/numbers.h"
#include "core/data/interpreting/unicode.h"
#include "core/data/reading/xml_events.h"
#include "core/data/table/table.h"

#include <algorithm>
#include <map>
#include <utility>

namespace icd {
namespace {

/// Past any list's end if it is no number.
std::size_t indexIn(std::string_view digits)
{
    return leadingNumber(digits, std::numeric_limits<std::size_t>::max());
}

/// Excel writes a character that XML cannot hold as _x000D_, and a literal "_x" as _x005F_x.
std::string withEscapesUndone(std::string text)
{
    for (std::size_t place = 0; (place = text.find("_x", place)) != std::string::npos; ++place) {
        unsigned code = 0;
        const char* digits = text.data() + place + 2;
        if (place + 6 < text.size() && text[place + 6] == '_' &&
            std::from_chars(digits, digits + 4, code, 16).ptr == digits + 4)
            text.replace(place, 7, toUtf8(icu::UnicodeString(static_cast<UChar32>(code))));
    }
    return text;
}

/// A stand-in for each numbered format of ECMA-376 that shows a percentage, a date or a time.
std::string_view builtInFormat(std::size_t number)
{
    if (number == 9 || number == 10)
        return "%";
    if ((number >= 18 && number <= 21) || (number >= 45 && number <= 47) || number == 32 || number == 33)
        return "h";
    return (number >= 14 && number <= 22) || (number >= 27 && number <= 36) || (number >= 50 && number <= 58) ? "d"
                                                                                                              : "";
}

} // namespace

WorkbookCells::WorkbookCells(const ZipArchive& archive, const std::string& stringsPart, const std::string& stylesPart,
                             bool countsFrom1904, const Dialect& dialect, const StopToken& stop)
    : m_countsFrom1904(countsFrom1904), m_decimalMark(dialect.decimalMark), m_keepsFractions(dialect.keepsStoredNumbers)
{
    if (!stylesPart.empty())
        readStyles(archive.open(stylesPart, archive.name()));
    if (stringsPart.empty())
        return;
    std::string runs;
    bool isPhonetic = false; // A guide to pronouncing the text, and no part of it.
    readXml(archive.open(stringsPart, archive.name()),
            {[&](const XmlTag& tag) { isPhonetic = isPhonetic || tag.name == "rPh"; },
             [&](std::string_view name, const std::string& text) {
                 isPhonetic = isPhonetic && name != "rPh";
                 if (name == "t" && !isPhonetic)
                     runs += text;
                 else if (name == "si")
                     m_strings.push_back(withEscapesUndone(std::exchange(runs, {})));
             }},
            stop);
}

void WorkbookCells::readStyles(ByteStream bytes)
{
    std::map<std::size_t, Format> custom;
    bool isOfCells = false;
    readXml(std::move(bytes),
            {[&](const XmlTag& tag) {
                 const std::size_t number = indexIn(tag["numFmtId"]);
                 isOfCells = isOfCells || tag.name == "cellXfs";
                 if (tag.name == "numFmt")
                     custom.emplace(number, formatOf(tag["formatCode"]));
                 else if (tag.name == "xf" && isOfCells)
                     m_styles.push_back(custom.contains(number) ? custom[number] : formatOf(builtInFormat(number)));
             },
             [&](std::string_view name, const std::string&) { isOfCells = isOfCells && name != "cellXfs"; }});
}

WorkbookCells::Format WorkbookCells::formatOf(std::string_view code)
{
    std::string letters; // Without quoted text, escaped characters, colours and locales.
    for (std::size_t place = 0; place < code.size() && code[place] != ';'; ++place) {
        const std::string rest = asciiLower(code.substr(place, 2));
        if (rest[0] == '"' || (rest[0] == '[' && rest != "[h" && rest != "[s"))
            place = std::min(code.find(rest[0] == '"' ? '"' : ']', place + 1), code.size());
        else if (rest[0] == '\\' || rest[0] == '_' || rest[0] == '*')
            ++place;
        else
            letters += rest[0];
    }
    const auto shows = [&](const char* any) { return letters.find_first_of(any) != std::string::npos; };
    const bool isPadding =
        letters.size() > 1 && letters.size() < 20 && letters.find_first_not_of('0') == std::string::npos;
    return {shows("dy") || (shows("m") && !shows("hs")), shows("hs"), isPadding ? letters.size() : 0, shows("%")};
}

std::string WorkbookCells::text(const std::string& stored, std::string_view type, std::string_view style) const
{
    if (stored.empty())
        return {};
    if (type == "s") {
        requireFit(indexIn(stored) < m_strings.size());
        return m_strings[indexIn(stored)];
    }
    if (type == "b")
        return stored == "0" ? "FALSE" : "TRUE";
    const std::optional<double> value = type.empty() || type == "n" ? parseBareNumber(stored, '.') : std::nullopt;
    if (!value)
        return withEscapesUndone(stored);
    const std::size_t index = style.empty() ? 0 : indexIn(style);
    return numberIn(*value, index < m_styles.size() ? m_styles[index] : Format());
}

std::string WorkbookCells::numberIn(double value, const Format& format) const
{
    if (format.showsTime && !format.showsDate && value >= 0 && value < 4000)
        return quantityText(value, ValueKind::Time);
    if (format.showsDate || format.showsTime) {
        // Excel counts a 29 February 1900 that never was.
        const double days = value - (m_countsFrom1904 ? 24'107 : value < 60 ? 25'568 : 25'569);
        return quantityText(days, days == std::floor(days) ? ValueKind::Date : ValueKind::DateAndTime);
    }
    const bool isPercent = format.isPercent && !m_keepsFractions;
    value *= isPercent ? 100 : 1;
    // Excel shows 15 digits, and those past them are mostly the noise of its arithmetic.
    std::string text = std::abs(value) < 1e15 && value == std::floor(value)
                           ? numberText(static_cast<std::int64_t>(value))
                           : numberText(value, 15);
    // Three decimals could pass for grouped thousands, where other columns have numbers that were typed with commas.
    if (!m_decimalMark && text.size() > 4 && text[text.size() - 4] == '.' && std::abs(value) >= 1 &&
        std::abs(value) < 1000)
        text += '0';
    std::ranges::replace(text, '.', m_decimalMark.value_or('.'));
    return isPercent ? text + '%' : withLeadingZeros(text, static_cast<int>(format.digits));
}

} // namespace icd
