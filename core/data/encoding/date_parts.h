#pragma once

#include "core/data/table/table.h"

#include <array>

namespace icd {

/// A date may be read as several features: the whole, and after it those of its parts that tell something.
enum class DatePart : std::uint8_t { Whole, Hour, Weekday, Month };

inline constexpr std::array<std::string_view, 4> datePartNames{"whole", "hour", "weekday", "month"};

/// Hours count from 0, weekdays from 0 on Monday, and months from 1.
double partOf(double days, DatePart part);
std::string partText(double value, DatePart part);

/// The date nearest to `days` that has those parts, where they are not NaN.
double dateWithParts(double days, const std::array<double, 4>& parts, ValueKind kind);

/// Those by which the labels of `rows` differ more than chance and the trend explain.
std::vector<DatePart> tellingPartsOf(const Column& dates, const Table& table, const std::vector<int>& rows);

} // namespace icd
