#pragma once

#include "core/pipeline/export/result.h"
#include "core/pipeline/monitor.h"

// The one way from a request to an export, which every front end takes:
//
//   startRun    reads the inputs, and makes the data set
//   prepare     fits the teacher, and chooses a frozen network's size
//   proceed     runs the distiller, and then learns from every row
//   exportRun   makes and scores the export

namespace icd {

/// What a caller has at hand, in place of what its request names.
struct Supplied {
    OpenSource source = {};
    std::optional<NamedModel> model = {};
    std::shared_ptr<const CallersTeacher> teacher = {};
};

/// At step 0. A model that cannot be opened is reported before any table is read.
Run startRun(const Request& request, Device device, const Monitor& monitor = {}, const Supplied& supplied = {});
/// From inputs that are in memory. It shares the data set and the teacher of an `earlier` run if they would be the
/// same.
Run startRun(const Request& request, const Inputs& inputs, const NamedModel& wished, const StopToken& stop = {},
             const Run* earlier = nullptr);
/// With another request about the same inputs and model.
Run restartRun(const Run& earlier, const Request& request, const StopToken& stop = {});

/// Does nothing unless the run needs preparing. If it is stopped, the run keeps any teacher that was fitted.
void prepare(Run& run, const Monitor& monitor = {});

/// Prepares the run, takes steps until it is finished, and concludes it, unless the monitor leaves it.
void proceed(Run& run, const Monitor& monitor = {});

/// Gives it the request's threshold and costs, if there are any. Throws InputError if they do not suit its classes.
void adoptDecision(Run& run, const Request& request);

/// Its best step so far. Any threshold that was left to it is chosen now.
Result exportRun(const Run& run, const Monitor& monitor = {});

/// Throws InputError now if the table leaves no room to keep points from the real rows, so that no run is wasted.
void checkRoomForExport(const Run& run);

} // namespace icd
