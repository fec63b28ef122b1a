#include "widgets/window/run_controller.h"

#include "core/session/analysis.h"
#include "core/session/edits.h"
#include "widgets/style/controls.h"

namespace icd {
namespace {

constexpr int frameMilliseconds = 16;
constexpr int dragFrameMilliseconds = 4; // A hand notices the wait for the next tick.
constexpr int detailMilliseconds = 200;

/// The score comes first, since a narrow stage cuts the end off.
QString captionOf(const Panel& panel)
{
    return "Accuracy " + (panel.evaluation ? scoreText(panel.evaluation->scores.accuracy) : "…") + " · " +
           qs(panel.title);
}

} // namespace

RunController::RunController(std::string device, int threads)
    : m_session(std::move(device), threads), m_frame(m_session.frame())
{
    connect(&m_session, &Session::failed, this, [this] {
        m_edited.reset();
        m_frameIsDue = true;
        emit runChanged(); // Puts back any control whose change was refused.
    });
    connect(&m_session, &Session::replying, this, &RunController::takeFrame);
    m_timer.setTimerType(Qt::PreciseTimer);
    m_timer.callOnTimeout(this, &RunController::poll);
    m_timer.start(frameMilliseconds);
    m_sinceDetails.start();
}

Scene RunController::mainScene() const
{
    Scene scene{m_frame->info, m_frame->history, m_frame->main, m_view.plane, m_view.region, m_layers};
    scene.panel.snapshot = snapshot();
    scene.selected = m_view.selected;
    scene.caption = m_frame->rival.snapshot ? captionOf(m_frame->main) : "";
    if (m_frame->plane == m_view.plane)
        scene.probe = m_view.hover ? m_frame->probe : nullptr;
    else
        scene.panel.map.reset();
    return scene;
}

Scene RunController::rivalScene() const
{
    Scene scene{m_frame->info, nullptr,  m_frame->rival,           m_view.plane,
                m_view.region, m_layers, captionOf(m_frame->rival)};
    if (m_frame->plane != m_view.plane)
        scene.panel.map.reset();
    return scene;
}

bool RunController::isAtRest() const
{
    return m_frame == m_session.frame() && m_frame->upToDate && !m_edited && !m_frameIsDue && !m_detailsAreDue;
}

void RunController::open(Opening opening, Continuation done)
{
    reopen([opening = std::move(opening)](Opening& replaced) { replaced = opening; }, std::move(done));
}

void RunController::reopen(std::function<void(Opening&)> change, Continuation done)
{
    m_session.start("Preparing", [change = std::move(change), done = std::move(done)](
                                     Workbench& bench, const StopToken& stop, const ReportProgress&) {
        Opening opening = bench.opening();
        change(opening);
        if (opening.table)
            bench.open(opening, stop);
        return done;
    });
}

void RunController::togglePlay()
{
    m_session.send(&Workbench::togglePlay);
}

void RunController::step(bool forward)
{
    m_session.start(forward ? "Stepping" : "",
                    [forward](Workbench& bench, const StopToken& stop, const ReportProgress&) {
                        if (forward)
                            bench.stepForward(stop);
                        else
                            bench.stepBack();
                        return Continuation();
                    });
}

void RunController::seek(int step)
{
    if (m_frame->playing)
        m_session.send(&Workbench::pause);
    m_session.sendLatest("seek", [step](Workbench& bench) { bench.seek(step); });
}

void RunController::setPlane(const Plane& plane)
{
    m_view.plane = plane;
    m_view.hover.reset();
    setRegion(fittedRegion(*m_frame->info->overview, plane));
    emit planeChanged();
}

void RunController::setRegion(const Region& region)
{
    m_view.region = region;
    sendView();
}

void RunController::fit()
{
    if (m_frame->info)
        setRegion(fittedRegion(*m_frame->info->overview, m_view.plane, &snapshot()->context));
}

void RunController::setLayers(const Layers& layers)
{
    m_layers = layers;
    sendView();
}

void RunController::setHover(const std::optional<Eigen::Vector2f>& position)
{
    if (std::exchange(m_view.hover, position) != position)
        sendView();
}

void RunController::setRival(Rival rival, const std::string& name)
{
    m_view.rival = rival;
    m_view.rivalName = name;
    sendView();
    if (rival == Rival::Learner)
        fitRivals(name);
}

void RunController::fitRivals(const std::string& only)
{
    // A job for each, so that scores appear as they come. One cancellation stops them all.
    for (const Learner& learner : learners()) {
        if (only.empty() ? learner.kind != Learner::Kind::Rival : learner.name != only)
            continue;
        m_session.start("Trying " + learner.title,
                        [&learner](Workbench& bench, const StopToken& stop, const ReportProgress&) {
                            bench.fitRival(learner, stop);
                            return Continuation();
                        });
    }
}

void RunController::setStageVisible(bool visible)
{
    m_stageIsVisible = visible;
    sendView();
}

void RunController::setDistancesVisible(bool visible)
{
    m_view.wantsDistances = visible;
    sendView();
}

void RunController::select(int point)
{
    if (std::exchange(m_view.selected, point) != point)
        sendView();
}

void RunController::selectNext(int offset)
{
    if (const int points = snapshot() ? snapshot()->context.size() : 0; points > 0)
        select(hasSelection() ? (m_view.selected + offset + points) % points : 0);
}

void RunController::dragSelected(const Eigen::Vector2f& position)
{
    if (!hasSelection())
        return;
    if (!std::exchange(m_isDragging, true)) {
        m_playAfterDrop = m_frame->playing;
        m_timer.setInterval(dragFrameMilliseconds);
        m_session.send(&Workbench::pause);
    }
    const Eigen::RowVectorXf row =
        m_view.plane.moved(snapshot()->context.features.row(m_view.selected), position.x(), position.y());
    m_edited = std::make_shared<const Snapshot>(withPointMoved(*snapshot(), m_view.selected, row));
    m_session.sendLatest("preview",
                         [data = m_view.data, edited = m_edited](Workbench& bench) { bench.preview(data, *edited); });
    m_frameIsDue = true;
}

void RunController::dropSelected()
{
    m_timer.setInterval(frameMilliseconds);
    if (!std::exchange(m_isDragging, false) || !m_edited)
        return;
    commit(*m_edited);
    if (m_playAfterDrop)
        m_session.send(&Workbench::play);
}

void RunController::nudgeSelected(const Eigen::Vector2f& by)
{
    if (!hasSelection())
        return;
    dragSelected(m_view.plane.project(snapshot()->context).row(m_view.selected).head<2>().transpose() + by);
    dropSelected();
}

void RunController::addPoint(const Eigen::Vector2f& position, std::optional<int> label)
{
    if (!snapshot())
        return;
    // It starts as a real row, so that the columns which the plane hides have sensible values.
    const LabelledRows& rows = m_frame->info->overview->training;
    const int nearest = nearestRows(Matrix{{position.x(), position.y()}}, m_view.plane.project(rows), 1)[0].row;
    commit(withPointAdded(*snapshot(), m_view.plane.moved(rows.features.row(nearest), position.x(), position.y()),
                          label.value_or(rows.labels[nearest])));
    select(snapshot()->context.size() - 1);
}

void RunController::removeSelected()
{
    if (hasSelection())
        commit(withPointRemoved(*snapshot(), m_view.selected));
    select(-1);
}

void RunController::relabelSelected(std::optional<int> label)
{
    if (!hasSelection())
        return;
    const LabelledRows& context = snapshot()->context;
    commit(withPointRelabelled(*snapshot(), m_view.selected,
                               label.value_or(context.labels[m_view.selected] + 1) % context.classes));
}

void RunController::togglePin()
{
    if (hasSelection())
        commit(withPinToggled(*snapshot(), m_view.selected));
}

void RunController::takeFrame()
{
    const std::shared_ptr<const Frame> newest = m_session.frame();
    if (newest == m_frame)
        return;
    const bool newRun = std::exchange(m_frame, newest)->info != newest->info;
    if (newRun && m_frame->info->data != m_view.data)
        adoptData();
    if (newRun && m_view.rival == Rival::Learner &&
        !m_frame->rivals) // Training anew could take long, so it waits to be asked.
        setRival(Rival::None);
    if (newRun)
        emit runChanged();
    if (m_view.selected >= 0 && !hasSelection())
        select(-1);
    m_frameIsDue = true;
}

void RunController::poll()
{
    takeFrame();
    // Details come between two ticks, so that no single event draws everything and no frame is lost.
    if (m_detailsAreDue && m_sinceDetails.elapsed() >= detailMilliseconds) {
        m_sinceDetails.restart();
        QTimer::singleShot(1, Qt::PreciseTimer, this, [this] {
            m_detailsAreDue = false;
            emit detailsChanged();
        });
    }
    if (std::exchange(m_frameIsDue, false)) {
        m_detailsAreDue = true;
        emit frameChanged();
    }
    emit ticked();
}

void RunController::adoptData()
{
    const std::shared_ptr<const Dataset> old = std::exchange(m_view.data, m_frame->info->data);
    const bool keepsAxes = old && old->table == m_view.data->table && m_view.plane.column(0) != Plane::noColumn &&
                           m_view.plane.columns() == m_view.data->training.columns();
    m_view.selected = -1;
    m_edited.reset();
    m_isDragging = false;
    setPlane(keepsAxes ? m_view.plane : firstPlane(*m_frame->info->overview));
}

void RunController::sendView()
{
    m_view.wantsMap = m_stageIsVisible && m_layers.shading;
    m_session.sendLatest("view", [view = m_view](Workbench& bench) { bench.setView(view); });
    m_frameIsDue = true;
}

void RunController::commit(Snapshot edited)
{
    if (edited.context.size() == 0)
        return;
    m_edited = std::make_shared<const Snapshot>(std::move(edited));
    m_frameIsDue = true;

    m_session.send([this, data = m_view.data, sent = m_edited](Workbench& bench) {
        bench.commit(data, *sent);
        m_session.reply(bench, [this, sent] {
            if (m_edited == sent)
                m_edited.reset();
            m_frameIsDue = true;
        });
    });
}

bool RunController::hasSelection() const
{
    return snapshot() && m_view.selected >= 0 && m_view.selected < snapshot()->context.size();
}

} // namespace icd
