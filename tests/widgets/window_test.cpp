#include "core/data/writing/csv_writer.h"
#include "core/pipeline/saving/run_file.h"
#include "tests/devices/mock_gpu.h"
#include "tests/support/testing.h"
#include "tests/widgets/driver.h"
#include "widgets/dialogs/devices_dialog.h"

#include <QAbstractItemModelTester>

namespace icd::test {

class WindowTest : public QObject {
    Q_OBJECT

private slots:
    void init() { QSettings().clear(); }

    void opensCalmAndPlaysStepsAndResets()
    {
        Driver user;
        QVERIFY(user.stage().isVisible() && !user.find<QWidget>("Curves").isVisible() &&
                !user.find<QWidget>("Seed").isVisible());
        const Context start = user.points();
        user.clickAndRest("Step forward");
        QCOMPARE(user.frame().main.snapshot->step, 1);
        user.clickAndRest("Play or pause");
        QCOMPARE(user.frame().history->last()->step, 30);
        QCOMPARE(user.find<QLabel>("Score").text(),
                 QString::number(mini().model.score(user.points(), user.frame().info->data->test).classes().accuracy,
                                 'f', 2));
        user.clickAndRest("Step back");
        QCOMPARE(user.frame().main.snapshot->step, user.frame().bestStep - 1);
        user.clickAndRest("Reset");
        QVERIFY(user.points() == start && user.frame().history->last()->step == 0);
    }

    void theTimelineAndTheCurvesJump()
    {
        Driver user;
        user.press(Qt::Key_D);
        user.clickAndRest("Play or pause");
        auto& timeline = user.find<QSlider>("Timeline");
        QTest::mouseClick(&timeline, Qt::LeftButton, {}, timeline.rect().center());
        user.rest();
        QCOMPARE(user.frame().main.snapshot->step, 15);
        auto& curves = user.find<QCustomPlot>("Curves");
        QTest::mouseClick(&curves, Qt::LeftButton, {}, {qRound(curves.xAxis->coordToPixel(20)), curves.height() / 2});
        user.rest();
        QCOMPARE(user.frame().main.snapshot->step, 20);
        QVERIFY(qobject_cast<QCPTextElement*>(curves.plotLayout()->element(0, 0))
                    ->text()
                    .startsWith("step 20: held-out loss 0."));
    }

    void settingsRestartOrAdjust()
    {
        Driver user;
        user.press(Qt::Key_S);
        user.clickAndRest("Step forward");
        user.choose("Rate", 4);
        user.find<QDoubleSpinBox>("Minutes").setValue(2);
        user.rest();
        QVERIFY(user.frame().info->settings.rate == 0.1 && user.frame().info->settings.minutes == 2 &&
                user.frame().main.snapshot->step == 1);
        user.find<QSpinBox>("Points").setValue(7);
        user.find<QSpinBox>("Seed").setValue(9);
        user.rest();
        QVERIFY(user.points().size() == 7 && user.frame().info->settings.seed == 9 &&
                user.frame().main.snapshot->step == 0);
        user.press(Qt::Key_Z, Qt::ControlModifier);
        QCOMPARE(user.find<QSpinBox>("Seed").value(), 0);
    }

    void eachRecipeBringsItsOwnDefaultsAndKeepsRealisticPoints()
    {
        Driver user;
        user.press(Qt::Key_S);
        user.clickAndRest("Points are groups");
        user.choose("Recipe", 1);
        user.rest();
        QCOMPARE(user.frame().info->settings,
                 (DistillSettings{16, 400, 0.01, 0, 128, 400, 0, Recipe::Paper, true, false, true}));
        QCOMPARE(user.find<QDoubleSpinBox>("Minutes").text(), "no limit");
        user.press(Qt::Key_Z, Qt::ControlModifier);
        QCOMPARE(user.find<QComboBox>("Recipe").currentText(), "best");
        QVERIFY(user.find<QCheckBox>("Points are groups").isChecked());
    }

    void switchingDataAndClosingInMidRunAreSafe()
    {
        Driver user("double-moons", {.steps = maxSteps, .patience = 0});
        user.press(Qt::Key_D);
        for (const Example& shape : examples()) {
            user.click("Play or pause");
            Driver::waitFor([&] { return user.frame().playing && user.frame().main.snapshot->step > 1; });
            user.controller().select(user.points().size() - 1);
            Driver::moveMouse(user.stage(), {200, 100});
            user.window().document().openExample(shape.name, {.rows = 300});
            Driver::waitFor([&] {
                return user.frame().info->data->table->name == shape.title && user.frame().main.snapshot->step == 0;
            });
            QVERIFY(!user.frame().playing && user.controller().view().selected == -1);
        }
        user.click("Play or pause");
        Driver::waitFor([&] { return user.frame().playing; });
        QVERIFY(user.window().close());
    }

