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

/// [queries, count]: for each, the places of the rows nearest to it, nearest first. Fewer, if there are fewer rows.
Eigen::MatrixXi nearestAmong(const Matrix& queries, const Matrix& rows, int count, const StopToken& stop = {});

/// For each point, its distance to the nearest row.
std::vector<float> distancesToNearest(const Matrix& points, const Matrix& rows, const StopToken& stop = {});

} // namespace icd
