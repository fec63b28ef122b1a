#include "core/desktop/session/workbench.h"
#include "core/pipeline/pipeline.h"

// The parts of Workbench that play a run: the transport, the pace, and the errands for which a step waits.

namespace icd {
namespace {

/// Even at full speed, a replay should be something to watch.
constexpr double maxReplayedSnapshotsPerSecond = 240;
constexpr double warmUpStepsPerSecond = 4; // At most, so that they last while the teacher is fitted.

} // namespace

void Workbench::pause()
{
    m_playing = false;
    m_waitingRuns.clear();
    m_runToReturnTo = -1;
}

void Workbench::play()
{
    if (!m_run)
        return;
    const bool isAtEnd = m_shown == m_history->last() || m_shown->step == m_run->best().step;
    if (m_run->isFinished() && isAtEnd)
        seek(m_run->needsConcluding() ? m_history->last()->step : 0);
    m_playing = true;
    m_analyst.drop();
    m_nextStepAt = m_clock.seconds();
    m_sinceStep.restart();
}

void Workbench::seek(int step)
{
    m_playing = false;
    if (m_run)
        show(m_history->at(step));
}

void Workbench::stepBack()
{
    if (m_run)
        seek(m_shown->step - 1);
}

void Workbench::stepForward(const StopToken& stop)
{
    m_playing = false;
    if (m_run && (!m_run->isFinished() || m_run->needsConcluding() || m_shown != m_history->last()))
        advance(stop);
}

void Workbench::resumeHere()
{
    if (!m_run)
        return;
    if (m_run->isFinished() || m_shown != m_history->last()) {
        m_undo.push(memento());
        m_run->resumeFrom(m_shown->step);
        noteChange();
    }
    play();
}

double Workbench::work(const Interruptions& interruptions)
{
    if (m_run && (m_observer.work(m_playing, interruptions) || (m_playing && slice(interruptions.urgent))))
        return 0;
    if (!m_playing)
        return m_run ? workAtRest(interruptions.any) : noMoreWork;
    const double now = m_clock.seconds();
    if (now < m_nextStepAt)
        return m_nextStepAt - now;

    const bool isReplay = m_shown != m_history->last();
    if (!isReplay && awaitsErrand())
        return errandPollSeconds;
    if (!isReplay && m_run->isFinished() && !m_run->needsConcluding()) {
        seek(m_run->best().step);
        return 0;
    }
    const int from = m_shown->step;
    advance(interruptions.urgent);
    if (!m_view.showsStage)
        return 0;
    const double interval =
        std::max((m_shown->step - from) /
                     (m_teaching && !m_teaching->isDone() ? std::min(m_speed, warmUpStepsPerSecond) : m_speed),
                 isReplay ? 1 / maxReplayedSnapshotsPerSecond : 0);
    m_nextStepAt = std::max(m_nextStepAt, now - 0.05) + interval; // Makes up for a chore, but not for a long stall.
    return 0;
}

void Workbench::notifyOfEnd() const
{
    Notes notes = m_run->closingNotes();
    std::erase_if(notes, [](const Note& note) { return note.code == "points-chosen"; }); // The window shows that.
    notify(notes);
}

bool Workbench::awaitsErrand()
{
    if (m_run->needsPreparing() && !m_run->teacher() && (!m_teaching || m_teaching->isTaken()))
        m_teaching.emplace(
            [setup = m_run->setup(), own = device()](const StopToken& stop) { return teacherFor(setup, own, stop); });
    if (!m_wholeTable && !m_view.showsStage && m_playing) // A stage needs that core for itself.
        m_wholeTable = beginWholeTable(*m_run);
    if (m_run->needsConcluding() && (!m_concluding || m_concluding->isTaken()))
        m_concluding.emplace([saved = m_run->saved(), named = m_run->model(),
                              begun = std::exchange(m_wholeTable, {})](const StopToken& stop) {
            return learnAllRows(saved, named, {.stop = stop}, begun.get());
        });
    return m_concluding ? !m_concluding->isDone() : m_teaching && !m_run->isWarmingUp() && !m_teaching->isDone();
}

void Workbench::advance(const StopToken& stop)
{
    if (m_shown != m_history->last()) {
        show(m_history->after(m_shown->step));
        return;
    }
    awaitsErrand();
    if (m_concluding) {
        m_run->conclude(m_concluding->take(stop).value());
        noteChange();
        notifyOfEnd();
        return;
    }
    if (m_teaching && !m_run->isWarmingUp()) {
        *m_run = withTeacher(*m_run, m_teaching->take(stop));
        m_teaching.reset();
    }
    if (m_run->needsPreparing() && !m_run->isWarmingUp()) {
        prepare(*m_run, {.stop = stop}); // It has chosen its size, and starts again from other points.
        install(std::move(m_run), m_origin);
        show(m_history->last());
        return;
    }
    try {
        m_run->step(stop);
    } catch (const Diverged&) {
        noteChange();
        throw;
    }
    noteChange();
    if (m_run->isFinished() && !m_run->needsConcluding())
        notifyOfEnd();
    const double elapsed = m_sinceStep.seconds();
    m_sinceStep.restart();
    if (m_playing)
        m_paceSeconds =
            m_paceSeconds > 0 ? std::lerp(m_paceSeconds, elapsed, 0.05) : std::max(m_run->stepSeconds(), 1 / m_speed);
}

} // namespace icd
