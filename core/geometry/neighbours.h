#pragma once

#include "core/base/error.h"
#include "core/base/rows.h"

namespace icd {

struct Neighbour {
    int row = 0;
    float distance = 0; ///< Euclidean, in standard deviations of the columns.
};

/// The `count` rows nearest to one point, nearest first.
std::vector<Neighbour> nearestRows(const Eigen::RowVectorXf& point, const Matrix& rows, int count);

/// For each point, its distance to the nearest row.
std::vector<float> distancesToNearest(const Matrix& points, const Matrix& rows, const StopToken& stop = {});

} // namespace icd
