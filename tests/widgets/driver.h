#pragma once

#include "tests/support/testing.h"
#include "widgets/stage/stage_plot.h"
#include "widgets/window/main_window.h"
#include <QLineEdit>
#include <QTabBar>

namespace icd::test {

/// The real window and its real worker, with shorthands for what a user does.
class Driver {
public:
    explicit Driver(std::string_view exampleName = "double-moons", const Request& options = {.steps = 30},
                    const ExampleSettings& settings = {.rows = 400}, int threads = 1)
        : m_window("cpu", threads)
    {
        m_window.document().overrule({}, options);
        m_window.show();
        m_window.activateWindow();
        m_window.document().openExample(exampleName, settings);
        waitFor([&] { return frame().info && m_window.isActiveWindow(); });
        rest();
    }

    MainWindow& window() { return m_window; }
    RunController& controller() { return m_window.controller(); }
    const Frame& frame() { return controller().frame(); }
    const Context& points() { return frame().main.snapshot->context; }
    StagePlot& stage(const QString& name = "Stage") { return dynamic_cast<StagePlot&>(find<QWidget>(name)); }

    /// A visible one if there are several of that name.
    template <typename Widget>
    Widget& find(const QString& name)
    {
        const QList<Widget*> found = m_window.findChildren<Widget*>(name);
        if (found.isEmpty())
            throw Hang("There is nothing called " + name.toStdString());
        const auto visible = std::ranges::find_if(found, &Widget::isVisible);
        return visible == found.end() ? *found[0] : **visible;
    }

    /// Throws if the window hangs.
    static void waitFor(const std::function<bool()>& condition)
    {
        if (!QTest::qWaitFor(condition, hangMilliseconds))
            throw Hang("The window never got there.");
    }

    /// Until the worker has nothing left to do, and all is drawn.
    void rest()
    {
        waitFor([&] { return !m_window.document().loading().isRunning() && controller().isAtRest(); });
        QTest::qWait(40);
        waitFor([&] { return controller().isAtRest(); });
    }

    void click(const QString& name)
    {
        auto& button = find<QAbstractButton>(name);
        QTest::mouseClick(&button, Qt::LeftButton, {}, {8, button.height() / 2});
    }

    void clickAndRest(const QString& name)
    {
        click(name);
        rest();
    }

    void press(int key, Qt::KeyboardModifiers modifiers = {})
    {
        m_window.activateWindow();
        waitFor([&] { return m_window.isActiveWindow(); });
        QTest::keyClick(&stage(), static_cast<Qt::Key>(key), modifiers);
        if (!frame().playing)
            rest();
    }

    void choose(const QString& name, const QString& entry) { choose(name, find<QComboBox>(name).findText(entry)); }

    void choose(const QString& name, int index)
    {
        auto& box = find<QComboBox>(name);
        box.setCurrentIndex(index);
        emit box.activated(index);
    }

    QPoint pixelOf(int point)
    {
        const Matrix positions = controller().view().plane.project(points());
        return stage().toPixels().map(QPointF(positions(point, 0), positions(point, 1))).toPoint();
    }

    static void moveMouse(QWidget& widget, QPoint pixel, Qt::MouseButtons held = {})
    {
        QMouseEvent event(QEvent::MouseMove, pixel, widget.mapToGlobal(pixel), Qt::NoButton, held, {});
        QApplication::sendEvent(&widget, &event);
    }

    static void drag(QWidget& widget, QPoint from, QPoint to)
    {
        QTest::mousePress(&widget, Qt::LeftButton, {}, from);
        for (int part = 1; part <= 8; ++part)
            moveMouse(widget, from + (to - from) * part / 8.0, Qt::LeftButton);
        QTest::mouseRelease(&widget, Qt::LeftButton, {}, to);
    }

