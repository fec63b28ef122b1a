#pragma once

#include "core/base/random.h"
#include "core/data/encoding/split.h"

namespace icd {

/// A stratified group split: validation, and test if it is wanted, each get about one row in `oneIn` of every stratum,
/// in whole bundles. `bundles` lists the rows that must stay together, and may have empty entries.
Split splitStratified(const std::vector<std::vector<int>>& bundles, const std::vector<int>& stratumOfRow, int strata,
                      double oneIn, bool wantsTest, Random& random);

} // namespace icd
