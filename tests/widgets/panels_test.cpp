#include "tests/support/testing.h"
#include "tests/widgets/driver.h"
#include "widgets/style/controls.h"

namespace icd::test {
namespace {

void clickCell(QTableView& table, const QModelIndex& cell)
{
    QTest::mouseClick(table.viewport(), Qt::LeftButton, {}, table.visualRect(cell).center());
}

bool showsWhole(const QTableView& table, const QModelIndex& cell)
{
    const QRect area = table.visualRect(cell);
    const QSize text = table.fontMetrics().size(0, cell.data().toString());
    return table.viewport()->rect().contains(area) && area.width() >= text.width() && area.height() >= text.height();
}

} // namespace

/// The tables and figures beside the stage.
class PanelsTest : public QObject {
    Q_OBJECT

private slots:
    void init() { QSettings().clear(); }

    void baselinesAreScoredAndShownBesideTheStage()
    {
        Driver user("moons");
        user.press(Qt::Key_C);
        auto& table = user.find<QTableView>("Rivals");
        QCOMPARE(table.model()->rowCount(), 6); // The points are the last.
        const QModelIndex trees = table.model()->index(2, 0);
        QCOMPARE(trees.data().toString(), "xgboost");
        QCOMPARE_GT(trees.siblingAtColumn(1).data().toDouble(), 0.95);
        clickCell(table, trees);
        user.rest();
        const Scene& baseline = user.stage("Second stage").scene();
        QVERIFY(baseline.pane.snapshot->context.size() == 0 && !baseline.pane.map->boundary.empty());
        QCOMPARE(scoreText(baseline.pane.evaluation->scores.classes().accuracy, 2),
                 trees.siblingAtColumn(3).data().toString());
        QVERIFY(
            baseline.caption.startsWith("Accuracy " + scoreText(baseline.pane.evaluation->scores.classes().accuracy)));
        QCOMPARE(table.selectionModel()->selectedRows(), QModelIndexList{trees});
        clickCell(table, trees);
        user.rest();
        QVERIFY(!user.frame().baseline.snapshot && !table.selectionModel()->hasSelection());

        clickCell(table, trees);
        user.click("More");
        user.find<QSpinBox>("Shuffle").setValue(1); // A new split, for which they no longer stand.
        user.clickAndRest("Start again");
        QVERIFY(!table.isVisible() && !user.frame().baseline.snapshot);
        user.controller().setBaseline(Baseline::Learner, "k-means");
        user.rest();
        QCOMPARE(user.frame().baseline.snapshot->context.size(), 16);
        QCOMPARE(table.model()->rowCount(), 2);
    }

    void everyBaselineCanBeReadInPresenterMode()
    {
        Driver user("moons");
        user.press(Qt::Key_C);
        user.press(Qt::Key_N);
        const auto& table = user.find<QTableView>("Rivals");
        for (const bool isPresenting : {true, false}) {
            user.press(Qt::Key_F5);
            for (int cell = 0; cell < 6 * 4; ++cell)
                QVERIFY(showsWhole(table, table.model()->index(cell / 4, cell % 4)));
            QCOMPARE(user.find<QWidget>("Selected point").isVisible(), !isPresenting);
            for (const QHeaderView* header : user.window().findChildren<QHeaderView*>())
                QCOMPARE(header->viewport()->font().pointSizeF(), user.stage().font().pointSizeF());
        }
    }

    void theWindowIsNoTallerThanTheScreenAfterPresenting()
    {
        Driver user("orchard", {.points = 9});
        for (const int key : {Qt::Key_S, Qt::Key_C, Qt::Key_N})
            user.press(key);
        user.press(Qt::Key_F5);
        user.press(Qt::Key_F5);
        QCOMPARE_LE(user.window().height(), user.window().screen()->size().height());
    }

    void aPointShowsItsLearnedLabelOnlyIfItHasOne()
    {
        Driver user("moons", {.points = 8, .steps = 20});
        user.window().document().chooseModel("kernel");
        user.rest();
        user.press(Qt::Key_N);
        const auto& votes = user.find<QLabel>("Learned label");
        VERIFY_MENTIONS(votes.text().toStdString(), "It counts 1.00 times as much as a real row");
        user.choose("Recipe", 1);
        user.rest();
        user.press(Qt::Key_N);
        QVERIFY(user.find<QWidget>("Selected point").isVisible() && !votes.isVisible());
    }

    void longNamesCanBeReadAndTheLegendNamesTheLabel()
    {
        const Scratch scratch;
        const QString longName = "flipper_length_in_millimetres";
        Driver user;
        const auto legendWithLabel = [&](const std::string& label) {
            std::string text = fmt::format("x,{},{}\n", longName.toStdString(), label);
            for (int row = 0; row < 40; ++row)
                text += fmt::format("{},{},{}\n", row % 7, row % 11, row % 2);
            user.open(scratch.write("t.csv", text), {.steps = 1});
            return user.stage().grab({0, 0, user.stage().width(), user.stage().axisRect()->top()}).toImage();
        };
        const QImage plain = legendWithLabel("class");
        QCOMPARE(legendWithLabel("class"), plain);
        QVERIFY(legendWithLabel("survived") != plain);

        user.window().document().showColumns();
        const auto& preview = user.find<QTableView>("Preview");
        Driver::waitFor([&] { return preview.model()->columnCount() == 3; });
        QCOMPARE_GE(preview.columnWidth(1), preview.fontMetrics().horizontalAdvance(longName));
    }

    void moreSettingsChooseTheSplitAndTheStart()
    {
        Driver user("orchard");
        QVERIFY(user.frame().info->settings.randomStart); // An example leaves something to watch.
        user.click("More");
        user.choose("Test on the latest", 1);
        user.click("Start from random rows");
        user.clickAndRest("Start again");
        const RunInfo& info = *user.frame().info;
        QCOMPARE(info.data->order, info.data->table->columns[0].name);
        QCOMPARE_GE(info.data->test.features.col(0).minCoeff(), info.data->training.features.col(0).maxCoeff());
        QVERIFY(!info.settings.randomStart);
    }
};

const bool isPanelsTestRegistered = registerTest<PanelsTest>();

} // namespace icd::test

#include "panels_test.moc"
