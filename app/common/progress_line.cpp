#include "app/common/progress_line.h"

#include "app/common/terminal.h"
#include "core/base/platform/process.h"
#include "core/base/text.h"

#include <algorithm>
#include <fmt/format.h>
#include <iostream>

namespace icd::cli {

ProgressLine::~ProgressLine()
{
    if (m_isDrawn)
        remarks() << eraser();
}

void ProgressLine::show(double share, std::string activity, double secondsLeft)
{
    m_activity = std::move(activity);
    m_share = std::clamp(share, 0.0, 1.0);
    m_secondsLeft = secondsLeft < 0 && share > 0 ? m_total.seconds() * (1 - m_share) / m_share : secondsLeft;
    draw();
}

ReportProgress ProgressLine::reporter()
{
    return [this](double share) { show(share, m_activity); };
}

StopToken ProgressLine::ticking(const StopToken& stop)
{
    return StopToken([this, stop] {
        draw();
        return stop.requested();
    });
}

const char* ProgressLine::eraser()
{
    static const bool isTerminal = errorsGoToATerminal();
    return isTerminal ? "\r\033[K" : "";
}

void ProgressLine::draw()
{
    const bool isTerminal = *eraser() != '\0';
    if (m_sinceDrawn.seconds() < (isTerminal ? 0.1 : m_isDrawn ? 10 : 2))
        return;
    m_sinceDrawn.restart();
    m_isDrawn = true;
    const std::string text =
        m_activity + ", " +
        (m_secondsLeft > 0 ? durationText(m_secondsLeft) + " left" : durationText(m_total.seconds()) + " so far");
    const std::string done(static_cast<std::size_t>(20 * m_share), '#');
    remarks() << (isTerminal ? fmt::format("{}[{:.<20}] {}", eraser(), done, text) : text + '\n');
}

} // namespace icd::cli
