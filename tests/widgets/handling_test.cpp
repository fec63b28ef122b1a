#include "core/desktop/resource.h"
#include "tests/support/voyage.h"
#include "tests/widgets/driver.h"
#include "widgets/stage/stage_axis.h"
#include "widgets/style/diagram_widget.h"
#include "widgets/style/theme.h"
#include <QClipboard>
#include <QCompleter>

namespace icd::test {

/// The window does what the hand expects.
class HandlingTest : public QObject {
    Q_OBJECT

    Scratch m_files;
    std::string m_voyage = m_files.write("voyage.csv", voyageCsv());

private slots:
    void init() { QSettings().clear(); }

    void aControlKeepsTheKeysThatWorkIt()
    {
        Driver user("orchard", {.points = 12, .steps = 10});
        user.clickAndRest("Play or pause");
        user.controller().selectRows({0});
        user.rest();
        user.clickItem("Effects", user.lineOf("Effects", "variety"), 1);
        auto* list = user.find<QTableView>("Effects").findChild<QComboBox*>();
        list->showPopup();
        QTest::keyClick(list->view(), Qt::Key_Home);
        list->hidePopup();
        user.rest();
        QCOMPARE_GT(user.frame().main.snapshot->step, 0);

        user.press(Qt::Key_T);
        auto& table = user.find<QTableView>("Distilled rows");
        table.setFocus();
        QTest::keyClick(&table, Qt::Key_2);
        QVERIFY(!user.controller().layers().hardShading);

        user.press(Qt::Key_S);
        auto& points = user.find<QSpinBox>("Points");
        points.setFocus();
        points.selectAll();
        QTest::keyClicks(&points, "9");
        QTest::keyClick(&points, Qt::Key_Return);
        user.rest();
        QVERIFY(user.points().size() == 9 && !points.hasFocus());
    }

    void everyTableCopiesAsTextAndEveryPlotAsAPicture()
    {
        Driver user;
        std::string csv = voyageCsv();
        csv.replace(csv.find("ticket no. q7000x"), 6, "=1+2 &");
        user.open(m_files.write("formula.csv", csv));
        const auto copyFrom = [](QWidget& widget) {
            QGuiApplication::clipboard()->clear();
            QContextMenuEvent request(QContextMenuEvent::Mouse, {20, 20}, widget.mapToGlobal(QPoint(20, 20)));
            QApplication::sendEvent(&widget, &request);
            auto* menu = qobject_cast<QMenu*>(QApplication::activePopupWidget());
            const QList<QAction*> actions = menu->actions();
            (*std::ranges::find_if(actions, [](const QAction* action) {
                return action->text().contains("Copy");
            }))->trigger();
            menu->close();
        };
        int copied = 0;
        for (const QString view : {"Findings", "Stage", "Slices", "Decisions", "Runs", "Rows"}) {
            user.showView(view);
            for (QWidget* widget : user.window().findChildren<QWidget*>()) {
                const auto* table = qobject_cast<QTableView*>(widget);
                if (!widget->isVisible() || (table == nullptr && !widget->inherits("QCustomPlot") &&
                                             dynamic_cast<DiagramWidget*>(widget) == nullptr))
                    continue;
                copyFrom(table != nullptr ? *table->viewport() : *widget);
                ++copied;
                if (table == nullptr)
                    QVERIFY2(!QGuiApplication::clipboard()->image().isNull(), qPrintable(widget->objectName()));
                else if (table->model()->rowCount() > 0)
                    QCOMPARE(QGuiApplication::clipboard()->text().count('\n'), table->model()->rowCount() + 1);
            }
        }
        QCOMPARE_GE(copied, 14);
        VERIFY_MENTIONS(QGuiApplication::clipboard()->text().toStdString(), "\t'=1+2 & no.");
    }

    void nothingMovesWhenAMessageOrASelectionComes()
    {
        Driver user;
        user.open(m_voyage);
        const auto placeOf = [&](const QString& name) {
            const auto& widget = user.find<QWidget>(name);
            return QRect(widget.mapTo(widget.window(), QPoint()), widget.size());
        };
        const QRect table = placeOf("Points and groups");
        user.window().exporter().exportTable(m_files.qtPath("a.csv"));
        user.clickItem("Points and groups", 2);
        QVERIFY(user.find<QLabel>("Message").isVisible());
        QCOMPARE(placeOf("Points and groups"), table);

        std::string ragged = "x,y,target\n1,2\n";
        for (int row = 0; row < 40; ++row)
            ragged += fmt::format("{},{},{}\n", row % 7, row % 5, row);
        user.drop(m_files.write("ragged.csv", ragged));
        Driver::waitFor([&] {
            return user.window().findChild<QWidget*>("Skip misfit rows") != nullptr &&
                   user.find<QWidget>("Skip misfit rows").isVisible();
        });
        const QRect button = placeOf("Use this table");
        user.click("Skip misfit rows");
        Driver::waitFor([&] { return user.find<QWidget>("Cut the label into quartiles").isVisible(); });
        QTest::qWait(40);
        QCOMPARE(placeOf("Use this table"), button);
    }

    void anUndoneEditLeavesASavedRunSaved()
    {
        Driver user;
        user.press(Qt::Key_A);
        user.window().document().save(m_files.qtPath("r.icdrun"));
        user.rest();
        Driver next;
        next.drop(m_files.path("r.icdrun"));
        next.rest();
        next.press(Qt::Key_A);
        QVERIFY(next.frame().unsaved);
        next.press(Qt::Key_Z, Qt::ControlModifier);
        QVERIFY(!next.frame().unsaved);
        next.find<QSpinBox>("Seed").setValue(2);
        next.rest();
        QVERIFY(QApplication::activeModalWidget() == nullptr && next.frame().info->settings.seed == 2);
    }

    void anAxisIsFoundByTypingAndNamesNoWeightOfZero()
    {
        Driver user("orchard", {.points = 12});
        QCompleter& search = *user.find<QComboBox>("Horizontal axis").completer();
        search.setCompletionPrefix("BRIX");
        QCOMPARE(search.currentCompletion(), "sugar_brix");

        Matrix rows = user.frame().info->data->training.features;
        rows.col(1) *= 500;
        const QString label = axisOf(0, Plane::ofPrincipalComponents(rows), user.frame().info->data->encoding).first;
        QVERIFY2(label.startsWith("1.0 ") && !label.contains("0.0 "), qPrintable(label));
    }

    void aClassMarkShowsOnASelectedRow()
    {
        Driver user("orchard", {.points = 12});
        user.showView("Rows");
        user.clickItem("Real rows", 0);
        auto& table = user.find<QTableView>("Real rows");
        const QRect cell = table.visualRect(user.item("Real rows", 0, 1));
        const QImage picture = table.viewport()->grab(cell).toImage();
        QCOMPARE_GT(picture.pixelColor(2, cell.height() / 2).lightness(), 220);
        QVERIFY(picture.pixelColor(2, cell.height() / 2) != Look::current().paper);
    }

    void layersHaveTheSameNamesInThePage()
    {
        Driver user;
        const QString script = resourceText(":/page/player.js");
        for (const QAction* layer : user.find<QToolButton>("Layers").menu()->actions().first(7))
            QVERIFY2(script.contains('"' + layer->text() + '"'), qPrintable(layer->text()));
    }
};

const bool isHandlingTestRegistered = registerTest<HandlingTest>();

} // namespace icd::test

#include "handling_test.moc"
