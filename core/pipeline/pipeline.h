#pragma once

#include "core/pipeline/export/result.h"

// The one way from a request to an export, which every front end takes:
//
//   startRun    reads the inputs, and makes the data set
//   prepare     fits the teacher, and chooses the size
//   proceed     runs the distiller
//   exportRun   makes and scores the export

namespace icd {

enum class Stage : std::uint8_t { Reading, Dataset, Teacher, Size, Steps, Export };

/// How a front end follows the pipeline. Any part may be left out.
struct Monitor {
    StopToken stop = {};
    std::function<void(Stage)> onStage = {};
    ReportProgress onReading = {};
    /// It may save, edit or adjust the run. Returning false leaves the run where it is.
    std::function<bool(Run&)> afterStep = {};
    /// Gets each export as soon as it is made. A request for all rows has two.
    std::function<void(const Result&)> onExport = {};
    bool seesEveryStep = false; ///< As `watched` in Run::step.
};

/// What a caller has at hand, in place of what its request names.
struct Supplied {
    OpenSource source = {};
    std::optional<NamedModel> model = {};
};

/// At step 0. A model that cannot be opened is reported before any table is read.
Run startRun(const Request& request, Device device, const Monitor& monitor = {}, const Supplied& supplied = {});
/// From inputs that are in memory. It shares the data set and the teacher of an `earlier` run if they would be the
/// same.
Run startRun(const Request& request, const Inputs& inputs, const NamedModel& model, const StopToken& stop = {},
             const Run* earlier = nullptr);
/// With another request about the same inputs and model.
Run restartRun(const Run& earlier, const Request& request, const StopToken& stop = {});

/// Does nothing unless the run needs preparing. If it is stopped, the run keeps any teacher that was fitted.
void prepare(Run& run, const Monitor& monitor = {});

/// Prepares the run, and takes steps until it is finished or the monitor leaves it.
void proceed(Run& run, const Monitor& monitor = {});

Result exportBestStep(const Run& run, const Monitor& monitor = {});
/// The same, unless all rows were asked for and the run is finished: a second run then learns from those.
Result exportRun(const Run& run, const Monitor& monitor = {});

/// Throws InputError now if the table leaves no room to keep points from the real rows, so that no run is wasted.
void checkRoomForExport(const Run& run);

} // namespace icd
