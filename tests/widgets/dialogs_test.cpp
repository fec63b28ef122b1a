#include "core/compare/benchmark/results.h"
#include "core/data/writing/csv_writer.h"
#include "tests/catalogue/weight_server.h"
#include "tests/support/archives.h"
#include "tests/support/testing.h"
#include "tests/widgets/driver.h"
#include "widgets/dialogs/import_dialog.h"
#include "widgets/dialogs/models_dialog.h"
#include "widgets/dialogs/queries_dialog.h"

#include <QAbstractItemModelTester>
#include <QSignalSpy>

namespace icd::test {

class DialogsTest : public QObject {
    Q_OBJECT

private slots:
    void init() { QSettings().clear(); }

    void queriesArePreviewedAndTheirIdentifiersKept()
    {
        const Scratch scratch;
        scratch.write("context.csv", csvText(*example("moons")));
        scratch.write("queries.zip", zipOf({{"a.csv", "ticket,x,y,shop\n007,1,2,n\n008,3,4,n\n5,6\n009,8,9,n\n"},
                                            {"b.csv", "x\n1\n"}}));
        Driver user;
        QueriesDialog dialog(scratch.qtPath("context.csv"), scratch.qtPath("queries.zip"), &user.window());
        dialog.show();
        QTRY_VERIFY_WITH_TIMEOUT(user.find<QComboBox>("Sheet").isVisible(), hangMilliseconds);
        user.find<QComboBox>("Sheet").setCurrentText("a.csv");
        QTRY_VERIFY_WITH_TIMEOUT(
            std::ranges::any_of(dialog.findChildren<QLabel*>(),
                                [](const QLabel* label) { return label->text().contains("“Skip misfit rows”"); }),
            hangMilliseconds);
        QVERIFY(!user.find<QPushButton>("Predict").isEnabled());
        user.find<QCheckBox>("Skip misfit rows").setChecked(true);
        QTRY_VERIFY_WITH_TIMEOUT(user.find<QPushButton>("Predict").isEnabled(), hangMilliseconds);
        PredictionJob job = dialog.job();
        QCOMPARE(job.keep, std::vector<std::string>{"ticket"});
        job.out = scratch.path("p.csv");
        user.window().exporter().predict(job);
        user.rest();
        VERIFY_MENTIONS(scratch.read("p.csv"), "\n009,");
    }

    void pastedCellsArePreviewedAndTheirRolesChanged()
    {
        Driver user;
        QString cells = "<b>size</b>\tcode\tkind\n";
        for (int row = 0; row < 30; ++row)
            cells += QString("%1,5\t%2\t%3\n").arg(row).arg(row % 3).arg(row % 2 == 0 ? "<i>Pear" : "apple");
        QGuiApplication::clipboard()->setText(cells);
        user.press(Qt::Key_V, Qt::ControlModifier);
        auto& roles = user.find<QTableView>("Column roles");
        const QAbstractItemModelTester tester(roles.model());
        QTRY_COMPARE_WITH_TIMEOUT(user.find<QTableView>("Preview").model()->index(2, 0).data().toString(), "2.5",
                                  hangMilliseconds);
        QCOMPARE(user.find<QTableView>("Classes").model()->index(0, 1).data().toInt(), 15);
        VERIFY_MENTIONS(user.find<QPlainTextEdit>("Notes").toPlainText().toStdString(), "decimal comma");
        roles.selectRow(1);
        user.click("Categorical");
        QTRY_COMPARE_WITH_TIMEOUT(roles.model()->index(1, 1).data().toString(), "categorical", hangMilliseconds);
        user.window().document().overrule({}, {.steps = 1});
        user.acceptImport();
        user.rest();
        QVERIFY(user.frame().info->data->encoding.features[1].isCategorical());
        for (const QLabel* label : user.window().findChildren<QLabel*>())
            QVERIFY(!label->text().contains('<') || label->textFormat() == Qt::PlainText);
        QCOMPARE(user.stage().xAxis->label(), "<b>size</b>");
    }

    void aProblemIsShownWithItsRemedy()
    {
        const Scratch scratch;
        Driver user;
        std::string text = "x,y,target\n1,2\n";
        for (int row = 0; row < 40; ++row)
            text += fmt::format("{},{},{}\n", row % 7, row % 5, row);
        user.drop(scratch.write("t.csv", text));
        Driver::waitFor([&] { return user.message().starts_with("Line 2"); });
        QVERIFY(!user.find<QAbstractButton>("Use this table").isEnabled());
        user.click("Skip misfit rows");
        Driver::waitFor([&] { return user.find<QAbstractButton>("Cut the label into quartiles").isVisible(); });
        user.click("Cut the label into quartiles");
        user.window().document().overrule({}, {.steps = 1});
        user.acceptImport();
        user.rest();
        QCOMPARE(user.frame().info->data->table->classSizes(), (std::vector{10, 10, 10, 10}));
    }

    void theGalleryOpensAnExampleAtTheChosenSize()
    {
        Driver user;
        user.press(Qt::Key_G, Qt::ControlModifier);
        auto& list = user.find<QListWidget>("Examples");
        QTRY_VERIFY_WITH_TIMEOUT(!list.item(9)->icon().isNull(), hangMilliseconds);
        QTest::mouseClick(list.viewport(), Qt::LeftButton, {}, list.visualItemRect(list.item(3)).center());
        user.find<QSlider>("Size").setValue(1);
        user.clickAndRest("Open");
        QVERIFY(user.frame().info->data->table->name == "Spirals" && user.frame().info->data->table->rows == 200);
    }

