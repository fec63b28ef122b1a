#include "core/desktop/session/trails.h"

#include <algorithm>

namespace icd {

std::vector<Matrix> trailsOf(const History& history, const Snapshot& now, const Plane& plane, int samples)
{
    const std::vector<SnapshotPtr>& all = history.snapshots();
    const auto end = std::ranges::upper_bound(all, now.step, {}, &Snapshot::step);
    auto first = end;
    while (first != all.begin() && (*std::prev(first))->context.size() == now.context.size())
        --first;
    // A stride that only doubles keeps the old part of a trail still while the new part grows.
    std::ptrdiff_t stride = 1;
    while (stride * samples < end - first)
        stride *= 2;
    std::vector<Matrix> trails;
    for (std::ptrdiff_t index = 0; index < end - first; index += stride)
        trails.push_back(plane.project(first[index]->context));
    return trails;
}

Matrix pushesOf(const Snapshot& now, const Plane& plane)
{
    Matrix pushes = -plane.projectDirections(now.gradient);
    const float strongest = pushes.rowwise().norm().maxCoeff();
    for (auto push : pushes.rowwise())
        push *= push.norm() > 0 ? 1 / std::sqrt(push.norm()) / std::sqrt(strongest) : 0;
    return pushes;
}

} // namespace icd
