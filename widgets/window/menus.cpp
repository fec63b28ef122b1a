#include "widgets/window/menus.h"

#include "core/desktop/lessons/lesson.h"
#include "widgets/dialogs/devices_dialog.h"
#include "widgets/dialogs/help_dialogs.h"
#include "widgets/dialogs/queries_dialog.h"
#include "widgets/style/controls.h"
#include "widgets/style/save_dialogs.h"
#include <QClipboard>
#include <QFileDialog>
#include <QGuiApplication>
#include <QMenuBar>
#include <QMimeData>

namespace icd {

namespace {

/// One thing that the stage can show or hide.
struct LayerSwitch {
    const char* text;
    const char* shortcut;
    const char* tip;
    bool Layers::* shown;
};

std::span<const LayerSwitch> layerSwitches()
{
    static constexpr std::array<LayerSwitch, 8> switches{{
        {"Predictions", "1", "Shade each place by its prediction, and draw the boundary or the curve.",
         &Layers::shading},
        {"Hard shading", "2", "One flat colour per class, instead of fading where the model is in doubt.",
         &Layers::hardShading},
        {"Training rows", "3", "The small marks, which the points learn from.", &Layers::training},
        {"Test rows", "4", "The marks with black rims, which are only scored.", &Layers::test},
        {"Mistakes", "5", "Cross out the test rows that get the wrong class, or lie outside their intervals.",
         &Layers::mistakes},
        {"Trails", "6", "The way that each point has come from its start.", &Layers::trails},
        {"Gradient arrows", "7", "Where the last batch's gradient pushed each point.", &Layers::gradients},
        {"Plain slice", "8",
         "Hold the columns that the plane hides at their means, instead of taking them from nearby rows.",
         &Layers::slice},
    }};
    return switches;
}

} // namespace

Menus::Menus(QMainWindow& window, RunController& controller, Document& document, Exporter& exporter,
             const LessonPlayer& player, LessonShelf& shelf)
    : QObject(&window), m_window(window), m_controller(controller), m_document(document), m_exporter(exporter),
      m_player(player), m_shelf(shelf), m_ofTheRun(new QActionGroup(this))
{
    buildFileMenu();
    buildEditMenu();
    buildRunMenu();
    buildViewMenu();
    buildLessonsMenu();
    buildHelpMenu();
    enableWhatApplies();
    connect(&controller, &RunController::runChanged, this, &Menus::enableWhatApplies);
    connect(&player, &LessonPlayer::changed, this, &Menus::enableWhatApplies);
}

void Menus::enableWhatApplies()
{
    const bool hasRun = m_controller.frame().info != nullptr;
    const Card* card = m_player.card();
    for (QAction* action : std::as_const(m_needingRun))
        action->setEnabled(hasRun);
    for (QAction* action : std::as_const(m_needingPicture))
        action->setEnabled(hasRun && (card == nullptr || m_player.slide()));
    m_actions.saveAttempt->setEnabled(m_player.slide() && card->placesPoints());
    m_copyLesson->setEnabled(card != nullptr && m_player.lesson()->path.empty());
}

QAction* Menus::add(QMenu* menu, const QString& text, const QString& keys, const QString& tip,
                    const std::function<void()>& effect)
{
    QAction* action = menu->addAction(text);
    action->setObjectName(QString(text).remove('&').remove(u'…'));
    action->setShortcuts(QKeySequence::listFromString(keys));
    action->setStatusTip(tip);
    action->setToolTip(keys.isEmpty() ? tip : tip + " (" + action->shortcut().toString(QKeySequence::NativeText) + ")");
    menu->setToolTipsVisible(true);
    m_window.addAction(action); // So that its keys work while the menu bar is hidden.
    if (effect)
        connect(action, &QAction::triggered, this, effect);
    return action;
}

QAction* Menus::addToggle(QMenu* menu, const QString& text, const QString& keys, const QString& tip)
{
    QAction* action = add(menu, text, keys, tip);
    action->setCheckable(true);
    return action;
}

void Menus::buildFileMenu()
{
    QMenu* menu = m_window.menuBar()->addMenu("&File");
    m_actions.open =
        add(menu, "&Open…", "Ctrl+O",
            "Open a table, a saved run, a lesson or a benchmark's results. You can also drop one on the window.",
            [this] { m_document.askToOpen(); });
    QMenu* recent = menu->addMenu("Open &recent");
    connect(recent, &QMenu::aboutToShow, this, [this, recent] {
        recent->clear();
        for (const QString& path : Document::recentFiles())
            recent->addAction(QString(path).replace('&', "&&"), this, [this, path] { m_document.openFile(path); });
        if (recent->isEmpty())
            recent->addAction("Nothing yet")->setEnabled(false);
    });
    m_alwaysOn << add(menu, "Paste &cells", "Ctrl+V", "Open cells that you have copied from a spreadsheet.", [this] {
        if (const QMimeData* content = QGuiApplication::clipboard()->mimeData())
            m_document.openData(*content);
    });
    m_actions.gallery = add(menu, "&Examples…", "Ctrl+G", "Choose from a gallery of shapes and tables.",
                            [this] { m_document.showGallery(); });
    m_actions.paint = add(menu, "P&aint…", "Ctrl+B", "Make or change two-dimensional data with a brush.",
                          [this] { m_document.showPaintDialog(); });
    menu->addSeparator();
    m_needingRun << add(menu, "&Save run…", "Ctrl+S", "Save the data, the settings and the whole history in one file.",
                        [this] { m_document.askToSave(); });
    m_actions.exports = menu->addMenu("E&xport");
    buildExportMenu(m_actions.exports);
    add(menu, "&Predict a file…", "Ctrl+Shift+P", "Predict the rows of a file with an exported table.",
        [this] { askToPredict(); });
    menu->addSeparator();
    m_actions.models = add(menu, "&Models…", "Ctrl+M", "Choose or download a model.");
    add(menu, "&Devices…", "", "Choose the processor or a GPU, and see why one cannot be used.",
        [this] { askForDevice(); });
    m_alwaysOn << add(menu, "&Quit", "Ctrl+Q", "Close the program.", [this] { m_window.close(); });
}

void Menus::buildEditMenu()
{
    QMenu* menu = m_window.menuBar()->addMenu("&Edit");
    QAction* undo = add(menu, "&Undo", "Ctrl+Z", "Take back the last edit, restart or change of settings.",
                        [this] { m_controller.session().send(&Workbench::undo); });
    QAction* redo = add(menu, "&Redo", "Ctrl+Shift+Z; Ctrl+Y", "Bring back what was undone.",
                        [this] { m_controller.session().send(&Workbench::redo); });
    connect(&m_controller, &RunController::frameChanged, this, [this, undo, redo] {
        undo->setEnabled(m_controller.frame().canUndo);
        redo->setEnabled(m_controller.frame().canRedo);
    });
    menu->addSeparator();
    add(menu, "Select the &next point", "N", "Shift and the arrow keys then move it.",
        [this] { m_controller.selectNext(1); });
    add(menu, "Select the pre&vious point", "Shift+N", "Shift and the arrow keys then move it.",
        [this] { m_controller.selectNext(-1); });
    add(menu, "Select the next &mistake", "M",
        "A row that got the wrong class while it was held out, with the reasons for its prediction.",
        [this] { m_controller.selectNextMistake(); });
    add(menu, "&Add a point", "A", "At the cursor, or else in the middle of the stage.",
        [this] { m_controller.addPoint(m_controller.view().hover.value_or(m_controller.view().region.centre())); });
    add(menu, "&Delete the point", "Del", "Remove the selected point from the context.",
        [this] { m_controller.removeSelected(); });
    add(menu, "Re&label the point", "L", "Give the selected point the next class.",
        [this] { m_controller.relabelSelected(); });
    add(menu, "&Pin or unpin the point", "P", "A pinned point stays where it is while the others learn.",
        [this] { m_controller.togglePin(); });
}

void Menus::buildRunMenu()
{
    QMenu* menu = m_window.menuBar()->addMenu("&Run");
    PlayerActions& player = m_actions.player;
    player.play = add(menu, "&Play or pause", "Space", "Distil, or replay what has been distilled.",
                      [this] { m_controller.togglePlay(); });
    player.stepForward =
        add(menu, "Step &forward", ".; PgDown", "Go one step on.", [this] { m_controller.step(true); });
    player.stepBack = add(menu, "Step &back", ",; PgUp", "Go one step back.", [this] { m_controller.step(false); });
    player.toStart = add(menu, "To the &start", "Home", "Show the starting rows.", [this] { m_controller.seek(0); });
    add(menu, "To the b&est step", "End", "Show the step that did best on validation rows.",
        [this] { m_controller.seek(m_controller.frame().bestStep); });
    m_actions.faster = add(menu, "F&aster", "]", "Play faster.");
    m_actions.slower = add(menu, "Sl&ower", "[", "Play more slowly.");
    menu->addSeparator();
    player.resumeHere = add(menu, "Resume from &here", "R", "Drop the later steps, and learn on from the one on show.",
                            [this] { m_controller.session().send(&Workbench::resumeHere); });
    player.reset = add(menu, "&Reset", "Ctrl+R", "Start again from the same rows.",
                       [this] { m_controller.reopen([](Opening&) {}); });
    add(menu, "&New seed", "Ctrl+N", "Add a run from another start, on the same split.", [this] {
        m_controller.reopen([](Opening& opening) {
            opening.request.seed = (opening.request.seed + 1) % std::numeric_limits<int>::max();
        });
    });
    m_needingRun << add(menu, "&Compare with rivals", "C",
                        "Train XGBoost, a random forest and other contexts on the same split.",
                        [this] { m_controller.fitBaselines(); });
    m_needingRun << (m_actions.otherSizes = add(menu, "Ho&w few points do I need?", "W",
                                                "Add runs with fewer points and with more to the shelf.",
                                                [this] { m_controller.tryOtherSizes(); }));
}

void Menus::buildViewMenu()
{
    QMenu* menu = m_window.menuBar()->addMenu("&View");
    m_actions.settings = addToggle(menu, "&Settings", "S", "Show the label, the model and the run's settings.");
    m_actions.details =
        addToggle(menu, "&Details", "D", "Show the findings, the slices, the rows, the decision and the other runs.");
    m_actions.table = addToggle(menu, "&Table", "T", "Show the points as a table under the stage.");
    m_actions.nextTab = add(menu, "&Next view", "V", "Go round the views that Details shows.");
    add(menu, "Side by side with &random rows", "B", "Show or hide the same data under equally many random rows.",
        [this] {
            m_controller.setBaseline(m_controller.view().baseline == Baseline::None ? Baseline::RandomRows
                                                                                    : Baseline::None);
        });
    QMenu* layers = m_actions.layersMenu = menu->addMenu("&Layers");
    for (const LayerSwitch& layer : layerSwitches()) {
        QAction* action = m_actions.layers.emplace_back(addToggle(layers, layer.text, layer.shortcut, layer.tip));
        action->setChecked(m_controller.layers().*layer.shown);
        connect(action, &QAction::toggled, this, [this, shown = layer.shown](bool isOn) {
            Layers changed = m_controller.layers();
            changed.*shown = isOn;
            m_controller.setLayers(changed);
        });
    }
    layers->addSeparator();
    QMenu* beside = layers->addMenu("&Beside the stage");
    connect(beside, &QMenu::aboutToShow, this, [this, beside] { listWhatCanStandBeside(*beside); });
    menu->addSeparator();
    const auto zoom = [this](float factor) {
        m_controller.setRegion(m_controller.view().region.scaled(factor, m_controller.view().region.centre()));
    };
    add(menu, "Zoom &in", "+; =", "Look closer. The mouse wheel does it too.", [zoom] { zoom(0.8F); });
    add(menu, "Zoom &out", "-", "See more of the plane.", [zoom] { zoom(1.25F); });
    add(menu, "&Fit", "F", "Bring the data and the points into view.", [this] { m_controller.fit(); });
    menu->addSeparator();
    m_actions.dark = addToggle(menu, "Dar&k theme", "Ctrl+D", "Light on dark, for a dim room.");
    m_actions.presenter =
        addToggle(menu, "&Presenter mode", "F5; F11", "Full screen, with large marks and text. Esc ends it.");
    m_actions.escape =
        add(menu, "&Back out", "Esc", "Stop a job, hide a message, drop the selection, or end presenter mode.");
}

void Menus::listWhatCanStandBeside(QMenu& menu)
{
    menu.clear();
    const auto offer = [&](const QString& text, Baseline baseline, const std::string& name = {}) {
        QAction* action = menu.addAction(text, this, [=, this] { m_controller.setBaseline(baseline, name); });
        action->setCheckable(true);
        action->setChecked(m_controller.view().baseline == baseline && m_controller.view().baselineName == name);
    };
    const Frame& frame = m_controller.frame();
    offer("Nothing", Baseline::None);
    offer("As many random rows", Baseline::RandomRows);
    offer("The starting points", Baseline::StartingRows);
    if (frame.shelf && frame.shelf->compared >= 0)
        offer("The compared run", Baseline::ComparedRun);
    menu.addSection("The same points, read by");
    for (const CatalogueEntry& entry : catalogue()) {
        if (frame.info && entry.name != frame.info->modelName && !findWeights(entry).empty())
            offer(qs(entry.title), Baseline::OtherModel, entry.name);
    }
    menu.addSection("A rival");
    for (const Learner& learner : learners()) {
        if (learner.kind == Learner::Kind::Baseline || learner.kind == Learner::Kind::Further)
            offer(qs(learner.title), Baseline::Learner, learner.name);
    }
}

void Menus::buildHelpMenu()
{
    QMenu* menu = m_window.menuBar()->addMenu("&Help");
    add(menu, "&Keys", "F1", "List the keyboard shortcuts.", [this] { showKeys(m_window); });
    add(menu, "&Glossary", "", "What the words of the lessons mean.", [this] { showGlossary(m_window); });
    add(menu, "&About", "", "Version, credits and licence.", [this] { showAbout(m_window); });
}

void Menus::askForDevice()
{
    m_controller.session().start(
        "Trying the devices", [this](Workbench& bench, const StopToken&, const ReportProgress&) {
            return [this, entries = listDevices(), inUse = bench.device()] {
                present(new DevicesDialog(entries, inUse, &m_window), [this](const DevicesDialog& dialog) {
                    m_controller.session().send([chosen = dialog.chosen()](Workbench& own) { own.useDevice(chosen); });
                });
            };
        });
}

void Menus::askToPredict()
{
    const QString tables = QString("Tables (%1);;All files (*)").arg(tablePatterns);
    const QString context =
        QFileDialog::getOpenFileName(&m_window, "1 of 3: the exported table to predict with", m_lastExport, tables);
    const QString queries = context.isEmpty() ? ""
                                              : QFileDialog::getOpenFileName(&m_window, "2 of 3: the rows to predict",
                                                                             QFileInfo(context).path(), tables);
    if (queries.isEmpty())
        return;
    present(
        new QueriesDialog(context, queries, &m_window), [this, file = QFileInfo(queries)](const QueriesDialog& dialog) {
            PredictionJob job = dialog.job();
            job.out = askForSavePath(&m_window, "3 of 3: where to write the predictions",
                                     file.dir().filePath(file.baseName() + "-predictions.csv"), writtenTableFilters())
                          .toStdString();
            if (!job.out.empty())
                m_exporter.predict(job);
        });
}

} // namespace icd
