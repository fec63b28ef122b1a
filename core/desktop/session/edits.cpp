#include "core/desktop/session/edits.h"

namespace icd {
namespace {

/// What was measured of the old points says nothing about the new ones.
Snapshot asEdit(Snapshot snapshot)
{
    snapshot.gradient = Matrix::Zero(snapshot.context.size(), snapshot.context.columns());
    snapshot.loss.reset();
    snapshot.validation.reset();
    snapshot.edited = true;
    return snapshot;
}

} // namespace

Snapshot withPointMoved(Snapshot snapshot, int point, const Eigen::RowVectorXf& row)
{
    snapshot.context.features.row(point) = row;
    return asEdit(std::move(snapshot));
}

Snapshot withPointAdded(Snapshot snapshot, const Eigen::RowVectorXf& row, int label)
{
    snapshot.context = snapshot.context.with({row, snapshot.context.labels.ofStratum(label)});
    snapshot.pinned.push_back(false);
    return asEdit(std::move(snapshot));
}

Snapshot withPointRemoved(Snapshot snapshot, int point)
{
    snapshot.context = snapshot.context.without(point);
    snapshot.pinned.erase(snapshot.pinned.begin() + point);
    return asEdit(std::move(snapshot));
}

Snapshot withPointRelabelled(Snapshot snapshot, int point, int label)
{
    Labels& labels = snapshot.context.labels;
    labels.assign(point, labels.ofStratum(label));
    if (Matrix& shifts = snapshot.context.parameters.labelShifts; shifts.size() > 0)
        shifts.row(point).setZero();
    return asEdit(std::move(snapshot));
}

Snapshot withPointRevalued(Snapshot snapshot, int point, float value)
{
    Context& context = snapshot.context;
    const std::vector<float>& knots = context.parameters.labelKnots;
    const float within = knots.empty() ? value : std::clamp(value, knots.front(), knots.back());
    context.labels.assign(point, {{within}, context.labels.scale()});
    return asEdit(std::move(snapshot));
}

Snapshot withPinToggled(Snapshot snapshot, int point)
{
    snapshot.pinned[point].flip();
    return asEdit(std::move(snapshot));
}

} // namespace icd
