#include "tests/widgets/monkey.h"

#include <QCheckBox>
#include <QTabBar>

namespace icd::test {
namespace {

constexpr int mostTyped = 60; // Thousands of points would only make the test slow.

bool startsDownload(const QString& text)
{
    return text.contains("TabPFN v");
}

/// Not the active modal widget, since a job that ends may open its own dialog over this one.
template <typename Dialog>
Dialog* shown()
{
    for (QWidget* window : QApplication::topLevelWidgets()) {
        if (auto* dialog = qobject_cast<Dialog*>(window); dialog != nullptr && dialog->isVisible())
            return dialog;
    }
    return nullptr;
}

bool canBeWorked(const QWidget* widget)
{
    if (const auto* button = qobject_cast<const QAbstractButton*>(widget))
        return !startsDownload(button->text() + button->objectName());
    return std::ranges::any_of(
               std::array{"QComboBox", "QSlider", "QAbstractSpinBox", "QTabBar", "QAbstractItemView", "QCustomPlot"},
               [&](const char* kind) { return widget->inherits(kind); }) ||
           widget->objectName() == "Canvas";
}

} // namespace

Monkey::Monkey(std::uint64_t seed) : m_random(seed, Stream::Sample)
{
    m_files.write("letters.csv", lettersCsv(3));
    m_files.write("line.csv", "x,class\n1,a\n2,a\n3,a\n4,a\n5,b\n6,b\n7,b\n8,b\n");
    m_files.write("own.md", "# T\nWords.\n## A\n<!-- challenge, points: 3 -->\n<!-- predict -->\n- [ ] $x$\n- [x] y\n");
    m_files.write("broken.csv", "x,y\n\"1,2\n3\n");
    for (const char* fixture :
         {"run/fixtures/v1.icdrun", "run/fixtures/v1.csv", "benchmark/fixtures/v1.json", "parity/fixtures/v2.ckpt"})
        QFile::copy(QString(ICD_SOURCE_DIR "/tests/") + fixture, m_files.qtPath("") + QFileInfo(fixture).fileName());
    m_answering.callOnTimeout(this, &Monkey::answerQuestion);
    m_answering.start(10);
    openWindow();
}

void Monkey::act()
{
    const int roll = m_random.below(1000);
    QWidget* dialog = QApplication::activeModalWidget();
    if (!m_user->window().isVisible()) {
        ++m_tally["closed the window"];
        openWindow();
    } else if (dialog != nullptr && (dialog->inherits("QMessageBox") || dialog->inherits("QFileDialog"))) {
        answerQuestion();
    } else if (dialog != nullptr) {
        workControl(*dialog);
    } else if (roll < 330) {
        triggerAction();
    } else if (roll < 360) {
        explore();
    } else if (roll < 700) {
        workControl(m_user->window());
    } else if (roll < 940) {
        pointAt(m_user->stage().isVisible() ? m_user->stage() : m_user->stage("Lesson stage"));
    } else if (roll < 965) {
        openSomething();
    } else if (roll < 980) {
        ++m_tally["chose a model"];
        m_user->window().document().chooseModel(anyOf(std::array{"mini", "kernel", "auto"}));
    } else if (roll < 990) {
        m_user->window().resize(500 + m_random.below(800), 400 + m_random.below(400));
    } else {
        m_user->controller().session().cancelJobs(); // Or slow jobs would queue up, and little else be done.
    }
    QTest::qWait(m_random.chance(0.1) ? 20 : 0);
}

void Monkey::letRest()
{
    Driver::waitFor([&] {
        m_user->controller().session().cancelJobs();
        if (QWidget* dialog = QApplication::activeModalWidget())
            dialog->close();
        return QApplication::activeModalWidget() == nullptr && !m_user->window().document().loading().isRunning();
    });
    m_user->find<QAction>("Lessons").setChecked(false);
    m_user->controller().session().send(&Workbench::pause);
    m_user->rest();
}

void Monkey::openWindow()
{
    Driver& user = m_user.emplace("moons", RunOptions{.steps = 30}, ExampleSettings{.rows = 200});
    const auto noteFailure = [this](const Note& failure) {
        if (failure.code == "unexpected")
            m_surprises.push_back(failure);
    };
    connect(&user.controller().session(), &Session::failed, this, noteFailure);
    connect(&user.window().document().loading(), &BackgroundJob::failed, this, noteFailure);
    connect(&user.window().exporter(), &Exporter::failed, this, noteFailure);
    connect(&user.window().exporter(), &Exporter::finished, this, [this] { ++m_tally["exported"]; });
    connect(&user.window().document(), &Document::ownDataOpened, this, [this] { ++m_tally["opened a file"]; });
    connect(&user.controller(), &RunController::frameChanged, this, [this, &user] {
        m_tally["saw it play"] += user.frame().playing ? 1 : 0;
        m_tally["saw an edit"] += user.frame().main.snapshot && user.frame().main.snapshot->edited ? 1 : 0;
        m_tally["saw an explanation"] += user.frame().explanation ? 1 : 0;
        m_tally["saw cards"] += user.frame().cards ? 1 : 0;
        m_tally["saw a decision"] += user.frame().decision.isPlain() ? 0 : 1;
        m_tally["saw an undo"] += user.frame().canRedo ? 1 : 0;
    });
}

void Monkey::triggerAction()
{
    // The lessons switch most actions off, so they are entered less often than they are left.
    QList<QAction*> actions = m_user->window().actions();
    actions.removeIf([&](const QAction* action) {
        return !action->isEnabled() || (action->objectName().contains(". ") && m_random.chance(0.8));
    });
    actions += QList<QAction*>(3, &m_user->find<QAction>("Play or pause")) +
               QList<QAction*>(3, &m_user->find<QAction>("Undo"));
    anyOf(actions)->trigger();
}

/// These views are several choices deep, and chance alone seldom gets there.
void Monkey::explore()
{
    auto& views = m_user->find<QTabBar>("Views");
    if (!views.isVisible() || !m_user->frame().info)
        return;
    views.setCurrentIndex(m_random.below(views.count()));
    m_user->controller().selectRows({0});
    if (auto& threshold = m_user->find<QCheckBox>("Threshold for"); threshold.isVisible())
        threshold.click();
    QTest::qWait(20);
}

void Monkey::workControl(QWidget& top)
{
    QList<QWidget*> controls = top.findChildren<QWidget*>();
    controls.removeIf(
        [](const QWidget* widget) { return !widget->isVisible() || !widget->isEnabled() || !canBeWorked(widget); });
    if (controls.isEmpty()) {
        top.close();
        return;
    }
    QWidget* control = anyOf(controls);
    if (auto* button = qobject_cast<QAbstractButton*>(control)) {
        button->click();
    } else if (auto* box = qobject_cast<QComboBox*>(control)) {
        box->setCurrentIndex(m_random.below(std::max(1, box->count())));
        if (box->count() > 0)
            emit box->activated(box->currentIndex());
    } else if (auto* slider = qobject_cast<QSlider*>(control)) {
        slider->setValue(slider->minimum() +
                         m_random.below(std::min(mostTyped, slider->maximum() - slider->minimum()) + 1));
    } else if (auto* tabs = qobject_cast<QTabBar*>(control)) {
        tabs->setCurrentIndex(m_random.below(tabs->count()));
    } else if (auto* field = qobject_cast<QAbstractSpinBox*>(control)) {
        field->selectAll();
        QTest::keyClicks(field, QString::number(m_random.below(mostTyped)));
        QTest::keyClick(field, Qt::Key_Return);
    } else {
        auto* view = qobject_cast<QAbstractItemView*>(control);
        pointAt(view != nullptr ? *view->viewport() : *control);
        if (auto* editor = view != nullptr ? view->findChild<QLineEdit*>() : nullptr) {
            editor->selectAll();
            QTest::keyClicks(editor, anyOf(std::array{"7", "0", "-2.5", "1e30", "x"}));
        }
    }
}

void Monkey::pointAt(QWidget& widget)
{
    if (!widget.isVisible())
        return;
    const bool aimsAtPoint = &widget == &m_user->stage() && m_user->frame().main.snapshot && m_random.chance(0.6);
    const QPoint place = aimsAtPoint ? m_user->pixelOf(m_random.below(m_user->points().size())) : anywhereIn(widget);
    if (!widget.rect().contains(place))
        return;
    const int roll = m_random.below(10);
    if (roll == 0) {
        QTest::mousePress(&widget, Qt::LeftButton, Qt::ShiftModifier, place);
        for (int corner = 0; corner < 3; ++corner)
            Driver::moveMouse(widget, anywhereIn(widget), Qt::LeftButton);
        QTest::mouseRelease(&widget, Qt::LeftButton, Qt::ShiftModifier, place);
    } else if (roll == 1) {
        QTest::mouseClick(&widget, Qt::LeftButton, {}, place);
    } else if (roll < 4) {
        Driver::drag(widget, place, anywhereIn(widget));
    } else if (roll < 6) {
        Driver::moveMouse(widget, place);
    } else if (roll == 6) {
        QTest::mouseDClick(&widget, Qt::LeftButton, {}, place);
    } else if (roll == 7) {
        QWheelEvent wheel(place, widget.mapToGlobal(place), {}, {0, m_random.below(1200) - 600}, {}, {},
                          Qt::NoScrollPhase, false);
        QApplication::sendEvent(&widget, &wheel);
    } else if (roll == 8) {
        QContextMenuEvent request(QContextMenuEvent::Mouse, place, widget.mapToGlobal(place));
        QApplication::sendEvent(&widget, &request);
    } else {
        QTest::keyClick(&widget, anyOf(std::array{Qt::Key_Left, Qt::Key_Right, Qt::Key_Up, Qt::Key_PageDown}),
                        anyOf(std::array{Qt::NoModifier, Qt::ShiftModifier, Qt::ControlModifier, Qt::AltModifier}));
    }
}

void Monkey::openSomething()
{
    if (m_random.chance(0.5))
        m_user->window().document().openExample(anyOf(examples()).name, {.rows = 200});
    else
        m_user->drop(anyOf(QDir(m_files.qtPath("")).entryInfoList(QDir::Files)).filePath().toStdString());
}

void Monkey::answerQuestion()
{
    // Answers are queued, since one may lead to the next question before it returns.
    if (auto* menu = qobject_cast<QMenu*>(QApplication::activePopupWidget())) {
        menu->close();
        if (!menu->isEmpty())
            QMetaObject::invokeMethod(anyOf(menu->actions()), &QAction::trigger, Qt::QueuedConnection);
    } else if (auto* box = shown<QMessageBox>()) {
        anyOf(box->buttons())->click();
    } else if (auto* dialog = shown<QFileDialog>()) {
        chooseFile(*dialog);
    }
}

void Monkey::chooseFile(QFileDialog& dialog)
{
    const QString existing = anyOf(QDir(m_files.qtPath("")).entryInfoList(QDir::Files)).filePath();
    const QString fresh = m_files.qtPath(fmt::format("out{}.", m_random.below(3))) + dialog.defaultSuffix();
    dialog.findChild<QLineEdit*>("fileNameEdit")
        ->setText(dialog.acceptMode() == QFileDialog::AcceptSave ? fresh : existing);
    QMetaObject::invokeMethod(&dialog, m_random.chance(0.8) ? "accept" : "reject", Qt::QueuedConnection);
}

QPoint Monkey::anywhereIn(const QWidget& widget)
{
    return {m_random.below(std::max(1, widget.width())), m_random.below(std::max(1, widget.height()))};
}

} // namespace icd::test
