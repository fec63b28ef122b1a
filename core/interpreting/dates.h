#pragma once

#include "core/interpreting/read_options.h"

namespace icd {

/// A date, with or without a time, in days since 1970-01-01 UTC. "01/02/2024" has two readings.
struct WrittenDate {
    std::optional<double> dayFirst;
    std::optional<double> monthFirst;

    std::optional<double> read(DateOrder order) const { return order == DateOrder::DayFirst ? dayFirst : monthFirst; }
    bool isAmbiguous() const { return dayFirst && monthFirst && *dayFirst != *monthFirst; }
};

std::optional<WrittenDate> parseDate(std::string_view text);

} // namespace icd
