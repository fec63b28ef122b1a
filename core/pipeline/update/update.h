#pragma once

#include "core/pipeline/run.h"

// Runs that learn from earlier exports, their parents. An update has new rows besides, and a merge has none. Both come
// down to a data set with synthetic rows and a teacher, from which the run goes on as any other does.

namespace icd {

Dataset updatedDataset(const Inputs& inputs, std::uint64_t seed, const Model& model, DatasetOptions options,
                       const StopToken& stop);

/// Each target is the mean of the new rows' teacher's, the parents' and a correction of those, weighted by their rows.
/// One of them counts less where it has seen nothing nearby, so that sites with different rows each keep their say.
Teacher updatedTeacher(const RunSetup& setup, TeacherWishes wishes, Device device, const StopToken& stop);

/// The share of a merge's held-out synthetic rows at which its points predict the class that the exports do together.
double agreementOf(const Run& merge, const Context& points, const StopToken& stop = {});

} // namespace icd
