#pragma once

#include "core/data/encoding/dataset.h"
#include "core/desktop/geometry/plane.h"
#include "core/distill/snapshot.h"
#include <map>

// Changes by hand. Each gives a snapshot of the same step, for Workbench::preview or Workbench::commit.

namespace icd {

/// The cells that differ in `row` take the nearest values that an export can hold.
Snapshot withPointMoved(Snapshot snapshot, int point, const Eigen::RowVectorXf& row, const Encoding& encoding);
/// Towards being drawn at `position`. It changes only the columns that the axes name, and of a mixture only its
/// numbers.
Snapshot withPointDragged(Snapshot snapshot, int point, const Plane& plane, const Eigen::Vector2f& position,
                          const Encoding& encoding);
Snapshot withPointAdded(Snapshot snapshot, const Eigen::RowVectorXf& row, int label);
Snapshot withPointRemoved(Snapshot snapshot, int point);
Snapshot withPointRelabelled(Snapshot snapshot, int point, int label);
/// For a numeric label, which the two above put in the middle of a band.
Snapshot withPointRevalued(Snapshot snapshot, int point, float value);

Snapshot withPinToggled(Snapshot snapshot, int point);
/// In a feature, or for -1 in the label. Empty if the text is no value there.
std::optional<Snapshot> withCellTyped(const Snapshot& snapshot, int point, int feature, const std::string& text,
                                      const Encoding& encoding);
/// With a point that is typical of the training rows among `rows`, of RealRows, and that brings their prediction to
/// their real outcome as far as the model lets it. Throws InputError if they are less than a group.
Snapshot withPointForRows(Snapshot snapshot, const Dataset& data, std::vector<int> rows);

/// The cells that typed text gives a feature, and any other parts of its date. Empty if it is no value of that column.
std::map<int, float> cellsOfText(const Encoding& encoding, int feature, const std::string& text);

/// Each column's median or commonest category, as an export can hold it.
Eigen::RowVectorXf typicalCellsOf(const LabelledRows& rows, const Encoding& encoding);

} // namespace icd
