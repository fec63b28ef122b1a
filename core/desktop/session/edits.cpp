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

/// An outer band has no other end, so it is taken to be a standard deviation wide.
float middleOfBand(const LabelledRows& points, int band)
{
    const std::vector<float>& edges = points.scale.edges;
    return band == 0                   ? edges.front() - 0.5F
           : band == std::ssize(edges) ? edges.back() + 0.5F
                                       : (edges[band - 1] + edges[band]) / 2;
}

} // namespace

Snapshot withPointMoved(Snapshot snapshot, int point, const Eigen::RowVectorXf& row)
{
    snapshot.context.features.row(point) = row;
    return asEdit(std::move(snapshot));
}

Snapshot withPointAdded(Snapshot snapshot, const Eigen::RowVectorXf& row, int label)
{
    LabelledRows& context = snapshot.context;
    context.labels.push_back(label);
    if (context.isNumeric())
        context.values.push_back(middleOfBand(context, label));
    context.features.conservativeResize(context.size(), Eigen::NoChange);
    context.features.bottomRows(1) = row;
    if (Matrix& shifts = context.parameters.labelShifts; shifts.size() > 0)
        shifts.conservativeResizeLike(Matrix::Zero(context.size(), context.classes));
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
    snapshot.context.labels[point] = label;
    if (snapshot.context.isNumeric())
        snapshot.context.values[point] = middleOfBand(snapshot.context, label);
    if (Matrix& shifts = snapshot.context.parameters.labelShifts; shifts.size() > 0)
        shifts.row(point).setZero();
    return asEdit(std::move(snapshot));
}

Snapshot withPointRevalued(Snapshot snapshot, int point, float value)
{
    LabelledRows& context = snapshot.context;
    const std::vector<float>& knots = context.parameters.labelKnots;
    context.values[point] = knots.empty() ? value : std::clamp(value, knots.front(), knots.back());
    context.setValues(context.values);
    return asEdit(std::move(snapshot));
}

Snapshot withPinToggled(Snapshot snapshot, int point)
{
    snapshot.pinned[point].flip();
    return asEdit(std::move(snapshot));
}

} // namespace icd
