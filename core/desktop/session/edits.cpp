#include "core/desktop/session/edits.h"

#include <functional>

namespace icd {
namespace {

/// What was measured of the old points says nothing about the new ones.
Snapshot changed(Snapshot snapshot, const std::function<void(Context&)>& change)
{
    change(snapshot.context);
    if (snapshot.twin)
        change(*snapshot.twin);
    snapshot.gradient = Matrix::Zero(snapshot.context.size(), snapshot.context.columns());
    snapshot.loss.reset();
    snapshot.validation.reset();
    snapshot.edited = true;
    return snapshot;
}

} // namespace

Snapshot withPointMoved(Snapshot snapshot, int point, const Eigen::RowVectorXf& row)
{
    // Only the cells that change, so that a twin keeps its others.
    const Eigen::Array<bool, 1, Eigen::Dynamic> moves = row.array() != snapshot.context.features.row(point).array();
    return changed(std::move(snapshot), [&](Context& context) {
        context.features.row(point) = moves.select(row, context.features.row(point));
    });
}

Snapshot withPointAdded(Snapshot snapshot, const Eigen::RowVectorXf& row, int label)
{
    snapshot.pinned.push_back(false);
    return changed(std::move(snapshot),
                   [&](Context& context) { context = context.with({row, context.labels.ofStratum(label)}); });
}

Snapshot withPointRemoved(Snapshot snapshot, int point)
{
    snapshot.pinned.erase(snapshot.pinned.begin() + point);
    return changed(std::move(snapshot), [&](Context& context) { context = context.without(point); });
}

Snapshot withPointRelabelled(Snapshot snapshot, int point, int label)
{
    return changed(std::move(snapshot), [&](Context& context) {
        context.labels.assign(point, context.labels.ofStratum(label));
        if (Matrix& shifts = context.parameters.labelShifts; shifts.size() > 0) // vote's masses stay.
            shifts.row(point).head(context.labels.targetCount()).setZero();
    });
}

Snapshot withPointRevalued(Snapshot snapshot, int point, float value)
{
    return changed(std::move(snapshot), [&](Context& context) {
        const std::vector<float>& knots = context.parameters.labelKnots;
        const float within = knots.empty() ? value : std::clamp(value, knots.front(), knots.back());
        context.labels.assign(point, {{within}, context.labels.scale()});
    });
}

Snapshot withPinToggled(Snapshot snapshot, int point)
{
    snapshot.pinned[point].flip();
    return changed(std::move(snapshot), [](Context&) {});
}

} // namespace icd
