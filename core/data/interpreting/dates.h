#pragma once

#include "core/data/interpreting/read_options.h"

#include <set>

namespace icd {

/// A date, with or without a time, in days since 1970-01-01 UTC. "01/02/2024" has two readings. A month or a
/// quarter is its first day.
struct WrittenDate {
    std::optional<double> dayFirst;
    std::optional<double> monthFirst;
    std::optional<int> shortYear = {}; ///< If it has only two digits.

    std::optional<double> read(DateOrder order) const { return order == DateOrder::DayFirst ? dayFirst : monthFirst; }
    bool isAmbiguous() const { return dayFirst && monthFirst && *dayFirst != *monthFirst; }
};

/// A year of two digits falls in the hundred from `firstYear`.
std::optional<WrittenDate> parseDate(std::string_view text, int firstYear = Notation().firstYear);

/// The `firstYear` that keeps these two-digit years together.
int firstYearFor(const std::set<int>& shortYears);

/// Such as "2h 50m", "45 min" or "1 days 02:00:00", in days.
std::optional<double> parseDuration(std::string_view text);

/// Such as 15:23, 3:23:10 pm or the duration 37:05, in days.
std::optional<double> parseClockTime(std::string_view text);

} // namespace icd
