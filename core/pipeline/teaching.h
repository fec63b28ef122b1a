#pragma once

#include "core/pipeline/monitor.h"

// What comes before a run's steps and after them. These take a run as a value, so another thread may do them.

namespace icd {

struct FittedTeacher {
    std::shared_ptr<const Teacher> teacher; ///< Empty, but not null, if it took more than its share of the time limit.
    double seconds = 0;
};

/// A draft if the run is a demonstration, or is to get a better one when it learns from every row.
FittedTeacher teacherFor(const RunSetup& setup, Device device, const StopToken& stop);
Run withTeacher(const Run& run, const FittedTeacher& fitted);

/// For a frozen network: at step 0 again, with as many points as vote finds that it needs.
Run withChosenSize(const Run& run, const StopToken& stop);

/// Fits a bagged teacher to every row of a finished run's table, and anneals its points again towards that. Empty if
/// the monitor leaves it.
std::optional<Conclusion> learnAllRows(const SavedRun& run, const NamedModel& model, const Monitor& monitor);

} // namespace icd
