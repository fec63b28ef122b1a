#include "core/session/edits.h"

#include <numeric>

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
    LabelledRows& context = snapshot.context;
    context.labels.push_back(label);
    context.features.conservativeResize(context.size(), Eigen::NoChange);
    context.features.bottomRows(1) = row;
    snapshot.pinned.push_back(false);
    return asEdit(std::move(snapshot));
}

Snapshot withPointRemoved(Snapshot snapshot, int point)
{
    std::vector<int> others(snapshot.context.size());
    std::iota(others.begin(), others.end(), 0);
    std::erase(others, point);
    snapshot.context = snapshot.context.pick(others);
    snapshot.pinned.erase(snapshot.pinned.begin() + point);
    return asEdit(std::move(snapshot));
}

Snapshot withPointRelabelled(Snapshot snapshot, int point, int label)
{
    snapshot.context.labels[point] = label;
    return asEdit(std::move(snapshot));
}

Snapshot withPinToggled(Snapshot snapshot, int point)
{
    snapshot.pinned[point].flip();
    return asEdit(std::move(snapshot));
}

} // namespace icd
