#pragma once

#include "core/desktop/geometry/decision_map.h"

namespace icd {

Eigen::Vector2f nodePosition(const Region& region, int side, int node);

/// Marching squares for any number of classes. `scores` is [classes, nodes], and `map` needs its winners.
std::vector<Polyline> traceBoundary(const DecisionMap& map, const Matrix& scores);

} // namespace icd