    void drop(const std::string& path)
    {
        QMimeData content;
        content.setUrls({QUrl::fromLocalFile(QString::fromStdString(path))});
#if QT_VERSION >= QT_VERSION_CHECK(6, 12, 0)
        const QPointF place(50, 200);
#else
        const QPoint place(50, 200);
#endif
        QDragEnterEvent enter(place, Qt::CopyAction, &content, Qt::LeftButton, {});
        QDropEvent dropped(place, Qt::CopyAction, &content, Qt::LeftButton, {});
        QApplication::sendEvent(&m_window, &enter);
        QApplication::sendEvent(&m_window, &dropped);
    }

    /// Drops a table, and waits until it has run by itself.
    void open(const std::string& path, const Request& options = {.points = 12, .steps = 20})
    {
        m_window.document().overrule({}, options);
        const std::shared_ptr<const Table> before = frame().info->data->table;
        drop(path);
        waitFor([&] { return frame().info->data->table != before && frame().phase == Phase::Finished; });
        rest();
    }

    void showView(const QString& title)
    {
        find<QAction>("Details").setChecked(true);
        auto& tabs = find<QTabBar>("Views");
        for (int tab = 0; tab < tabs.count(); ++tab) {
            if (tabs.tabText(tab) == title)
                QTest::mouseClick(&tabs, Qt::LeftButton, {}, tabs.tabRect(tab).center());
        }
        rest();
    }

    QModelIndex item(const QString& name, int row, int column = 0)
    {
        return find<QAbstractItemView>(name).model()->index(row, column);
    }
    QString itemText(const QString& name, int row, int column = 0) { return item(name, row, column).data().toString(); }

    /// The first line that has `text` in that column.
    int lineOf(const QString& name, const QString& text, int column = 0)
    {
        for (int row = 0; item(name, row).isValid(); ++row) {
            if (itemText(name, row, column) == text)
                return row;
        }
        throw Hang(fmt::format("{} has no {}", name.toStdString(), text.toStdString()));
    }

    int columnOf(const QString& name, const QString& heading)
    {
        const QAbstractItemModel& model = *find<QAbstractItemView>(name).model();
        for (int column = 0; column < model.columnCount(); ++column) {
            if (model.headerData(column, Qt::Horizontal) == heading)
                return column;
        }
        throw Hang(fmt::format("{} has no column {}", name.toStdString(), heading.toStdString()));
    }

    void clickItem(const QString& name, int row, int column = 0)
    {
        auto& view = find<QAbstractItemView>(name);
        view.scrollTo(item(name, row, column));
        QTest::mouseClick(view.viewport(), Qt::LeftButton, {}, view.visualRect(item(name, row, column)).center());
        rest();
    }

    void typeInto(const QString& name, int row, int column, const QString& text)
    {
        clickItem(name, row, column);
        auto& view = find<QAbstractItemView>(name);
        if (!view.isPersistentEditorOpen(item(name, row, column)))
            view.edit(item(name, row, column));
        auto* field = view.findChild<QLineEdit*>();
        field->selectAll();
        QTest::keyClicks(field, text);
        rest();
    }

    void pressEnterIn(const QString& name)
    {
        QTest::keyClick(find<QAbstractItemView>(name).findChild<QLineEdit*>(), Qt::Key_Return);
        QTest::qWait(20); // The delegate hands the text over in a later event.
        rest();
    }

    std::string text(const QString& label) { return find<QLabel>(label).text().toStdString(); }
    int selectedRows()
    {
        return controller().view().selection ? static_cast<int>(controller().view().selection->size()) : 0;
    }

    void acceptImport()
    {
        waitFor([&] { return find<QAbstractButton>("Use this table").isEnabled(); });
        click("Use this table");
    }

    void answer(QMessageBox::StandardButton button)
    {
        waitFor([&] { return qobject_cast<QMessageBox*>(QApplication::activeModalWidget()) != nullptr; });
        QTest::mouseClick(qobject_cast<QMessageBox*>(QApplication::activeModalWidget())->button(button),
                          Qt::LeftButton);
        QTest::qWait(20);
    }

    std::string message() { return text("Message"); }

private:
    MainWindow m_window;
};

} // namespace icd::test
