#pragma once

#include "core/distill/teacher.h"
#include "core/encoding/dataset.h"

// Runs that learn from earlier exports. An update has new rows besides, and a merge has none.

namespace icd {

/// `fresh` is null for a merge.
Dataset inheritedDataset(const Table* fresh, std::vector<Forebear> forebears, std::uint64_t seed, const Model& model,
                         DatasetOptions options, const StopToken& stop);

/// Each answer becomes the mean of the teacher's own, the forebears' and a correction of those, weighted by their rows.
/// One of them counts less where it has seen nothing nearby, so that sites with different rows each keep their say.
void addForebears(Teaching& teaching, const Dataset& data, Device device, const StopToken& stop);

} // namespace icd
