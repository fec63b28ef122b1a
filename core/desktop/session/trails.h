#pragma once

#include "core/desktop/geometry/plane.h"
#include "core/distill/history.h"

namespace icd {

/// The points' positions [n, 2] at up to `samples` earlier steps, oldest first. They go back to the start, or to the
/// last edit that added or removed a point.
std::vector<Matrix> trailsOf(const History& history, const Snapshot& now, const Plane& plane, int samples);

/// Where the gradient pushes each point, [n, 2]. Lengths are at most 1, and go by the root of the push so that the
/// weak ones show too.
Matrix pushesOf(const Snapshot& now, const Plane& plane);

} // namespace icd
