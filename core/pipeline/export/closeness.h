#pragma once

#include "core/base/json.h"
#include "core/data/encoding/dataset.h"

// How near points lie to real rows. Distances are Euclidean, in standard deviations of the features.

namespace icd {

/// Each list has, for each point, the distance to its nearest row of that kind. It is empty if there are none.
struct Closeness {
    std::vector<float> toTraining;
    // More rows are nearer by chance alone, so these two are of equally many.
    std::vector<float> toSomeTraining;
    std::vector<float> toHeldOut;
    int comparedRows = 0;
    int copies = 0; ///< Points that have all the features of a real row, in any part of the split.

    /// Of the points, those that are nearer to `toSomeTraining` than `toHeldOut`. Rows that owe nothing to single
    /// training rows have a half.
    double shareNearerToTraining() const;
};

Closeness closenessOf(const Matrix& points, const Dataset& data, const StopToken& stop = {});
/// Rounded up to a tenth, since exact distances from a few points would place the row.
double writtenDistance(float distance);

/// Null if nothing was measured.
Json toJson(const Closeness& closeness);

/// The points, each moved as little as chance finds, until it is as far from every real row as the median one of those
/// is from its nearest other. Throws InputError if the table leaves no such room.
Context keptFromRealRows(Context points, const Dataset& data, std::uint64_t seed);

} // namespace icd
