#include "widgets/window/main_window.h"

#include "widgets/dialogs/models_dialog.h"
#include "widgets/lessons/lesson_view.h"
#include "widgets/panels/settings_panel.h"
#include "widgets/style/theme.h"
#include "widgets/window/menus.h"
#include "widgets/window/workspace.h"

#include "widgets/style/icons.h"
#include "widgets/window/key_guard.h"
#include <QApplication>
#include <QCloseEvent>
#include <QFileInfo>
#include <QHeaderView>
#include <QMenuBar>
#include <QMimeData>
#include <QScreen>
#include <QSettings>
#include <QToolBar>

namespace icd {
namespace {

constexpr double presenterMagnification = 1.7;

QList<QAction*> rememberedToggles(const Menus::Actions& actions)
{
    return actions.layers + QList{actions.settings, actions.table, actions.dark};
}

} // namespace

MainWindow::Styling::Styling()
{
    applyTheme(false);
}

MainWindow::MainWindow(std::string device, int threads)
    : m_controller(std::move(device), threads), m_document(m_controller, *this), m_player(m_controller),
      m_exporter(m_controller, m_player),
      m_menus(new Menus(*this, m_controller, m_document, m_exporter, m_player, m_shelf)), m_messages(new MessageBar),
      m_activity(new ActivityBar), m_models(new ModelsDialog(catalogue(), this))
{
    const Menus::Actions& actions = m_menus->actions();
    new KeyGuard(this);
    SettingsPanel* settings = m_settings = new SettingsPanel(m_controller);
    auto* timeline = new TimelineBar(m_controller, actions.player);
    m_workspace = new Workspace(m_controller, settings, actions.layersMenu);
    m_menus->setStage(m_workspace->stage());
    setCentralWidget(new QWidget);
    auto* column = new QVBoxLayout(centralWidget());
    column->setContentsMargins(0, 0, 0, 0);
    column->setSpacing(0);

    column->addWidget(m_workspace, 1);
    column->addWidget(m_lessons = new LessonView(m_player, m_shelf, actions.saveAttempt), 1);

    column->addWidget(m_timeline = timeline);
    m_lessons->hide();
    m_messages->floatOver(centralWidget());
    buildToolBar();
    setAcceptDrops(true);
    setWindowTitle("ICD Explorer");

    connect(settings, &SettingsPanel::labelChosen, &m_document, &Document::chooseLabel);
    connect(settings, &SettingsPanel::columnsRequested, &m_document, &Document::showColumns);
    connect(settings, &SettingsPanel::restartRequested, this,
            [this](const std::function<void(Opening&)>& change) { m_controller.reopen(change); });
    connect(settings, &SettingsPanel::modelsRequested, actions.models, &QAction::trigger);
    connect(actions.faster, &QAction::triggered, timeline, [timeline] { timeline->changeSpeed(1); });
    connect(actions.slower, &QAction::triggered, timeline, [timeline] { timeline->changeSpeed(-1); });
    connect(&m_controller, &RunController::runChanged, this, &MainWindow::followRun);
    connectViewActions();
    connectMessages();
    connectLessons();

    const QSettings remembered;
    resize(QSize(1366, 768).boundedTo(screen()->availableSize()).expandedTo({1280, 720}));
    restoreGeometry(remembered.value("layout/geometry").toByteArray());
    m_workspace->setDividers(remembered.value("layout/dividers").toList());
    for (QAction* toggle : rememberedToggles(actions))
        toggle->setChecked(remembered.value("layout/" + toggle->objectName(), toggle->isChecked()).toBool());
    applyTheme(actions.dark->isChecked());
    focusStage();
}

MainWindow::~MainWindow()
{
    // The views and dialogs refer to the members, which would otherwise go first.
    qDeleteAll(findChildren<QDialog*>(Qt::FindDirectChildrenOnly));
    delete takeCentralWidget();
}

void MainWindow::setDarkTheme(bool dark)
{
    m_menus->actions().dark->setChecked(dark);
}

void MainWindow::closeEvent(QCloseEvent* event)
{
    const std::shared_ptr<const Frame> frame = m_controller.session().frame();
    if (!m_mayClose && (frame->unsaved || frame->unsavedShelvedRun >= 0)) {
        event->ignore();
        m_document.protectWork([this] {
            m_mayClose = true;
            QTimer::singleShot(0, this, &QWidget::close);
        });
        return;
    }
    m_menus->actions().presenter->setChecked(false);
    QSettings remembered;
    remembered.setValue("layout/geometry", saveGeometry());
    remembered.setValue("layout/dividers", m_workspace->dividers());
    for (const QAction* toggle : rememberedToggles(m_menus->actions()))
        remembered.setValue("layout/" + toggle->objectName(), toggle->isChecked());
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event)
{
    if (event->mimeData()->hasUrls() || event->mimeData()->hasText())
        event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event)
{
    m_document.openData(*event->mimeData());
}

void MainWindow::buildToolBar()
{
    const Menus::Actions& actions = m_menus->actions();
    m_toolBar = addToolBar("Tools");
    m_toolBar->setMovable(false);
    m_toolBar->toggleViewAction()->setVisible(false);
    m_toolBar->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    m_toolBar->setIconSize({20, 20});
    m_toolBar->setContentsMargins(4, 2, 4, 3);
    QAction* exports = actions.exports->menuAction();
    exports->setToolTip("Save a report, the distilled table, pictures or a web page.");
    for (const auto& [action, symbol] : {std::pair(actions.open, Symbol::Open),
                                         {actions.gallery, Symbol::Examples},
                                         {actions.paint, Symbol::Paint},
                                         {actions.lessons, Symbol::Lessons},
                                         {actions.details, Symbol::Details},
                                         {actions.settings, Symbol::Settings},
                                         {exports, Symbol::Export}}) {
        action->setIcon(iconOf(symbol));
        action->setIconVisibleInMenu(false);
    }
    m_toolBar->addActions({actions.open, actions.gallery, actions.paint, actions.lessons});
    auto* middle = new QWidget; // Jobs come and go here, where they move nothing.
    middle->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    auto* room = new QHBoxLayout(middle);
    room->setContentsMargins(0, 0, 0, 0);
    room->addWidget(m_activity);
    m_activity->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    m_toolBar->addWidget(middle);
    m_modelButton = m_toolBar->addAction("Model", actions.models, &QAction::trigger);
    m_modelButton->setToolTip(actions.models->toolTip());
    m_lessonModel = m_toolBar->addWidget(new QLabel("  Exhibits use mini (built in)  "));
    m_lessonModel->setVisible(false);
    m_toolBar->addActions({actions.details, actions.settings, exports});
    qobject_cast<QToolButton*>(m_toolBar->widgetForAction(exports))->setPopupMode(QToolButton::InstantPopup);
    for (QAction* action : m_toolBar->actions()) {
        if (auto* button = qobject_cast<QToolButton*>(m_toolBar->widgetForAction(action))) {
            button->setAccessibleName(action->iconText());
            button->setFocusPolicy(Qt::TabFocus);
        }
    }
}

void MainWindow::connectViewActions()
{
    const Menus::Actions& actions = m_menus->actions();
    for (const QAction* toggle : {actions.settings, actions.details, actions.table, actions.presenter})
        connect(toggle, &QAction::toggled, this, &MainWindow::arrange);
    connect(actions.presenter, &QAction::toggled, this, &MainWindow::present);
    connect(actions.dark, &QAction::toggled, this, applyTheme);
    connect(actions.escape, &QAction::triggered, this, &MainWindow::escape);
    connect(actions.nextTab, &QAction::triggered, m_workspace, &Workspace::showNextView);
    connect(m_workspace, &Workspace::viewChanged, this, &MainWindow::followView);
    connect(m_workspace, &Workspace::columnsRequested, &m_document, &Document::showColumns);
    connect(m_workspace, &Workspace::downloadRequested, this, [this](const std::string& model) {
        showModels();
        m_models->download(m_modelToTry = model);
    });
    connect(actions.otherSizes, &QAction::triggered, this, [this] { showView(View::Runs); });
    connect(actions.models, &QAction::triggered, this, &MainWindow::showModels);
    connect(m_models, &ModelsDialog::chosen, &m_document, &Document::chooseModel);
    connect(&m_document, &Document::tableOpened, this, [this] {
        if (m_lessons->isHidden())
            m_controller.session().send(&Workbench::play);
    });
}

void MainWindow::connectMessages()
{
    Session& session = m_controller.session();
    BackgroundJob& loading = m_document.loading();
    connect(&session, &Session::failed, m_messages, &MessageBar::showError);
    connect(&session, &Session::noticed, m_messages, &MessageBar::showNote);
    connect(&loading, &BackgroundJob::failed, m_messages, &MessageBar::showError);
    connect(&m_document, &Document::noticed, m_messages, &MessageBar::showNotice);
    connect(&m_exporter, &Exporter::finished, m_messages, &MessageBar::showNotice);
    connect(&m_exporter, &Exporter::failed, m_messages, &MessageBar::showError);
    connect(m_models, &ModelsDialog::failed, this, [this](const Note& failure) {
        m_modelToTry.clear();
        if (!m_models->isVisible())
            m_messages->showError(failure);
    });
    connect(m_models, &ModelsDialog::downloaded, this, [this](const std::string& name, const QString& title) {
        if (std::exchange(m_modelToTry, {}) != name) {
            m_messages->showNotice(title + " is ready. Choose it on the Models page.");
        } else {
            m_models->hide();
            m_controller.tryModel(name);
        }
        emit m_controller.runChanged(); // For the lists of models.
    });

    connect(&loading, &BackgroundJob::progressed, this, [this](double share) { m_loadingShare = share; });
    connect(&loading, &BackgroundJob::ended, this, [this] { m_loadingShare = -1; });
    connect(m_activity, &ActivityBar::cancelRequested, &session, &Session::cancelJobs);
    connect(m_activity, &ActivityBar::cancelRequested, this, [this] {
        if (m_controller.frame().isPreparing || m_workspace->view() != View::Stage)
            m_controller.session().send(&Workbench::pause);
    });
    connect(m_activity, &ActivityBar::cancelRequested, &loading, &BackgroundJob::cancel);
    connect(&m_controller, &RunController::ticked, this, &MainWindow::showActivity);
}

void MainWindow::showActivity()
{
    const Frame& frame = m_controller.frame();
    if (m_document.loading().isRunning())
        m_activity->setActivity("Reading", m_loadingShare);
    else if (frame.activity.empty() && (frame.waitingRuns > 0 || (frame.playing && m_timeline->isHidden())))
        m_activity->setActivity(QString("Learning, at step %1").arg(frame.main.snapshot->step), -1);
    else
        m_activity->setActivity(qs(frame.activity), frame.progress);
}

void MainWindow::showView(View view)
{
    if (view != View::Stage)
        m_menus->actions().details->setChecked(true);
    if (view == View::Stage || !m_menus->actions().presenter->isChecked())
        m_workspace->showView(view);
}

void MainWindow::followView()
{
    const bool showsStage = m_workspace->view() == View::Stage;
    m_timeline->setVisible(showsStage && m_lessons->isHidden());
    m_settings->showOptimiser(showsStage);
    focusStage();
}

void MainWindow::connectLessons()
{
    const Menus::Actions& actions = m_menus->actions();
    connect(actions.lessons, &QAction::toggled, this, &MainWindow::showLessons);
    for (int lesson = 0; lesson < actions.eachLesson.size(); ++lesson)
        connect(actions.eachLesson[lesson], &QAction::triggered, this, [this, lesson] { showLesson(lesson); });
    connect(&m_document, &Document::lessonRequested, this,
            [this](const QString& path) { m_shelf.open(path.toStdString()); });
    connect(&m_shelf.reading(), &BackgroundJob::failed, this, [this](const Note& mistake) {
        m_messages->showError(mistake);
        m_showsLessonMistake = true;
    });
    connect(&m_shelf, &LessonShelf::changed, this, [this](int lesson, bool isToBeShown) {
        if (std::exchange(m_showsLessonMistake, false))
            m_messages->hide();
        if (!isToBeShown)
            return;
        showLesson(lesson);
        std::string guesses;
        for (const Note& note : m_shelf.lessons()[lesson]->notes)
            guesses += note.cause + ". ";
        if (!guesses.empty())
            m_messages->showNotice(qs(printable(guesses, 400)));
    });
}

void MainWindow::showLesson(int lesson)
{
    m_lessons->showLesson(lesson);
    m_menus->actions().lessons->setChecked(true);
}

void MainWindow::followRun()
{
    const std::shared_ptr<const RunInfo>& info = m_controller.frame().info;
    if (!info)
        return;
    m_modelButton->setIconText(modelCaption(*info).replace('&', "&&"));
    m_models->setModelInUse(info->modelName, m_document.model() == automaticModel);

    if (std::exchange(m_shownTable, info->data->table).lock() == info->data->table)
        return;
    const bool isFirstTable = !std::exchange(m_hasShownATable, true);
    setWindowTitle(QFileInfo(qs(info->data->table->name)).fileName() + " – ICD Explorer");
    if (isFirstTable && (m_showsLessonMistake || m_player.card() != nullptr))
        return; // It only stands behind a lesson, whose messages stay.
    m_messages->hide();
    const bool isWide = info->data->training.columns() > 2;
    const bool isOwn = !info->data->table->isMadeUp;
    if (isWide || isOwn) // The stage alone would say too little.
        m_menus->actions().details->setChecked(true);
    showView(isWide && isOwn ? View::Findings : View::Stage);
    if (isFirstTable && !info->deviceNotes.empty())
        m_messages->showNote(info->deviceNotes.front());
    else if (!info->data->notes.empty() && !isWide) // The findings have them at their side.
        m_messages->showNotice(qs(printable(windowText(info->data->notes.back()).toStdString(), 900)));
}

void MainWindow::arrange()
{
    const Menus::Actions& actions = m_menus->actions();
    const bool isPresenting = actions.presenter->isChecked();
    m_workspace->showPanels({actions.settings->isChecked() && !isPresenting,
                             actions.details->isChecked() && !isPresenting, actions.table->isChecked() && !isPresenting,
                             isPresenting});
}

void MainWindow::showLessons(bool areShown)
{
    m_controller.session().send(&Workbench::pause);
    m_lessons->hide(); // Both at once would make the window taller.
    m_workspace->setVisible(!areShown);

    m_lessons->setVisible(areShown);
    m_modelButton->setVisible(!areShown);
    m_lessonModel->setVisible(areShown);
    followView();
}

void MainWindow::focusStage()
{
    (!m_lessons->isHidden()               ? m_lessons
     : m_workspace->view() == View::Stage ? m_workspace->stage()
                                          : m_workspace)
        ->setFocus();
}

void MainWindow::present(bool isPresenting)
{
    QFont font = QApplication::font();
    font.setPointSizeF(font.pointSizeF() * (isPresenting ? presenterMagnification : 1));
    centralWidget()->setFont(font);
    // A table that lays itself out again while the font is being handed down can leave its header with the old one.
    for (QHeaderView* header : centralWidget()->findChildren<QHeaderView*>())
        header->setFont({});
    menuBar()->setVisible(!isPresenting);
    m_toolBar->setVisible(!isPresenting);
    setWindowState(windowState().setFlag(Qt::WindowFullScreen, isPresenting));
    focusStage();
}

void MainWindow::showModels()
{
    m_models->show();
    m_models->raise();
}

void MainWindow::escape()
{
    if (!m_activity->isHidden())
        emit m_activity->cancelRequested();
    else if (m_messages->isVisible())
        m_messages->hide();
    else if (m_controller.view().selected >= 0)
        m_controller.select(-1);
    else if (m_controller.view().selection || m_controller.view().hover)
        m_controller.selectRows({});
    else if (m_controller.onlyClass() >= 0)
        m_controller.isolate(-1);
    else
        m_menus->actions().presenter->setChecked(false);
    m_controller.setHover({});
    focusStage();
}

} // namespace icd
