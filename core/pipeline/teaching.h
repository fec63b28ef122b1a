#pragma once

#include "core/pipeline/errand.h"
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

/// Every row of a table as training rows, with a bagged teacher. That is empty if it took over `seconds` of a time
/// limit.
struct WholeTable {
    std::shared_ptr<const Dataset> data;
    std::shared_ptr<const Teacher> teacher;
};
WholeTable wholeTableOf(const RunSetup& run, double seconds, Device device, const StopToken& stop);

/// vote's steps keep only one core busy, so the others can go ahead with that teacher. Null where that does not suit.
std::shared_ptr<Errand<WholeTable>> beginWholeTable(const Run& run);

/// Anneals a finished run's points again, towards that teacher, which may have been `begun` already. Empty if the
/// monitor leaves it.
std::optional<Conclusion> learnAllRows(const SavedRun& run, const NamedModel& model, const Monitor& monitor,
                                       Errand<WholeTable>* begun = nullptr);

} // namespace icd
