#pragma once

#include "core/encoding/forebear.h"
#include "core/model/model.h"

namespace icd {

/// [64, columns]: each column's values at evenly spaced ranks. An export keeps them for its heirs.
Matrix quantilesOf(const LabelledRows& rows);

/// A table such as the forebear may have been made from: rows bred from its points, with only values that it shows,
/// and with classes drawn from its `answers`.
Table standInsFor(const Forebear& forebear, const PreparedContext& answers, int count, std::uint64_t seed,
                  const StopToken& stop);

} // namespace icd
