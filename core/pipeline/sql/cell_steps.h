#pragma once

#include "core/base/context_parameters.h"
#include "core/data/encoding/encoding.h"
#include "core/pipeline/sql/steps.h"

namespace icd::sql {

/// The column of a feature: a number along its curve, or a category's place in its list, after which comes any other.
std::string cellName(int feature);

/// From the columns of `queries` to those. The first step also defines `kept`. With an extrapolation, `trend` and
/// `doubt` are what the cells beyond the edges add.
void addCellSteps(Steps& steps, std::vector<Definition> kept, const Encoding& encoding,
                  const ContextParameters& parameters);

/// Straight between the knots, and on past the outer ones.
std::string piecewiseLinear(const std::string& value, const std::vector<double>& from, const std::vector<double>& to);

} // namespace icd::sql