    void paintingAndErasingMakeData()
    {
        Driver user;
        user.press(Qt::Key_B, Qt::ControlModifier);
        auto& canvas = user.find<QWidget>("Canvas");
        user.click("Clear");
        QVERIFY(!user.find<QAbstractButton>("Use this data").isEnabled());
        for (const int tool : {0, 1, 2}) {
            user.find<QListWidget>("Brush").setCurrentRow(tool);
            Driver::drag(canvas, {100, 100 + 150 * tool}, {300, 100 + 150 * tool});
        }
        user.find<QListWidget>("Brush").setCurrentRow(10);
        user.find<QSlider>("Brush size").setValue(12);
        Driver::drag(canvas, {100, 400}, {300, 400});
        Driver::drag(canvas, {100, 250}, {300, 250});
        user.click("Undo");
        user.clickAndRest("Use this data");
        QCOMPARE(user.frame().info->data->table->classSizes(), (std::vector{36, 36}));
        QVERIFY(user.frame().unsaved);
    }

    void eachTableGetsItsOwnModelUntilOneIsChosen()
    {
        const Scratch scratch;
        Driver user;
        const auto modelAfterOpening = [&](std::string_view name) {
            user.window().document().openExample(name, {.rows = 200});
            user.rest();
            return user.frame().info->modelName;
        };
        COMPARE_TEXT(modelAfterOpening("orchard"), "vote");
        COMPARE_TEXT(modelAfterOpening("moons"), "mini");
        user.click("Model");
        user.clickAndRest("kernel (built in)");
        QVERIFY(!user.find<QCheckBox>("Choose automatically").isChecked());
        COMPARE_TEXT(modelAfterOpening("xor"), "kernel");
        user.clickAndRest("Choose automatically");
        COMPARE_TEXT(user.frame().info->modelName, "mini");
        user.click("Close");

        user.open(scratch.write("letters.csv", lettersCsv(2)), {.steps = 1});
        COMPARE_TEXT(user.frame().info->modelName, "kernel");
        QCOMPARE_GT(std::ranges::max(user.frame().main.map->winner), 20);
    }

    void benchmarkResultsAreShownAndPlotted()
    {
        const Scratch scratch;
        BenchmarkResults results{"--points 100"};
        for (const int rows : {1000, 10'000, 100'000}) {
            TableResult& table =
                results.tables.emplace_back(TableResult{fmt::format("<b>{}", rows), {}, "kernel", {}, rows, 5, 2, 100});
            table.learners = {{"random", LearnerResult{ClassScores{0.9 - 1e-6 * rows}}},
                              {"xgboost", LearnerResult{ClassScores{0.9}}}};
        }
        Driver user;
        user.drop(scratch.write("results.json", resultsText(results)));
        user.rest();
        const QAbstractItemModel& standings = *user.find<QTableView>("Standings").model();
        QCOMPARE(standings.index(0, 0).data().toString() + " " + standings.index(0, 2).data().toString(),
                 "random 0.890");
        QCOMPARE(user.find<QTableView>("Tables").model()->index(0, 0).data().toString(), "<b>1000");
        QCOMPARE(user.find<QCustomPlot>("Trend").graph(0)->dataMainValue(2), std::log(0.8 / 0.9));
        QCOMPARE(user.find<QCustomPlot>("Means").graph(0)->dataMainValue(1), 0.9);
        user.click("Close");
        user.drop(scratch.write("other.json", "{}"));
        Driver::waitFor([&] { return user.message().find("does not hold results") != std::string::npos; });
    }

    void theModelsPageFetchesOnlyWhenAsked()
    {
        const WeightServer server;
        for (const QString path : {"/forbidden", "/weights"}) {
            const std::array entries{server.entry(path)};
            const int earlierRequests = server.requests();
            ModelsDialog page(entries, nullptr);
            const QSignalSpy choices(&page, &ModelsDialog::chosen);
            page.show();
            QTest::qWait(50);
            QCOMPARE(server.requests(), earlierRequests);
            auto* button = page.findChild<QPushButton*>("Served model");
            QTest::mouseClick(button, Qt::LeftButton);
            QTRY_VERIFY_WITH_TIMEOUT(button->isEnabled(), hangMilliseconds);
            QCOMPARE(page.findChild<QLabel*>("Message")->text().contains("403"), path == "/forbidden");
            if (path == "/weights")
                QTest::mouseClick(button, Qt::LeftButton);
            QCOMPARE(choices.size(), path == "/weights" ? 1 : 0);
        }
    }

    void aTableWithNoFileCanFailToBeReadAgain()
    {
        const Import failed = Import::of(example("moons")).with({.columns = {.label = "absent"}}, 10);
        QVERIFY(!failed.table && !failed.source);
        const ImportDialog dialog(failed, mini().model.info(), nullptr);
        QCOMPARE(dialog.windowTitle(), "Import Moons");
    }

    void aRemedyNamesControlsAndLeavesUsersTextAlone()
    {
        const Import read =
            Import{.source = TableFile{"t.csv", "--label,class\n01/02/2024,a\n03/04/2024,b\n"}}.with({}, 10);
        const std::string text = windowText(read.problem.value()).toStdString();
        VERIFY_MENTIONS(text, "column \"--label\"");
        VERIFY_MENTIONS(text, "with “Dates: Day first” or “Dates: Month first”.");
    }
};

const bool isDialogsTestRegistered = registerTest<DialogsTest>();

} // namespace icd::test

#include "dialogs_test.moc"