    void theSameColumnOnBothAxesGivesLanes()
    {
        Driver user("orchard", {.points = 12, .steps = 10});
        user.choose("Projection", 0);
        user.rest();
        VERIFY_MENTIONS(user.stage().xAxis->label().toStdString(), "sugar_brix");
        user.choose("Horizontal axis", 7);
        user.choose("Vertical axis", 7);
        user.clickAndRest("Play or pause");
        QVERIFY(user.stage().xAxis->tickVectorLabels().contains("russet") &&
                user.stage().yAxis->tickVectorLabels().contains("juice"));
        QVERIFY(user.frame().main.map != nullptr);
    }

    void wideDataHasALinkedTableAndMoreViews()
    {
        Driver user("orchard", {.points = 12, .steps = 10});
        user.press(Qt::Key_T);
        auto& table = user.find<QTableView>("Distilled rows");
        const QAbstractItemModelTester tester(table.model());
        user.clickAndRest("Play or pause");
        table.sortByColumn(user.columnOf("Distilled rows", "weight_g"), Qt::DescendingOrder);
        QTest::mouseClick(table.viewport(), Qt::LeftButton, {}, table.visualRect(table.model()->index(0, 1)).center());
        int heaviest = 0;
        user.points().features.col(0).maxCoeff(&heaviest);
        QCOMPARE(user.points().features(user.controller().view().selected, 0), user.points().features(heaviest, 0));
        user.controller().select(4);
        user.rest();
        QCOMPARE(table.selectionModel()->selectedRows().value(0).data().toString(), "5");

        for (int view = 0; view < 3; ++view)
            user.press(Qt::Key_V);
        QVERIFY(user.find<QTableView>("Confusion matrix").isVisible());
        QCOMPARE(user.find<QCustomPlot>("ROC curves").legend->itemCount(), 3);
    }

    void aDroppedFileIsImportedDistilledAndExported()
    {
        const Scratch scratch;
        Driver user;
        user.open(scratch.write("fruit.csv", csvText(*example("orchard"))), {.points = 9, .steps = 10});
        user.window().exporter().exportTable(scratch.qtPath("out.csv"));
        user.rest();
        VERIFY_MENTIONS(user.message(), "not anonymised");
        QCOMPARE(tableOf(scratch.read("out.csv")).rows, 9);
        user.window().exporter().predict({scratch.path("out.csv"), scratch.path("fruit.csv"), scratch.path("p.csv")});
        user.rest();
        VERIFY_MENTIONS(user.message(), "400 predictions");
        QCOMPARE(Document::recentFiles(), QStringList{scratch.qtPath("fruit.csv")});

        user.window().document().overrule({}, {.points = 9, .steps = 1});
        user.choose("Label", 8);
        user.rest();
        QCOMPARE(user.frame().info->data->encoding.strata, (std::vector<std::string>{"no", "yes"}));
        user.window().exporter().exportTable("/no/such/out.csv");
        user.rest();
        VERIFY_MENTIONS(user.message(), "Cannot write");
    }

    void theExportDialogOffersPortableRows()
    {
        const Scratch scratch;
        Driver user("orchard", {.points = 12});
        user.window().findChild<QAction*>("Distilled table")->trigger();
        const auto& dialog = dynamic_cast<ExportDialog&>(*QApplication::activeModalWidget());
        QVERIFY(!dialog.choice().portableRows && !user.find<QSpinBox>("Rows").isEnabled());
        user.click("For any other tool");
        user.click("Keep away from real rows");
        user.find<QSpinBox>("Rows").setValue(15);
        const ExportChoice choice = dialog.choice();
        user.click("Cancel");
        user.window().exporter().exportTable(scratch.qtPath("out.csv"), choice);
        user.rest();
        VERIFY_MENTIONS(user.message(), "random forest 0.");
        const Json settings = parseJson(scratch.read("out.icd.json"))["settings"];
        QVERIFY(settings["portable"] == true && settings["no_copies"] == true);
        QCOMPARE(tableOf(scratch.read("out.csv")).rows, 15);
        QCOMPARE(user.points().size(), 12);
    }

    void devicesSayWhyTheyCannotBeUsedAndTakeTheRunAlong()
    {
        Driver user;
        user.clickAndRest("Play or pause");
        const Context result = user.points();
        user.window().findChild<QAction*>("Devices")->trigger();
        Driver::waitFor([] { return dynamic_cast<DevicesDialog*>(QApplication::activeModalWidget()) != nullptr; });
        user.clickAndRest("Use it");
        QVERIFY(user.frame().info->device.isCpu());

        const Note full{"gpu-memory-full", "Its memory is full", "close other programs"};
        auto* dialog =
            new DevicesDialog({{Device::cpu(), "Processor"}, {Device::cuda(0), "Busy", full}, {mockGpu(), "Free"}},
                              Device::cpu(), &user.window());
        dialog->show();
        QVERIFY(user.find<QAbstractButton>("Processor").isChecked() && !user.find<QAbstractButton>("Busy").isEnabled());
        VERIFY_MENTIONS(dialog->findChild<QLabel*>()->text().toStdString(), "full; close other programs");
        user.click("Free");
        user.controller().session().send([chosen = dialog->chosen()](Workbench& bench) { bench.useDevice(chosen); });
        dialog->close();
        user.rest();
        QVERIFY(user.frame().info->device == mockGpu() && user.points() == result);
    }

