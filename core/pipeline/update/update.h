#pragma once

#include "core/data/encoding/dataset.h"
#include "core/distill/teacher/teacher.h"

// Runs that learn from earlier exports. An update has new rows besides, and a merge has none.

namespace icd {

/// `fresh` is null for a merge.
Dataset updatedDataset(const Table* fresh, std::vector<Parent> parents, std::uint64_t seed, const Model& model,
                       DatasetOptions options, const StopToken& stop);

/// Each answer becomes the mean of the teacher's own, the parents' and a correction of those, weighted by their rows.
/// One of them counts less where it has seen nothing nearby, so that sites with different rows each keep their say.
void addParents(Teacher& teacher, const Dataset& data, Device device, const StopToken& stop);

} // namespace icd
