#pragma once

#include "core/data/table/table.h"

// A numeric label's range is cut into a few bands. Nothing is predicted of them: they keep a split even, order
// categories, and colour rows.

namespace icd {

/// Each band's upper end but the last's, at round numbers, so that every band has some of `values`. NaNs are ignored.
std::vector<double> bandEdgesOf(std::vector<double> values);

std::vector<std::string> bandNames(const std::vector<double>& edges, ValueKind kind);

/// The class or band of a value, given each one's upper end but the last's.
int bandOf(double value, const std::vector<double>& edges);

} // namespace icd
