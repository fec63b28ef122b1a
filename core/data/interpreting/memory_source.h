#pragma once

#include "core/data/interpreting/source.h"

#include <span>

namespace icd {

/// A caller's cells, which must outlive the source.
struct BorrowedColumn {
    std::string name;
    ValueKind kind = ValueKind::Number;
    std::span<const double> numbers = {};    ///< Unless a Category. What is not finite is missing; dates are in days.
    std::span<const std::string> texts = {}; ///< For a Category.
    std::span<const int> codes = {};         ///< If any: each row's place among `texts`, which are then listed once.
};

/// With a time of day, if any has one.
ValueKind kindOfDates(std::span<const double> days);

/// Throws InputError unless the columns are equally long, have different names, and are within the limits.
std::unique_ptr<Source> memorySource(std::string name, std::vector<BorrowedColumn> columns);

} // namespace icd
