#pragma once

#include "core/distill/snapshot.h"

#include <memory>

namespace icd {

using SnapshotPtr = std::shared_ptr<const Snapshot>;

/// What the curves show of one step.
struct CurvePoint {
    int step = 0;
    std::optional<float> loss;
    std::optional<Scores> validation;
};

/// A run's past, in bounded memory. As it grows it keeps every 2nd step, then every 10th, 20th, 100th and so on,
/// and always the first, the last and the best. Copies share the snapshots.
class History {
public:
    History() = default;
    /// As a saved run holds it.
    History(std::vector<SnapshotPtr> snapshots, std::vector<CurvePoint> curve, int snapshotStride, int curveStride);

    /// `snapshot` becomes the last, in place of any that are as late or later.
    void add(Snapshot snapshot, int bestStep);

    const std::vector<SnapshotPtr>& snapshots() const { return m_snapshots; }
    const std::vector<CurvePoint>& curve() const { return m_curve; }
    int snapshotStride() const { return m_snapshotStride; }
    int curveStride() const { return m_curveStride; }

    const SnapshotPtr& last() const { return m_snapshots.back(); }
    /// The latest snapshot that is not after `step`.
    const SnapshotPtr& at(int step) const;
    /// The first snapshot after `step`, or the last one.
    const SnapshotPtr& after(int step) const;
    /// Roughly.
    std::int64_t bytes() const;

private:
    std::vector<SnapshotPtr> m_snapshots;
    std::vector<CurvePoint> m_curve;
    int m_snapshotStride = 1;
    int m_curveStride = 1;
};

} // namespace icd
