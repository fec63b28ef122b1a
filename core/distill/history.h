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
    /// As a saved run holds it. It has no best step until one is added.
    History(std::vector<SnapshotPtr> snapshots, std::vector<CurvePoint> curve, int snapshotStride, int curveStride);

    /// `snapshot` becomes the last, in place of any that are as late or later.
    /// `bestSinceEdit` is the distiller's. `needsRounding` says that an export could not hold unrounded cells.
    void add(Snapshot snapshot, const Snapshot& bestSinceEdit, bool needsRounding = false);
    /// Adds a step that has learnt from every row, which is the result whatever came before it.
    void conclude(Snapshot snapshot);
    /// Finds the best step of a history that was read back. `current` is the distiller's, as is `bestSinceEdit`.
    void reopen(const Snapshot& current, const Snapshot& bestSinceEdit, bool needsRounding);
    /// The run's result, for every front end: `bestSinceEdit`, unless a step from before an edit is better still.
    const Snapshot& best() const { return *m_best; }

    const std::vector<SnapshotPtr>& snapshots() const { return m_snapshots; }
    const std::vector<CurvePoint>& curve() const { return m_curve; }
    int snapshotStride() const { return m_snapshotStride; }
    int curveStride() const { return m_curveStride; }

    const SnapshotPtr& last() const { return m_snapshots.back(); }
    /// The latest snapshot that is not after `step`.
    const SnapshotPtr& at(int step) const;
    /// The first snapshot after `step`, or the last one.
    const SnapshotPtr& after(int step) const;
    /// Whether a step up to that one was made by hand.
    bool isEditedBy(int step) const;
    /// Roughly.
    std::int64_t bytes() const;

private:
    /// Null if there is none.
    SnapshotPtr bestBeforeEdit(const Snapshot& latest, bool needsRounding) const;

    SnapshotPtr m_best;
    std::vector<SnapshotPtr> m_snapshots;
    std::vector<CurvePoint> m_curve;
    int m_snapshotStride = 1;
    int m_curveStride = 1;
};

} // namespace icd
