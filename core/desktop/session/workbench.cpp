#include "core/desktop/session/workbench.h"

#include "core/data/writing/export_paths.h"
#include "core/desktop/session/analysis.h"
#include "core/desktop/session/edits.h"
#include "core/nn/tensors/gpus.h"
#include "core/pipeline/pipeline.h"
#include "core/pipeline/saving/run_file.h"
#include <bit>

namespace icd {
namespace {

constexpr double secondsWorthKeeping = 30; // A quicker run is soon made again from its file.

/// Unless it asks for another split.
Request keepingSplit(Request request, const Request& earlier)
{
    if (request.split != earlier.split)
        return request;
    request.split.seed = earlier.splitSeed() == request.seed ? std::nullopt : std::optional(earlier.splitSeed());
    request.split.recipe =
        earlier.splitRecipe() == request.recipe ? std::nullopt : std::optional(earlier.splitRecipe());
    return request;
}

} // namespace

Workbench::Workbench(std::string device, std::function<void(const Note&)> notify)
    : m_models(std::move(device)), m_notify(std::move(notify))
{
    keepGpuOpen();
}

void Workbench::open(const Opening& opening, const StopToken& stop)
{
    const Inputs inputs = readInputs(opening.request, opening.inputs, {}, {}, stop);
    const bool isRestart = m_run && m_run->setup().inputs.table == inputs.table;
    const Request request = isRestart ? keepingSplit(opening.request, m_run->request()) : opening.request;
    const NamedModel named = m_models.openAfresh(modelFor(request, inputs));
    auto run = std::make_unique<Run>(startRun(request, inputs, named, stop, m_run.get()));
    const bool isOther = isRestart && (request != m_run->request() || named.sha256 != m_run->model().sha256);
    const bool plays = isOther && (m_playing || (m_run->isFinished() && m_history->last()->step > 0));
    const bool keepsEarlier =
        isOther || (isRestart && (m_history->isEditedBy(maxSteps) || m_run->seconds() > secondsWorthKeeping));
    if (keepsEarlier)
        shelve();
    replaceRun(std::move(run), opening.origin);
    m_savePath = isRestart && !keepsEarlier ? m_savePath : "";
    if (plays)
        play();
}

void Workbench::openSaved(const std::string& path, const std::string& spareModel, bool insist)
{
    const SavedRun saved = loadRun(path);
    const std::string spare = modelFor(spareModel == voteModelName ? automaticModel : spareModel, saved.data->training);
    std::optional<NamedModel> chosen;
    try {
        chosen =
            reopenModel(insist && (spareModel == voteModelName) == saved.settings.forVote ? spareModel : automaticModel,
                        saved.model, device());
    } catch (const InputError& absent) {
        chosen = m_models.openAfresh(spare);
        m_notify({absent.note().code,
                  fmt::format("{}, so the run is shown with {} instead", absent.note().cause, chosen->title),
                  absent.note().remedy});
    }
    // A recovered run is still unsaved work. It moves into this program's own recovery file.
    const bool isRecovered = isAbandoned(path);
    replaceRun(std::make_unique<Run>(saved, *chosen), isRecovered ? Origin::ByHand : Origin::File);
    if (m_run->isFinished())
        seek(m_run->best().step);
    else
        show(m_run->history().last());

    m_savePath = isRecovered ? "" : path;
    if (!isRecovered) {
        markSafe(path);
        return;
    }
    try {
        m_autosave.saveNow(*m_run);
        discardIfAbandoned(path);
    } catch (const Error& error) {
        m_notify(error.note());
    }
}

Opening Workbench::opening() const
{
    return m_run ? Opening{m_run->request(), m_run->setup().inputs, m_origin} : Opening();
}

void Workbench::adjust(const Adjustment& adjustment)
{
    if (!m_run || adjustment.appliedTo(m_run->settings()) == m_run->settings())
        return;
    Memento before = memento();
    const bool wasFinished = m_run->isFinished();
    m_concluding.reset();
    const bool atLast = m_shown == m_run->history().last();
    m_run->adjust(adjustment);
    m_undo.push(std::move(before));
    showSettings();
    m_history = std::make_shared<const History>(m_run->history());
    show(atLast || wasFinished != m_run->isFinished() ? m_history->last() : m_history->at(m_shown->step));
}

void Workbench::decide(const std::shared_ptr<const Dataset>& data, const Decision& decision)
{
    if (!m_run || data != m_run->data() || decision == m_run->decision())
        return;
    m_run->setDecision(decision);
    m_observer.redecide();
    m_version = ++m_lastId;
    m_shelfViewIsFresh = false;
}

void Workbench::save(const std::string& path)
{
    refuseToOverwriteSource(*run().data()->table, path);
    saveRun(m_run->saved(), path);
    m_savePath = path;
    markSafe(path);
}

void Workbench::noteExport()
{
    if (run().isFinished() && m_origin == Origin::File && m_shown->step == m_run->best().step)
        markSafe();
}

void Workbench::markSafe(const std::string& savePath)
{
    if (savePath.empty())
        m_exportedVersions.insert(m_version);
    else
        m_savedVersions[savePath] = m_version;
    m_autosave.discard();
}

bool Workbench::isUnsaved() const
{
    const bool isWork = m_origin == Origin::ByHand ||
                        (m_origin == Origin::File && (m_run->seconds() > secondsWorthKeeping ||
                                                      !m_run->decision().isPlain() || m_history->isEditedBy(maxSteps)));
    return isWork && !m_exportedVersions.contains(m_version) &&
           std::ranges::none_of(m_savedVersions, [&](const auto& saved) { return saved.second == m_version; });
}

void Workbench::preview(const std::shared_ptr<const Dataset>& data, const Snapshot& edited)
{
    m_playing = false;
    if (m_run && data == m_run->data())
        show(std::make_shared<const Snapshot>(edited));
}

void Workbench::commit(const std::shared_ptr<const Dataset>& data, const Snapshot& edited, const StopToken& stop)
{
    if (!m_run || data != m_run->data())
        return;
    show(m_history->at(edited.step)); // In place of any preview, should the edit be refused.
    const SnapshotPtr unedited = m_shown;
    Memento before = memento();
    m_run->edit(edited.step, edited.context, edited.pinned, stop, edited.twin);
    m_undo.push(std::move(before));
    m_origin = m_origin == Origin::Example ? Origin::ByHand : m_origin;
    noteChange();
    m_lastEdit = {unedited, m_shown};
}

void Workbench::addPointFor(const std::shared_ptr<const Dataset>& data, const std::vector<int>& rows,
                            const StopToken& stop)
{
    pause();
    if (m_run && data == m_run->data())
        commit(data, withPointForRows(*m_shown, *data, rows), stop);
}

void Workbench::undo()
{
    if (m_undo.canUndo())
        restore(m_undo.undo(memento()));
}

void Workbench::redo()
{
    if (m_undo.canRedo())
        restore(m_undo.redo(memento()));
}

void Workbench::setView(const ViewRequest& view)
{
    m_view.showsStage = view.showsStage;
    if (!m_run || view.data != m_run->data())
        return;
    m_shelfViewIsFresh = m_shelfViewIsFresh && view.comparedRun == m_view.comparedRun;
    m_view = view;
    std::optional<NamedModel> baseline;
    if (view.baseline == Baseline::OtherModel) {
        try {
            NamedModel other = m_models.open(view.baselineName);
            other.model.checkFits(1, view.data->training);
            baseline = std::move(other);
        } catch (const InputError& unusable) {
            m_notify(unusable.note());
        }
    }
    m_observer.request(view, baseline);
}

void Workbench::fitBaseline(const Learner& learner, const StopToken& stop)
{
    if (m_run && !m_observer.fitBaseline(learner, stop))
        m_notify({"learner-left-out",
                  fmt::format("This table cannot have {} as a rival, since {}", learner.title, learner.limit)});
}

Frame Workbench::frame() const
{
    Frame frame;
    if (!m_run)
        return frame;
    frame.info = m_info;
    frame.history = m_history;
    m_observer.describe(frame);
    const Distiller& distiller = m_run->distiller();
    frame.phase = distiller.schedule().phase;
    frame.bestStep = m_run->best().step;
    frame.finalStep = std::max(m_history->last()->step, distiller.schedule().step + m_run->stepsLeft());
    const DistillSettings& settings = m_run->settings();
    const bool mayStopEarly = settings.choosesPoints || (settings.patience > 0 && settings.patience < settings.steps);
    frame.isEndKnown = !m_run->isAgainstTheClock() && (frame.phase != Phase::Learning || !mayStopEarly);
    if (!frame.isEndKnown) // In strides, so that the timeline does not tremble.
        frame.finalStep =
            std::min<int>(frame.finalStep, static_cast<int>(std::bit_ceil(64U + m_history->last()->step * 5U / 4)));
    frame.seconds = m_run->seconds();
    frame.secondsLeft = m_run->secondsLeft() < 0 || !frame.isEndKnown
                            ? -1
                            : std::max(m_run->secondsLeft(), m_run->stepsLeft() * m_paceSeconds);
    if (m_run->settings().minutes > 0) // Drawing slows the steps, but does not count towards the limit.
        frame.secondsLeft =
            std::min(frame.secondsLeft, std::max(0.0, 60 * m_run->settings().minutes - m_run->seconds()));
    frame.decision = m_run->decision();
    frame.playing = m_playing;
    frame.isPreparing = m_playing && ((m_run->needsPreparing() && !(m_run->isWarmingUp() && m_view.showsStage)) ||
                                      (m_run->needsConcluding() && m_shown == m_history->last()));
    if (frame.isPreparing)
        frame.activity = m_run->isFinished() ? "Learning from every row"
                         : m_run->teacher()  ? "Choosing the size"
                                             : "Fitting the teacher";
    frame.canUndo = m_undo.canUndo();
    frame.canRedo = m_undo.canRedo();
    frame.unsaved = isUnsaved();
    frame.teacherScores = m_run->setup().teacherScores;
    frame.findings = m_analysis.findings;
    frame.findingsAreFresh = frame.findings && m_analysed == m_shown;
    m_slicer.describe(frame);
    frame.shelf = m_shelfView;
    frame.unsavedShelvedRun = m_shelf.firstWithUnsavedEdits();
    frame.waitingRuns = static_cast<int>(m_waitingRuns.size());
    frame.savePath = m_savePath;
    return frame;
}

const Run& Workbench::run() const
{
    if (!m_run)
        throw Error("nothing-open", "Nothing is open yet", "open a table or an example first");
    return *m_run;
}

void Workbench::useDevice(Device chosen)
{
    if (chosen == device())
        return;
    std::unique_ptr<Run> moved =
        m_run ? std::make_unique<Run>(m_run->saved(), movedTo(m_run->model(), chosen)) : nullptr;
    m_models.useDevice(chosen);
    if (!moved)
        return;
    const int step = m_shown->step;
    install(std::move(moved), m_origin);
    seek(step);
}

Memento Workbench::memento() const
{
    return {m_run->saved(), m_run->model(), m_shown->step, m_origin, m_savePath, m_runId, m_version};
}

void Workbench::replaceRun(std::unique_ptr<Run> run, Origin origin)
{
    if (m_run)
        m_undo.push(memento());
    install(std::move(run), origin);
    m_runId = m_version = ++m_lastId;
    m_autosave.discard();
    seek(0);
}

void Workbench::restore(const Memento& memento)
{
    SavedRun earlier = memento.run;
    if (!earlier.teacher && earlier.data == m_run->data()) // It was fitted meanwhile.
        std::tie(earlier.teacher, earlier.teacherScores) = std::tie(m_run->teacher(), m_run->setup().teacherScores);
    auto run = std::make_unique<Run>(earlier, movedTo(memento.model, device()));
    if (memento.runId != m_runId)
        shelve();
    const std::optional<RunShelf::Entry> shelved = m_shelf.take(memento.runId);
    install(std::move(run), memento.origin);
    m_runId = memento.runId;
    m_version = memento.version;
    m_savePath = memento.savePath;

    seek(memento.shownStep);
    if (shelved && shelved->findings && shelved->memento.version == m_version &&
        shelved->memento.shownStep == m_shown->step) {
        m_analysis = {*shelved->findings};
        m_analysed = m_shown;
        if (m_analysis.findings)
            m_observer.adopt(*m_analysis.findings);
    }
}

void Workbench::install(std::unique_ptr<Run> run, Origin origin)
{
    const std::shared_ptr<const Dataset>& data = run->data();
    const NamedModel& named = run->model();
    if (m_run && m_run->setup().inputs.table != run->setup().inputs.table)
        pause(); // The waiting runs were asked of the other table.
    const bool keepsMap =
        m_info && haveSameSplit(*m_info->data, *data) && m_info->data->training.columns() == data->training.columns();
    auto overview =
        m_info && m_info->data == data
            ? m_info->overview
            : std::make_shared<const Overview>(makeOverview(*data, keepsMap ? m_info->overview.get() : nullptr));
    if (!m_info || m_info->data != data) {
        const bool showsStage = m_view.showsStage;
        m_view = {};
        m_view.data = data;
        m_view.showsStage = showsStage;
        m_slicer = {};
    }
    m_info = std::make_shared<const RunInfo>(
        RunInfo{data, std::move(overview), run->settings(), named.name, named.title, named.attribution(),
                named.model.info(), named.model.device(), run->notes(), m_models.deviceNotes(), run->request()});
    m_teaching.reset();
    m_wholeTable.reset();
    m_concluding.reset();
    m_analyst.drop();
    m_analysis = {};
    m_analysed.reset();
    m_shelf.keepOnly(run->setup().inputs.table);
    m_shelfView.reset();

    m_shelfViewIsFresh = false;
    m_run = std::move(run);
    m_origin = origin;
    if (m_info->settings.points != m_run->points())
        showSettings();
    m_history = std::make_shared<const History>(m_run->history());
    m_paceSeconds = 0;
    m_observer.watch(*m_run, *m_info->overview);
}

void Workbench::show(SnapshotPtr snapshot)
{
    m_shown = std::move(snapshot);
    m_observer.show(m_shown);
}

void Workbench::showSettings()
{
    RunInfo info = *m_info;
    info.settings = m_run->settings();
    info.settings.points = m_run->points();
    info.request = m_run->request();
    m_info = std::make_shared<const RunInfo>(std::move(info));
}

void Workbench::noteChange()
{
    m_concluding.reset();
    if (m_run->isFinished() && m_info->settings.points != m_run->points())
        showSettings();
    m_history = std::make_shared<const History>(m_run->history());
    show(m_history->last());
    m_version = ++m_lastId;
    if (m_origin != Origin::Example)
        notify(m_autosave.saveIfDue(*m_run));
}

void Workbench::notify(const Notes& notes) const
{
    std::ranges::for_each(notes, m_notify);
}

} // namespace icd
