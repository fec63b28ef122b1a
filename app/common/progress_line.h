#pragma once

#include "core/base/stop_token.h"
#include "core/base/stopwatch.h"

#include <string>

namespace icd::cli {

/// Progress on standard error: a bar on a terminal, and elsewhere a line now and then.
class ProgressLine {
public:
    explicit ProgressLine(std::string activity = {}) : m_activity(std::move(activity)) {}
    ProgressLine(const ProgressLine&) = delete;
    ProgressLine& operator=(const ProgressLine&) = delete;
    ~ProgressLine();

    /// A negative `secondsLeft` is worked out from the share and the time so far.
    void show(double share, std::string activity, double secondsLeft = -1);

    /// Again, if it is time to.
    void draw();

    // Both must not outlive this.
    ReportProgress reporter();
    /// `stop`, which also keeps this line alive through work that reports no share of its own.
    StopToken ticking(const StopToken& stop);

    /// What clears the bar, if standard error is a terminal.
    static const char* eraser();

private:
    std::string m_activity;
    double m_share = 0;
    double m_secondsLeft = -1;
    Stopwatch m_total;
    Stopwatch m_sinceDrawn;
    bool m_isDrawn = false;
};

} // namespace icd::cli
