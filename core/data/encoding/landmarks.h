#pragma once

#include "core/base/min_group.h"
#include "core/data/table/table.h"

namespace icd {

/// Microaggregation of a numeric column: rising values, each of which stands for a group's worth of `rows`. Flags and
/// codes are the values that enough rows share. Otherwise each is the roundest in a run of neighbouring rows, and the
/// outermost rows count for nothing. Cells, knots and ranges that are written all come from these.
std::vector<double> landmarksOf(const Column& column, const std::vector<int>& rows, const MinGroup& group);

/// Where a label may lie, judging by its landmarks alone. An end that a group shares is a bound, and so are 0, 1 and
/// 100 if no row passes them.
std::pair<double, double> plausibleRangeOf(const Column& column, const std::vector<double>& landmarks);

} // namespace icd
