#pragma once

#include "core/pipeline/run.h"

namespace icd {

enum class Stage : std::uint8_t { Reading, Dataset, Teacher, Size, Steps, AllRows, Export };

/// How a front end follows the pipeline. Any part may be left out.
struct Monitor {
    StopToken stop = {};
    std::function<void(Stage)> onStage = {};
    ReportProgress onReading = {};
    /// It may save, edit or adjust the run. Returning false leaves the run where it is. In the stage AllRows it gets a
    /// second run, whose validation rows are among those that it learns.
    std::function<bool(Run&)> afterStep = {};
    bool seesEveryStep = false; ///< As `watched` in Run::step.

    void begin(Stage stage) const
    {
        if (onStage)
            onStage(stage);
    }
};

} // namespace icd
