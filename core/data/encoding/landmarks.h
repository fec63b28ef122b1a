#pragma once

#include "core/base/min_group.h"
#include "core/data/table/table.h"

namespace icd {

/// Microaggregation of a numeric column: rising values, each of which stands for a group's worth of `rows`. Flags and
/// codes are the values that enough rows share. Otherwise each is the roundest in a run of neighbouring rows, and the
/// outermost rows count for nothing. Cells, knots and ranges that are written all come from these.
std::vector<double> landmarksOf(const Column& column, const std::vector<int>& rows, const MinGroup& group);

/// The least and the greatest that a label can be: an end that a group shares, or a 0, 1 or 100 that no row passes.
/// Otherwise the least and the greatest double.
std::vector<double> boundsOf(const Column& column, const std::vector<double>& landmarks);

/// Beyond these two, a query's cell is more likely a slip than an extreme. The heavier the tail, the further they
/// reach.
std::vector<double> plausibleRangeOf(const Column& column, const std::vector<double>& landmarks);

} // namespace icd
