#pragma once

#include "core/pipeline/predict/predictor.h"

namespace icd {

/// One SELECT that goes from the source's columns, in a table called `queries`, to the `kept` ones and what `icd
/// predict` would write. Throws InputError for any model but vote.
std::string sqlQueryOf(const Predictor& predictor, const std::vector<std::string>& kept = {});

} // namespace icd
