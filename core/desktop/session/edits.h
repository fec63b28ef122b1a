#pragma once

#include "core/distill/snapshot.h"

// Changes by hand. Each gives a snapshot of the same step, for Workbench::preview or Workbench::commit.

namespace icd {

Snapshot withPointMoved(Snapshot snapshot, int point, const Eigen::RowVectorXf& row);
Snapshot withPointAdded(Snapshot snapshot, const Eigen::RowVectorXf& row, int label);
Snapshot withPointRemoved(Snapshot snapshot, int point);
Snapshot withPointRelabelled(Snapshot snapshot, int point, int label);
/// For a numeric label, which the two above put in the middle of a band.
Snapshot withPointRevalued(Snapshot snapshot, int point, float value);

Snapshot withPinToggled(Snapshot snapshot, int point);

} // namespace icd
