#include "core/data/interpreting/dates.h"

#include "core/base/text.h"
#include "core/data/interpreting/numbers.h"
#include "core/data/interpreting/unicode.h"

#include <chrono>
#include <utility>

namespace icd {
namespace {

constexpr double secondsPerDay = 86'400;

/// 0 for anything but digits.
int wholeOf(std::string_view text)
{
    return leadingNumber(text, 0);
}

bool isName(const std::string& part)
{
    return part.front() > '9';
}

/// From 1 to 12 for an English name or its start, and otherwise the number that `text` is, or 0.
unsigned monthOf(const std::string& text)
{
    constexpr std::array<std::string_view, 12> names{"january",   "february", "march",    "april",
                                                     "may",       "june",     "july",     "august",
                                                     "september", "october",  "november", "december"};
    for (unsigned month = 1; month <= names.size() && isName(text); ++month) {
        if (names.at(month - 1).starts_with(asciiLower(text)))
            return month;
    }
    return wholeOf(text);
}

std::optional<double> daysOf(const std::string& year, const std::string& month, const std::string& day, double time,
                             int firstYear)
{
    int fullYear = wholeOf(year);
    if (year.size() == 2)
        fullYear = firstYear + ((fullYear - firstYear) % 100 + 100) % 100;
    else if (year.size() != 4 || fullYear == 0)
        return {};
    // The calendar keeps only a byte of each.
    const auto date =
        std::chrono::year(fullYear) / std::chrono::month(std::min(monthOf(month), 99U)) / std::min(wholeOf(day), 99);
    return date.ok() ? std::optional(static_cast<double>(std::chrono::sys_days(date).time_since_epoch().count()) + time)
                     : std::nullopt;
}

/// In days, shifted to UTC where a zone is given.
double timeOf(const Pattern& match)
{
    int hour = wholeOf(match["hour"]);
    if (const std::string half = asciiLower(match["half"]); !half.empty())
        hour = hour % 12 + (half == "pm" ? 12 : 0);
    const int zone = 60 * wholeOf(match["zoneHour"]) + wholeOf(match["zoneMinute"]);
    const int minutes = 60 * hour + wholeOf(match["minute"]) - (match["zoneSign"] == "-" ? -zone : zone);
    return (60.0 * minutes + parseBareNumber(match["second"], '.').value_or(0)) / secondsPerDay;
}

std::optional<WrittenDate> parseMonth(std::string_view text)
{
    thread_local Pattern yearFirst(
        R"(^(?<year>(?:19|20)[0-9]{2})(?:[-/](?<month>[01][0-9]|[A-Za-z]{3,9})|[- ]?Q(?<quarter>[1-4]))$)");
    thread_local Pattern yearLast(
        R"(^(?:(?<month>[01][0-9](?=/)|[A-Za-z]{3,9})|Q(?<quarter>[1-4]))[-/ ](?<year>(?:19|20)[0-9]{2})$)");
    const Pattern* match = yearFirst.isFoundIn(text) ? &yearFirst : yearLast.isFoundIn(text) ? &yearLast : nullptr;
    if (match == nullptr)
        return {};
    const std::string quarter = (*match)["quarter"];
    const std::optional<double> days =
        daysOf((*match)["year"], quarter.empty() ? (*match)["month"] : numberText(3 * wholeOf(quarter) - 2), "1", 0, 0);
    return days ? std::optional(WrittenDate{days, days}) : std::nullopt;
}

} // namespace

std::optional<WrittenDate> parseDate(std::string_view text, int firstYear)
{
    thread_local Pattern match(
        R"(^(?<a>[0-9]{1,4}|[A-Za-z]{3,9})(?<mark>[-/. ]) ?(?<b>[0-9]{1,2}|[A-Za-z]{3,9})[.,]?\k<mark>(?<c>[0-9]{1,4}))"
        R"((?:(?:T|,? +)(?<hour>[01]?[0-9]|2[0-4]):(?<minute>[0-5][0-9])(?::(?<second>[0-6][0-9](?:\.[0-9]+)?))?)"
        R"( ?(?<half>[AaPp][Mm])? ?(?:Z|UTC|(?<zoneSign>[-+])(?<zoneHour>[0-9]{2}):?(?<zoneMinute>[0-9]{2})?)?)?$)");
    if (text.size() < 6 || text.size() > 50)
        return {};
    if (!match.isFoundIn(text))
        return parseMonth(text);
    const std::string first = match["a"];
    const std::string second = match["b"];
    const std::string third = match["c"];
    const char mark = match["mark"].front();
    const auto days = [&, time = timeOf(match)](const std::string& year, const std::string& month,
                                                const std::string& day) {
        return daysOf(year, month, day, time, firstYear);
    };
    const std::optional<int> shortYear =
        third.size() == 2 && (first.size() != 4 || isName(first)) ? std::optional(wholeOf(third)) : std::nullopt;

    std::optional<double> only;
    if (isName(first)) {
        only = days(third, first, second);
    } else if (first.size() == 4) {
        only = mark == ' ' && !isName(second) ? std::nullopt : days(first, second, third);
    } else if (isName(second) || (mark == '.' && first.size() + second.size() + third.size() >= 6)) {
        only = days(third, second, first); // Where points separate the parts, the day comes first.
    } else if (mark == '/' || mark == '-') {
        const WrittenDate date{days(third, second, first), days(third, first, second), shortYear};
        return date.dayFirst || date.monthFirst ? std::optional(date) : std::nullopt;
    }
    return only ? std::optional(WrittenDate{only, only, shortYear}) : std::nullopt;
}

int firstYearFor(const std::set<int>& shortYears)
{
    constexpr int usual = 1940;
    const auto hasAny = [&](int from, int to) { return shortYears.lower_bound(from) != shortYears.lower_bound(to); };
    if (!hasAny(35, 40) || !hasAny(40, 45))
        return usual;
    // The years run across that turn, so it moves back to their widest gap.
    std::pair widest(0, 0);
    int before = *shortYears.rbegin() - 100;
    for (const int year : shortYears)
        widest = std::max(widest, {year - std::exchange(before, year), year});
    return widest.second + (widest.second < 40 ? 1900 : 1800);
}

std::optional<double> parseDuration(std::string_view text)
{
    thread_local Pattern match(
        R"((?i)^(?=[0-9])(?:(?<days>[0-9.]+) ?d(?:ays?)?,? ?)?(?:(?<clock>[0-9]+:[0-9:.]+)|(?:(?<hours>[0-9.]+) ?h(?:rs?|ours?)?,? ?)?)"
        R"((?:(?<minutes>[0-9.]+) ?m(?:ins?|inutes?)?,? ?)?(?:(?<seconds>[0-9.]+) ?s(?:ecs?|econds?)?)?)$)");
    if (text.size() > 50 || !match.isFoundIn(text))
        return {};
    const auto part = [&](const char* name) { return parseBareNumber(match[name], '.').value_or(0); };
    return part("days") + parseClockTime(match["clock"]).value_or(0) +
           (3600 * part("hours") + 60 * part("minutes") + part("seconds")) / secondsPerDay;
}

std::optional<double> parseClockTime(std::string_view text)
{
    thread_local Pattern match(R"(^(?<hour>[0-9]{1,5}):(?<minute>[0-5][0-9])(?::(?<second>[0-5][0-9](?:\.[0-9]+)?))?)"
                               R"( ?(?:(?<half>[AaPp])\.?[Mm]\.?)?$)");
    if (text.size() > 30 || text.find(':') == std::string_view::npos || !match.isFoundIn(text))
        return {};
    int hour = wholeOf(match["hour"]);
    if (const std::string half = asciiLower(match["half"]); !half.empty())
        hour = hour % 12 + (half == "p" ? 12 : 0);
    return (3600.0 * hour + 60 * wholeOf(match["minute"]) + parseBareNumber(match["second"], '.').value_or(0)) /
           secondsPerDay;
}

} // namespace icd
