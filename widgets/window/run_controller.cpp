#include "widgets/window/run_controller.h"

#include "widgets/style/controls.h"

namespace icd {
namespace {

constexpr int detailMilliseconds = 200;

/// The score comes first, since a narrow stage cuts the end off.
QString captionOf(const Pane& pane)
{
    const bool isRegression = pane.snapshot && pane.snapshot->context.isRegression();
    const QString score =
        pane.evaluation ? scoreText(pane.evaluation->scores.named(isRegression ? "r2" : "accuracy")) : "…";
    return (isRegression ? "R² " : "Accuracy ") + score + " · " + qs(pane.title);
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
    scene.pane.snapshot = snapshot();
    scene.selected = m_view.selected;
    scene.caption = m_frame->baseline.snapshot ? captionOf(m_frame->main) : "";
    scene.showsKey = true;
    scene.colouring = m_frame->colouring;
    scene.onlyClass = m_onlyClass;
    scene.selection = m_view.selection;
    if (m_frame->explanation && m_frame->explanation->row == m_view.row)
        scene.explanation = m_frame->explanation;
    if (m_frame->plane == m_view.plane)
        scene.probe = m_view.hover ? m_frame->probe : nullptr;
    else
        scene.pane.map.reset();
    return scene;
}

Scene RunController::baselineScene() const
{
    Scene scene{m_frame->info, nullptr,  m_frame->baseline,           m_view.plane,
                m_view.region, m_layers, captionOf(m_frame->baseline)};
    scene.colouring = m_frame->colouring;
    scene.onlyClass = m_onlyClass;
    scene.selection = m_view.selection;
    if (m_frame->plane != m_view.plane)
        scene.pane.map.reset();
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
        if (opening.inputs.table || opening.inputs.parents)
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
    m_view.hoveredRow = -1;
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

void RunController::setHover(const std::optional<Eigen::Vector2f>& position, int row)
{
    changeView([&](ViewRequest& view) {
        view.hover = position;
        view.hoveredRow = isRealRow(row) ? row : -1;
    });
}

void RunController::changeView(const std::function<void(ViewRequest&)>& change)
{
    const ViewRequest before = m_view;
    change(m_view);
    if (m_view != before)
        sendView();
}

void RunController::isolate(int label)
{
    m_onlyClass = m_view.data && label < m_view.data->training.labels.strataCount() ? label : -1;
    m_frameIsDue = true;
}

void RunController::setBaseline(Baseline baseline, const std::string& name)
{
    m_view.baseline = baseline;
    m_view.baselineName = name;
    sendView();
    if (baseline == Baseline::Learner)
        fitBaselines(name);
    if (baseline != Baseline::None)
        emit stageWanted();
}

void RunController::setPictureWidth(int width)
{
    m_pictureWidth = width;
    m_frameIsDue = true;
}

void RunController::tryRuns(std::function<std::vector<Request>(const Run&)> requestsFor)
{
    m_session.start("Preparing", [requestsFor = std::move(requestsFor)](Workbench& bench, const StopToken& stop,
                                                                        const ReportProgress&) {
        bench.tryRuns(requestsFor(bench.run()), stop);
        return Continuation();
    });
}

void RunController::tryModel(const std::string& name)
{
    tryRuns([name](const Run& run) {
        Request request = run.request();
        request.model = name;
        return std::vector{request};
    });
}

void RunController::tryOtherSeeds()
{
    std::uint64_t latest = 0;
    for (const ShelvedRun& run : m_frame->shelf ? m_frame->shelf->runs : std::vector<ShelvedRun>())
        latest = std::max(latest, run.seed);
    tryRuns([latest](const Run& run) {
        std::vector<Request> requests(3, run.request());
        for (std::uint64_t seed = std::max(latest, run.request().seed); Request & request : requests)
            request.seed = ++seed % std::numeric_limits<int>::max();
        return requests;
    });
}

void RunController::tryOtherSizes()
{
    tryRuns(requestsOfOtherSizes);
}

void RunController::fitBaselines(const std::string& only)
{
    // A job for each, so that scores appear as they come. One cancellation stops them all.
    for (const Learner& learner : learners()) {
        if (only.empty() ? learner.kind != Learner::Kind::Baseline : learner.name != only)
            continue;
        m_session.start("Trying " + learner.title,
                        [&learner](Workbench& bench, const StopToken& stop, const ReportProgress&) {
                            bench.fitBaseline(learner, stop);
                            return Continuation();
                        });
    }
}

void RunController::setStageVisible(bool visible)
{
    m_view.showsStage = visible;
    sendView();
}

void RunController::selectRows(std::vector<int> rows, const QString& name)
{
    std::erase_if(rows, [this](int row) { return !isRealRow(row); }); // A view may still show the last table.
    const int only = rows.size() == 1 ? rows[0] : -1;
    m_selectionName = name;
    std::ranges::sort(rows);
    m_view.selection = rows.empty() ? nullptr : std::make_shared<const std::vector<int>>(std::move(rows));
    explainRow(only);
}

void RunController::explainRow(int row)
{
    m_view.selected = -1;
    m_view.row = isRealRow(row) ? row : -1;
    m_view.whatIf.clear();
    sendView();
}

void RunController::selectNextMistake()
{
    if (!m_frame->weaknesses || m_frame->weaknesses->mistakes.empty())
        return;
    const std::vector<int>& mistakes = m_frame->weaknesses->mistakes;
    const auto now = std::ranges::find(mistakes, m_view.row);
    selectRows({mistakes.end() - now <= 1 ? mistakes[0] : now[1]});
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

void RunController::takeFrame()
{
    const std::shared_ptr<const Frame> newest = m_session.frame();
    if (newest == m_frame)
        return;
    const bool newRun = std::exchange(m_frame, newest)->info != newest->info;
    if (newRun && m_frame->info->data != m_view.data)
        adoptData();
    if (newRun && m_view.baseline == Baseline::Learner &&
        !m_frame->baselines) // Training anew could take long, so it waits to be asked.
        setBaseline(Baseline::None);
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
    const Overview& overview = *m_frame->info->overview;
    if (!old || old->table != m_view.data->table) {
        m_onlyClass = -1;
        m_pictureWidth = overview.pixels.guessedWidth();
        m_view.slicedColumn.reset();
        m_view.colouredColumn = m_view.comparedRun = -1;
        m_view.rowQuery.reset();
    }
    m_view.selected = m_view.row = -1;
    m_view.selection.reset();
    m_view.whatIf.clear();
    m_edited.reset();
    m_isDragging = false;
    if (old && old->table == m_view.data->table && std::ranges::count(overview.projections, m_view.plane) > 0) {
        sendView(); // The same map, as far as it has been zoomed too.
        emit planeChanged();
        return;
    }
    setPlane(keepsAxes ? overview.planeOf(m_view.plane.column(0), m_view.plane.column(1)) : overview.firstPlane);
}

void RunController::sendView()
{
    m_view.wantsMap = m_layers.shading;
    m_view.slices = m_layers.slice;
    m_session.sendLatest("view", [view = m_view](Workbench& bench) { bench.setView(view); });
    m_frameIsDue = true;
}

bool RunController::isRealRow(int row) const
{
    return m_view.data && row >= 0 && row < RealRows(*m_view.data).count();
}

bool RunController::hasSelection() const
{
    return snapshot() && m_view.selected >= 0 && m_view.selected < snapshot()->context.size();
}

} // namespace icd
