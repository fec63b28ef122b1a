#include "tests/widgets/monkey.h"

#include <QCheckBox>
#include <QSettings>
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
    return std::ranges::any_of(std::array{"QComboBox", "QSlider", "QAbstractSpinBox", "QTabBar", "QAbstractItemView",
                                          "QCustomPlot", "QLineEdit"},
                               [&](const char* kind) { return widget->inherits(kind); }) ||
           widget->objectName() == "Canvas" || widget->objectName().startsWith("Effect ");
}

constexpr std::array deedNames{"reopen", "answer", "dialog", "trigger", "explore", "work",
                               "point",  "open",   "model",  "resize",  "cancel"};
constexpr int replayWaitMilliseconds = 5000;

/// The same from run to run: its name, and its place among its parent's children.
QString journalName(const QObject* object)
{
    return object->objectName().isEmpty()
               ? QString("%1/%2 %3")
                     .arg(object->parent() == nullptr ? "" : journalName(object->parent()),
                          object->metaObject()->className())
                     .arg(object->parent() == nullptr ? 0 : object->parent()->children().indexOf(object))
               : object->objectName();
}

} // namespace

Monkey::Monkey(std::uint64_t seed, const std::string& journal, QStringList replay)
    : m_seed(seed), m_random(seed, Stream::Sample), m_journal(journal), m_replay(std::move(replay))
{
    QSettings().clear(); // A replay must start from the layout that its run did.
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

Monkey::Deed Monkey::chooseDeed()
{
    const int roll = m_random.below(1000);
    if (!m_replay.isEmpty()) {
        const QString line = m_replay.takeFirst();
        m_wanted = line.section(' ', 1);
        return static_cast<Deed>(std::ranges::find(deedNames, line.section(' ', 0, 0)) - deedNames.begin());
    }
    m_wanted.reset();
    if (!m_user->window().isVisible())
        return Deed::Reopen;
    if (const QWidget* dialog = QApplication::activeModalWidget())
        return dialog->inherits("QMessageBox") || dialog->inherits("QFileDialog") ? Deed::Answer : Deed::WorkDialog;
    constexpr std::array limits{330, 380, 720, 940, 965, 980, 990}; // Of the deeds from Trigger on.
    return static_cast<Deed>(static_cast<int>(Deed::Trigger) +
                             (std::ranges::upper_bound(limits, roll) - limits.begin()));
}

template <typename Object>
Object* Monkey::choose(const std::function<QList<Object*>()>& ready)
{
    const std::uint64_t roll = m_random.bits();
    Object* chosen = nullptr;
    const auto findWanted = [&] {
        const QList<Object*> all = ready();
        const auto found = std::ranges::find(all, m_wanted.value(), journalName);
        return (chosen = found == all.end() ? nullptr : *found) != nullptr;
    };
    if (m_wanted && !m_wanted->isEmpty() && !QTest::qWaitFor(findWanted, replayWaitMilliseconds))
        qWarning("Action %d is left out, since there is no %s.", m_actions, qPrintable(*m_wanted));
    if (const QList<Object*> all = m_wanted ? QList<Object*>() : ready(); !all.isEmpty())
        chosen = all[static_cast<qsizetype>(roll % all.size())];
    m_journal << ' ' << (chosen == nullptr ? "" : journalName(chosen).toStdString()) << std::flush;
    return chosen;
}

void Monkey::act()
{
    m_random = Random(m_seed, Stream::Sample, ++m_actions);
    const Deed deed = chooseDeed();
    m_journal << deedNames.at(static_cast<std::size_t>(deed)) << std::flush;
    switch (deed) {
    case Deed::Reopen:
        ++m_tally["closed the window"];
        openWindow();
        break;
    case Deed::Answer:
        answerQuestion();
        break;
    case Deed::WorkDialog:
    case Deed::Work:
        workControl();
        break;
    case Deed::Trigger:
        triggerAction();
        break;
    case Deed::Explore:
        explore();
        break;
    case Deed::Point:
        pointAt(m_user->stage().isVisible() ? m_user->stage() : m_user->stage("Lesson stage"));
        break;
    case Deed::Open:
        openSomething();
        break;
    case Deed::ChooseModel:
        ++m_tally["chose a model"];
        m_user->window().document().chooseModel(anyOf(std::array{"mini", "kernel", "auto"}));
        break;
    case Deed::Resize:
        m_user->window().resize(500 + m_random.below(800), 400 + m_random.below(400));
        break;
    case Deed::Cancel:
        m_user->controller().session().cancelJobs(); // Or slow jobs would queue up, and little else be done.
    }
    m_journal << '\n';
    QTest::qWait(m_actions % 10 == 0 ? 20 : 0);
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
    Driver& user = m_user.emplace("moons", Request{.steps = 30}, ExampleSettings{.rows = 200});
    const auto noteFailure = [this](const Note& failure) {
        if (failure.code == "unexpected")
            m_surprises.push_back(failure);
    };
    connect(&user.controller().session(), &Session::failed, this, noteFailure);
    connect(&user.window().document().loading(), &BackgroundJob::failed, this, noteFailure);
    connect(&user.window().exporter(), &Exporter::failed, this, noteFailure);
    connect(&user.window().exporter(), &Exporter::finished, this, [this] { ++m_tally["exported"]; });
    connect(&user.window().document(), &Document::tableOpened, this, [this] { ++m_tally["opened a file"]; });
    connect(&user.controller(), &RunController::frameChanged, this, [this, &user] {
        m_tally["saw it play"] += user.frame().playing ? 1 : 0;
        m_tally["saw an edit"] += user.frame().main.snapshot && user.frame().main.snapshot->edited ? 1 : 0;
        m_tally["saw an explanation"] += user.frame().explanation ? 1 : 0;
        m_tally["saw findings"] += user.frame().findings ? 1 : 0;
        m_tally["saw a slice"] += user.frame().focus && user.frame().focus->selection ? 1 : 0;
        m_tally["saw listed rows"] += user.frame().rowList ? 1 : 0;
        m_tally["saw a comparison"] += user.frame().shelf && user.frame().shelf->comparison ? 1 : 0;
        m_tally["saw a decision"] += user.frame().decision.isPlain() ? 0 : 1;
        m_tally["saw an undo"] += user.frame().canRedo ? 1 : 0;
    });
}

void Monkey::triggerAction()
{
    // The lessons switch most actions off, so they are entered less often than they are left.
    const bool mayEnterLesson = m_random.chance(0.2);
    const auto ready = [&] {
        QList<QAction*> actions = m_user->window().actions();
        actions.removeIf([&](const QAction* action) {
            return !action->isEnabled() || (action->objectName().contains(". ") && !mayEnterLesson);
        });
        return actions + QList<QAction*>(3, &m_user->find<QAction>("Play or pause")) +
               QList<QAction*>(3, &m_user->find<QAction>("Undo"));
    };
    if (auto* action = choose<QAction>(ready))
        action->trigger();
}

/// These views are several choices deep, and chance alone seldom gets there.
void Monkey::explore()
{
    auto& views = m_user->find<QTabBar>("Views");
    if (!views.isVisible() || !m_user->frame().info)
        return;
    views.setCurrentIndex(m_random.below(views.count()));
    m_user->controller().selectRows(indices(anyOf(std::array{1, 40})));
    if (auto& threshold = m_user->find<QCheckBox>("Threshold for"); threshold.isVisible())
        threshold.click();
    QTest::qWait(250); // The views follow five times a second.
}

void Monkey::workControl()
{
    const auto top = [this]() -> QWidget& {
        return QApplication::activeModalWidget() != nullptr ? *QApplication::activeModalWidget() : m_user->window();
    };
    auto* control = choose<QWidget>([&] {
        QList<QWidget*> controls = top().findChildren<QWidget*>();
        controls.removeIf(
            [](const QWidget* widget) { return !widget->isVisible() || !widget->isEnabled() || !canBeWorked(widget); });
        return controls;
    });
    if (control == nullptr) {
        top().close();
        return;
    }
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
    } else if (auto* words = qobject_cast<QLineEdit*>(control)) {
        words->selectAll();
        QTest::keyClicks(words, anyOf(std::array{"a", "x > 0", "row = 3 and class != A", "<b>", "="}));
        QTest::keyClick(words, Qt::Key_Return);
    } else if (auto* field = qobject_cast<QAbstractSpinBox*>(control)) {
        field->selectAll();
        QTest::keyClicks(field, QString::number(m_random.below(mostTyped)));
        QTest::keyClick(field, Qt::Key_Return);
    } else {
        auto* view = qobject_cast<QAbstractItemView*>(control);
        pointAt(view != nullptr ? *view->viewport() : *control);
        if (view != nullptr && m_random.chance(0.3))
            QTest::keyClick(view, Qt::Key_F2);
        if (auto* editor = view != nullptr ? view->findChild<QLineEdit*>() : nullptr) {
            editor->selectAll();
            QTest::keyClicks(editor, anyOf(std::array{"7", "0", "-2.5", "1e30", "x"}));
            QTest::keyClick(editor, Qt::Key_Return);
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
    m_user->window().document().overrule({}, {.steps = 10}); // A table runs by itself, and would keep both cores busy.
    if (m_random.chance(0.5))
        m_user->window().document().openExample(anyOf(examples()).name, {.rows = 200});
    else
        m_user->drop(anyOf(QDir(m_files.qtPath("")).entryInfoList(QDir::Files)).filePath().toStdString());
}

void Monkey::answerQuestion()
{
    if (QApplication::activePopupWidget() == nullptr && shown<QMessageBox>() == nullptr &&
        shown<QFileDialog>() == nullptr)
        return;
    const QScopedValueRollback own(m_random, Random(m_seed, Stream::Shapes, ++m_questions));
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
