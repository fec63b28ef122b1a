#include "core/data/interpreting/numbers.h"

#include "core/data/interpreting/unicode.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <fast_float/fast_float.h>
#include <unicode/uchar.h>

namespace icd {
namespace {

/// `digits` has only digits, marks and an exponent. Groups are of three, or of two and then three as in India.
std::optional<double> readGrouped(std::string digits, char decimalMark)
{
    const std::size_t wholeEnd = std::min(digits.find_first_of({decimalMark, 'e', 'E'}), digits.size());
    const std::size_t firstMark = digits.find_first_not_of("0123456789");
    if (firstMark < wholeEnd) {
        if (firstMark == 0 || firstMark > 3 || digits[0] == '0')
            return {};
        const char groupMark = digits[firstMark];
        for (std::size_t mark = firstMark; mark < wholeEnd;) {
            const std::size_t next = std::min(digits.find(groupMark, mark + 1), wholeEnd);
            const std::size_t length = next - mark - 1;
            if (length != 3 && (length != 2 || next == wholeEnd || groupMark != ','))
                return {};
            mark = next;
        }
        std::string whole = digits.substr(0, wholeEnd);
        std::erase(whole, groupMark);
        digits.replace(0, wholeEnd, whole);
    }
    return parseBareNumber(digits, decimalMark);
}

} // namespace

std::optional<double> parseBareNumber(std::string_view text, char decimalMark)
{
    std::array<char, 64> respelt; // NOLINT(cppcoreguidelines-pro-type-member-init): this is the reader's inner loop.
    if (decimalMark == ',') {
        if (text.size() > respelt.size() || text.find('.') != std::string_view::npos)
            return {};
        std::ranges::replace_copy(text, respelt.begin(), ',', '.');
        text = {respelt.data(), text.size()};
    }
    double value = 0;
    const auto [end, error] = fast_float::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(value))
        return {};
    return value;
}

std::optional<WrittenNumber> parseWrittenNumber(std::string_view text)
{
    if (text.size() > 100)
        return {};
    icu::UnicodeString plain = normalised(toUnicode(text), NormalForm::Compatible);
    plain.findAndReplace(u'−', u'-').findAndReplace(u'–', u'-').findAndReplace(u'’', u'\'');

    thread_local Pattern match(
        R"(^(?<open>\()?(?<sign>[-+])? ?(?<currency>(?:[A-Z]{0,2}\p{Sc}|(?:USD|EUR|GBP|CHF|JPY) ))? ?(?<late>-)?)"
        R"((?<digits>[.,]?[0-9](?:[0-9.,' ]*[0-9])?\.?(?:[eE][-+]?[0-9]+)?)(?<trailing>-)?)"
        R"((?<gap> ?)(?<unit>\p{Sc}|%|[\p{L}°][\p{L}°/23]{0,9})?(?<close>\))?$)");
    const auto has = [&](const char* part) { return !match[part].empty(); };
    if (!match.isFoundIn(plain) || has("open") != has("close") ||
        std::ranges::count_if(std::array{"sign", "late", "trailing"}, has) > 1)
        return {};

    const std::string digits = match["digits"];
    std::string unit = match["currency"] + match["unit"];
    unit.erase(unit.find_last_not_of(' ') + 1);
    const icu::UnicodeString ending = toUnicode(match["unit"]);
    const bool isWord = u_isalnum(ending[ending.length() - 1]) != 0;
    WrittenNumber number{readGrouped(digits, '.'), readGrouped(digits, ','), unit,
                         !unit.empty() && !isWord && unit != "%", isWord && !has("gap")};
    if (!number.withPoint && !number.withComma)
        return {};
    if (has("open") || has("late") || has("trailing") || match["sign"] == "-") {
        for (std::optional<double>* reading : {&number.withPoint, &number.withComma})
            *reading = *reading ? std::optional(-**reading) : std::nullopt;
    }
    return number;
}

double magnitudeOf(const std::string& unit)
{
    thread_local Pattern match(
        R"(^\p{Sc}?(?:(?<thousand>[kK])|(?<million>M|mn|Mio|(?<=\p{Sc})m)|(?<billion>B|[bB]n))$)");
    return !match.isFoundIn(unit) ? 1 : !match["thousand"].empty() ? 1e3 : !match["million"].empty() ? 1e6 : 1e9;
}

std::optional<WrittenNumber> parseBound(std::string_view text)
{
    if (!text.starts_with('<') && !text.starts_with('>') && !text.starts_with('B') && !text.starts_with("\xe2\x89"))
        return {};
    thread_local Pattern unnamed("^(< ?(LOD|LOQ|LLOQ|DL|MDL|RL)|BDL|BLQ|BLOQ|BQL)$");
    thread_local Pattern named("^([<>]=?|[≤≥]) ?(?<limit>.+)$");
    if (unnamed.isFoundIn(text))
        return WrittenNumber{0.0, 0.0, {}};
    return named.isFoundIn(text) ? parseWrittenNumber(named["limit"]) : std::nullopt;
}

} // namespace icd
