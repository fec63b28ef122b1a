#pragma once

#include "app/common/computing.h"
#include "app/common/progress_line.h"
#include "app/common/terminal.h"
#include "core/base/platform/process.h"
#include "core/pipeline/pipeline.h"

namespace icd::cli {

/// Follows the pipeline with a line of progress for each stage.
class TerminalMonitor : public Monitor {
public:
    explicit TerminalMonitor(const StopToken& interrupt);
    TerminalMonitor(const TerminalMonitor&) = delete;
    TerminalMonitor& operator=(const TerminalMonitor&) = delete;
    ~TerminalMonitor() = default;

    /// Before anything else is printed.
    void clear() { m_line.reset(); }
    void showStep(const Run& run);

private:
    Stage m_stage = Stage::Reading;
    Stopwatch m_inStage;
    std::optional<ProgressLine> m_line;
};

/// `startRun`, with its progress on show.
Run startWithProgress(const Request& request, Device device, const StopToken& stop, const Supplied& supplied = {});

} // namespace icd::cli
