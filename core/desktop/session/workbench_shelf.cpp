#include "core/desktop/session/workbench.h"

// The parts of Workbench that concern the findings, and runs other than the open one.

namespace icd {

void Workbench::tryRuns(std::vector<Request> requests, const StopToken& stop)
{
    if (!m_run || requests.empty())
        return;
    const bool goesOn = !m_run->isFinished() && requests.size() > 1; // The others are to be compared with it.
    m_runToReturnTo = requests.size() > 1 ? m_runId : -1;
    m_waitingRuns.assign(std::make_move_iterator(requests.begin()), std::make_move_iterator(requests.end()));
    if (goesOn)
        play();
    else
        startWaitingRun(stop);
}

void Workbench::startWaitingRun(const StopToken& stop)
{
    Opening next = opening();
    next.request = m_waitingRuns.front();
    next.request.split = m_run->request().split;
    open(next, stop);
    m_waitingRuns.pop_front();
    play();
}

void Workbench::openShelved(int id)
{
    pause();
    if (const RunShelf::Entry* entry = m_shelf.find(id)) {
        Memento before = memento();
        restore(Memento(entry->memento));
        m_undo.push(std::move(before));
    }
}

void Workbench::forgetShelved(int id)
{
    m_shelf.take(id);
    m_shelfViewIsFresh = false;
}

RunShelf::Entry Workbench::shelfEntry() const
{
    RunShelf::Entry entry{memento(), {}, isUnsaved() && m_history->isEditedBy(maxSteps)};
    if (m_analysed == m_shown)
        entry.findings = m_analysis.findings;
    return entry;
}

void Workbench::shelve()
{
    if (m_history->last()->step == 0)
        return;
    RunShelf::Entry entry = shelfEntry();
    if (m_run->isFinished() && !m_shown->edited && m_shown->step != m_run->best().step) {
        entry.memento.shownStep = m_run->best().step;
        entry.findings.reset();
    }
    m_shelf.put(std::move(entry));
}

Analyst::Question Workbench::question() const
{
    return {m_run->data(), m_run->model(), m_shown, m_lastEdit.second == m_shown ? m_lastEdit.first : nullptr};
}

std::shared_ptr<const Findings> Workbench::findings(const StopToken& stop)
{
    if (m_analysed == m_shown && m_analysis.findings)
        return m_analysis.findings;
    m_analyst.drop();
    return std::make_shared<const Findings>(findingsOf(run(), m_shown, stop));
}

double Workbench::workAtRest(const StopToken& stop)
{
    if (m_shown->edited &&
        !m_shown->validation) // It is being dragged, and more work would only hold up its next place.
        return noMoreWork;
    const double wait = analyse();
    if (wait == 0 || slice(stop))
        return 0;
    if (wait == noMoreWork && !m_waitingRuns.empty()) {
        startWaitingRun(stop);
        return 0;
    }
    if (wait == noMoreWork && m_runToReturnTo >= 0) {
        openShelved(m_runToReturnTo);
        return 0;
    }
    // A map that is out of sight leaves the cores to the findings.
    return (wait == noMoreWork || m_view.showsStage) && m_observer.refine(stop) ? 0 : wait;
}

double Workbench::analyse()
{
    if (m_analysed != m_shown) {
        const std::optional<Analyst::Analysis> ready = m_analyst.ask(question(), [this] { return m_run->saved(); });
        if (!ready)
            return errandPollSeconds;
        m_analysis = *ready;
        m_analysed = m_shown;
        if (ready->findings)
            m_observer.adopt(*ready->findings);
    } else if (RunShelf::Entry* entry = m_shelf.nextToAnalyse()) {
        const Memento& other = entry->memento;
        const std::optional<Analyst::Analysis> ready = m_analyst.ask(
            {other.run.data, other.model, other.run.history.at(other.shownStep)}, [&] { return other.run; });
        if (!ready)
            return errandPollSeconds;
        entry->findings = ready->findings;
    } else {
        return noMoreWork;
    }
    m_shelfViewIsFresh = false;
    return 0;
}

bool Workbench::slice(const StopToken& stop)
{
    if (!m_shelfViewIsFresh) {
        m_shelfView = std::make_shared<const ShelfView>(m_shelf.viewOf(shelfEntry(), m_view.comparedRun, stop));
        m_shelfViewIsFresh = true;
        m_observer.compareWith(m_shelfView->find(m_shelfView->compared));
        return true;
    }
    return m_slicer.work({m_view, m_run->decision(), m_analysis.findings, m_analysis.beforeEdit}, stop);
}

} // namespace icd
