#pragma once

#include "core/base/error.h"
#include "core/base/rows.h"

namespace icd {

/// Lloyd's search, from the first `count` rows.
Matrix centresOf(const Matrix& rows, int count, int rounds, const StopToken& stop);

/// `points` k-means centres, found within each class. A class gets its share of them, but at least one, and no more
/// than it has rows. The search starts from each class's first rows, so `rows` should be in random order.
/// A numeric label is clustered together with the features.
LabelledRows classCentres(const LabelledRows& rows, int points, const StopToken& stop = {});

} // namespace icd
