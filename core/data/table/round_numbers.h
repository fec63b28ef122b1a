#pragma once

#include "core/data/table/table.h"

namespace icd {

// Numbers are rounder the more zeros they end in, and then if they end in 5. Dates and times are rounder if they start
// a year, a month, a day, an hour, a quarter of one or a minute.

/// The roundest value from `low` to `high`.
double roundestIn(double low, double high, ValueKind kind = ValueKind::Number);

/// The nearest rounder values below and above. Whatever lies between may have been rounded to `value`.
std::pair<double, double> rounderNeighbours(double value, ValueKind kind);

} // namespace icd
