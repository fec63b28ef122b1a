#pragma once

#include "core/data/encoding/dataset.h"

namespace icd {

/// Reasons to think that the test scores are too high: a column that is the label in disguise, and rows that are
/// grouped or ordered in time where the split does not know it.
Notes findLeaks(const Dataset& data, const StopToken& stop);

} // namespace icd
