#pragma once

#include "core/data/interpreting/read_options.h"
#include "core/data/interpreting/sheet.h"

namespace icd {

/// Such as "sample_weight". A bare "weight" is more often a mass.
bool isNamedAsWeights(const std::string& name);

/// The column that was chosen, or else one that is declared or named so and has been given no role.
std::optional<int> weightColumnOf(const Sheet& sheet, const ColumnChoices& choices);

/// As an ignored column of numbers. Throws InputError unless each is 0 or more, and some are more.
Column readWeights(const SheetColumn& cells, const DecimalHint& decimal, const ColumnChoices& choices);

/// Those of `rows`, scaled so that the whole column's mean is 1.
std::vector<float> weightsAmong(const Column& column, const std::vector<int>& rows);

} // namespace icd
