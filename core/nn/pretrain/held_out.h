#pragma once

#include "core/nn/model/model.h"

#include <map>

namespace icd {

/// Mean scores by family, on fixed synthetic tables that no training run draws. Designs are chosen on these.
/// Each has 1,000 context rows, 500 queries, 4 to 64 columns and 2 to 10 classes.
std::map<std::string, Scores> scoreHeldOut(const Model& model, int tablesPerFamily);

} // namespace icd
