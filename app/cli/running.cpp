#include "app/cli/running.h"

namespace icd::cli {
namespace {

constexpr double scoringGraceSeconds = 0.3; // Even after Ctrl-C, scores that come at once are worth having.

const char* activityOf(Stage stage)
{
    constexpr std::array activities{"Reading",
                                    "Choosing and scoring the first points",
                                    "Fitting the teacher",
                                    "Choosing the size",
                                    "Taking the first step",
                                    "Learning from every row",
                                    "Scoring the export"};
    return activities.at(static_cast<std::size_t>(stage));
}

} // namespace

TerminalMonitor::TerminalMonitor(const StopToken& interrupt)
{
    stop = StopToken([this, interrupt] {
        if (m_line)
            m_line->draw();
        return interrupt.requested() && (m_stage != Stage::Export || m_inStage.seconds() > scoringGraceSeconds);
    });
    onStage = [this](Stage stage) {
        m_stage = stage;
        m_inStage.restart();
        m_line.emplace(activityOf(stage));
    };
    onReading = [this](double share) {
        if (m_line)
            m_line->show(share, activityOf(Stage::Reading));
    };
    afterStep = [this](const Run& run) {
        showStep(run);
        return true;
    };
}

void TerminalMonitor::showStep(const Run& run)
{
    const Schedule& schedule = run.distiller().schedule();
    if (m_stage == Stage::AllRows && m_line) { // It has no held-out score.
        m_line->show(run.shareDone(), activityOf(m_stage), run.secondsLeft());
        return;
    }
    const Scores best = run.best().validation.value_or(Scores());
    if (m_line)
        m_line->show(
            run.shareDone(),
            fmt::format(
                "{} {} of {}{}, {} {}", schedule.phase == Phase::Annealing ? "Settling, step" : "Step", schedule.step,
                run.isAgainstTheClock() || (run.settings().forVote && schedule.phase == Phase::Learning) ? "about "
                                                                                                         : "",
                schedule.step + run.stepsLeft(), best.primaryName(), numberText(best.primary(), 4)),
            run.secondsLeft());
}

Run startWithProgress(const Request& request, Device device, const StopToken& stop, const Supplied& supplied)
{
    return startRun(request, device, TerminalMonitor(stop), supplied);
}

} // namespace icd::cli