    void unsavedWorkIsAskedAboutAndASavedRunReplays()
    {
        const Scratch scratch;
        Driver user;
        user.press(Qt::Key_A);
        user.clickAndRest("Play or pause");
        const Context result = user.points();
        QVERIFY(!user.window().close());
        user.answer(QMessageBox::Cancel);
        QVERIFY(user.window().isVisible());
        user.window().document().save(scratch.qtPath("r.icdrun"));
        user.rest();
        QVERIFY(user.window().close());

        Driver next("xor");
        next.drop(scratch.path("r.icdrun"));
        next.rest();
        QVERIFY(next.points() == result);
        next.clickAndRest("To the start");
        QCOMPARE(next.points().size(), 16);
    }

    void aRunThatWasCutOffIsOffered()
    {
        QDir::home().mkpath("icd-explorer/recovery");
        saveRun(runOf(example("circles"), mini(), {}).saved(),
                QDir::home().filePath("icd-explorer/recovery/killed.icdrun").toStdString());
        Driver user;
        user.window().document().offerRecovery();
        user.answer(QMessageBox::Open);
        user.rest();
        QVERIFY(user.frame().info->data->table->name == "Circles" && user.frame().unsaved && abandonedRuns().empty());
    }

    void theModelAndTheLayoutAreRemembered()
    {
        const std::string weights = sourcePath("tests/parity/fixtures/v2.ckpt");
        {
            Driver user;
            user.drop(weights);
            user.rest();
            for (const int key : {Qt::Key_T, Qt::Key_5})
                user.press(key);
            user.press(Qt::Key_D, Qt::ControlModifier);
            user.window().close();
        }
        Driver user;
        COMPARE_TEXT(user.frame().info->modelName, weights);
        QVERIFY(user.find<QWidget>("Distilled rows").isVisible() && user.controller().layers().mistakes &&
                Look::current().dark);
        QVERIFY(std::ranges::any_of(user.window().findChildren<QToolButton*>(), [](const QToolButton* button) {
            return button->text().contains(priorLabsAttribution);
        }));
    }

    void presenterModeIsLargeAndWorksByKeyboard()
    {
        Driver user;
        user.press(Qt::Key_S);
        user.press(Qt::Key_F5);
        QVERIFY(user.window().isFullScreen() && !user.window().menuBar()->isVisible() &&
                !user.find<QWidget>("Seed").isVisible());
        QCOMPARE_GT(user.stage().font().pointSizeF(), 1.5 * QApplication::font().pointSizeF());
        user.press(Qt::Key_Right);
        user.press(Qt::Key_PageDown);
        QCOMPARE(user.frame().main.snapshot->step, 2);
        user.rest();
        const QLabel& interval = user.find<QLabel>("Score's interval");
        QVERIFY(interval.text().startsWith("95%") && interval.visibleRegion().boundingRect() == interval.rect());
        QCOMPARE_GE(interval.width(), interval.fontMetrics().horizontalAdvance(interval.text()));
        user.press(Qt::Key_Escape);
        QVERIFY(!user.window().isFullScreen() && user.find<QWidget>("Seed").isVisible());
    }

    void everyControlHasATipANameAndAKeyboardRoute()
    {
        Driver user("orchard", {.points = 9});
        user.press(Qt::Key_S);
        user.press(Qt::Key_N);
        QVERIFY(user.window().minimumSizeHint().width() <= 1280 && user.window().minimumSizeHint().height() <= 680);

        user.window().document().showGallery();
        user.window().document().showPaintDialog();
        user.window().document().showColumns();
        int controls = 0;
        for (const QWidget* widget : user.window().findChildren<QWidget*>()) {
            const bool isPart = widget->objectName().startsWith("qt_") || widget->inherits("QTableCornerButton") ||
                                widget->parent()->inherits("QTabBar");
            const auto inherits = [&](const char* type) { return widget->inherits(type); };
            if (isPart || std::ranges::none_of(std::array{"QAbstractButton", "QComboBox", "QAbstractSpinBox", "QSlider",
                                                          "QTableView", "QListWidget"},
                                               inherits))
                continue;
            ++controls;
            QVERIFY2(!widget->toolTip().isEmpty() && !widget->accessibleName().isEmpty() &&
                         (widget->focusPolicy() & Qt::TabFocus) != 0,
                     qPrintable(widget->metaObject()->className() + widget->objectName()));
        }
        QCOMPARE_GT(controls, 70);
    }
};

const bool isWindowTestRegistered = registerTest<WindowTest>();

} // namespace icd::test

#include "window_test.moc"
