#include "core/serving/export/export.h"
#include "tests/widgets/driver.h"
#include "widgets/stage/stage_header.h"
#include "widgets/style/table_view.h"
#include <numeric>

namespace icd::test {
namespace {

QPoint pixelOfRow(Driver& user, int row)
{
    const Eigen::Vector2f place = user.stage().placeOf(row);
    return user.stage().toPixels().map(QPointF(place.x(), place.y())).toPoint();
}

Matrix answersTo(Driver& user, const Matrix& rows)
{
    return vote().model.prepare(user.points()).answers(rows).probabilities();
}

} // namespace

/// The views that say what the points are, and why a row gets its prediction.
class ExplorerTest : public QObject {
    Q_OBJECT

private slots:
    void init() { QSettings().clear(); }

    void aRowGivesItsOwnPredictionAndItsReasons()
    {
        Driver user("orchard", {.points = 12});
        int row = 0;
        while (user.stage().rowAt(pixelOfRow(user, row)) != row || user.stage().pointAt(pixelOfRow(user, row)) >= 0)
            ++row;
        const Matrix own = answersTo(user, user.frame().info->data->training.features.row(row));
        Driver::moveMouse(user.stage(), pixelOfRow(user, row));
        user.rest();
        QCOMPARE_LT(largestDifference(user.stage().scene().probe->answers.outputs(), own), 1e-6F);
        VERIFY_MENTIONS(mapNote(user.stage().scene()).toStdString(), "nearby rows. It matches the prediction for");

        QTest::mouseClick(&user.stage(), Qt::LeftButton, {}, pixelOfRow(user, row));
        user.rest();
        VERIFY_MENTIONS(user.find<QLabel>("Row's prediction").text().toStdString(),
                        decimalText(100 * own.maxCoeff(), 1));
        QCOMPARE(user.find<QTableView>("Effects").model()->rowCount(), 9);
        user.clickItem("Votes", 0);
        QCOMPARE(user.controller().view().selected, largestOf(user.frame().explanation->reliance, 1)[0]);
        user.press(Qt::Key_8);
        VERIFY_MENTIONS(mapNote(user.stage().scene()).toStdString(), "A slice");
    }

    void thePredictionFollowsTheTyping()
    {
        Driver user("orchard", {.points = 12});
        user.controller().selectRows({0});
        user.rest();
        int line = 0;
        while (user.itemText("Effects", line) != "weight_g")
            ++line;
        user.find<QTableView>("Effects").scrollTo(user.find<QTableView>("Effects").model()->index(line, 1));
        user.typeInto("Effects", line, 1, "250");
        const Dataset& data = *user.frame().info->data;
        Matrix changed = data.training.features.row(0);
        changed(0, 0) = data.encoding.features[0].encode(250);
        QCOMPARE_LT(largestDifference(user.frame().explanation->answers.outputs(), answersTo(user, changed)), 1e-6F);
        QTest::keyClicks(user.find<QTableView>("Effects").findChild<QLineEdit*>(), "zz");
        user.rest();
        QVERIFY(user.frame().explanation->cells == changed);
        user.clickAndRest("Put the values back");
        QVERIFY(user.frame().explanation->cells == data.training.features.row(0));
    }

    void aSelectionFromAnyViewShowsInTheOthers()
    {
        Driver user("orchard", {.points = 12});
        const auto selected = [&] { return std::ssize(*user.controller().view().selection); };
        const QRect area = user.stage().axisRect()->rect();
        const QImage before = user.stage().grab().toImage();
        QTest::mousePress(&user.stage(), Qt::LeftButton, Qt::ShiftModifier, area.topLeft());
        for (const QPoint corner : {area.topRight(), area.bottomRight()})
            Driver::moveMouse(user.stage(), corner, Qt::LeftButton);
        QTest::mouseRelease(&user.stage(), Qt::LeftButton, Qt::ShiftModifier, area.bottomRight());
        user.rest();
        QVERIFY(selected() > 40 && selected() < 330 && user.stage().grab().toImage() != before);
        const std::vector<int>& ofPoints = user.frame().focus->selectedOfPoint;
        QCOMPARE(std::reduce(ofPoints.begin(), ofPoints.end()),
                 std::ranges::count_if(*user.controller().view().selection,
                                       [&](int row) { return row < user.frame().info->data->training.size(); }));

        user.showView("Decisions");
        user.clickItem("Confusion matrix", 1, 2);
        const auto hits = selected();
        QCOMPARE(user.itemText("Confusion matrix", 1, 2), QString("%1 of %1").arg(hits));
        user.showView("Rows");
        QCOMPARE(user.find<QTableView>("Real rows").model()->rowCount(), hits);
        QCOMPARE(user.itemText("Real rows", 0, 2), "premium");
    }

    void mistakesAreListedAndExplained()
    {
        Driver user("orchard", {.points = 30, .steps = 40});
        user.clickAndRest("Play or pause");
        user.showView("Rows");
        user.choose("Rows to list", "Mistakes");
        user.rest();
        const Eigen::MatrixXi confusion = user.frame().findings->result.confusion;
        QCOMPARE(user.find<QTableView>("Real rows").model()->rowCount(), confusion.sum() - confusion.trace());
        user.clickItem("Real rows", 0);
        VERIFY_MENTIONS(user.text("Row's prediction"), "a mistake");
        user.press(Qt::Key_M);
        QCOMPARE(user.controller().view().row, user.frame().weaknesses->mistakes[1]);
    }

    void thePointsFollowTheTimelineAndShowPictures()
    {
        Driver user("signs", {.points = 8, .steps = 10}, {.rows = 200});
        user.showView("Findings");
        QCOMPARE(user.controller().pictureWidth(), 8);
        QVERIFY(user.item("Points and groups", 0).data(Qt::DecorationRole).isValid());
        int standing = 0;
        for (int line = 0; line < 8; ++line)
            standing += user.itemText("Points and groups", line, 1).toInt();
        QCOMPARE(standing, user.frame().info->data->training.size());

        const auto cells = [&] { return dynamic_cast<TableView&>(user.find<QTableView>("Points and groups")).text(); };
        const QString start = cells();
        user.controller().togglePlay();
        user.rest();
        QVERIFY(cells() != start);
        user.controller().seek(0);
        user.rest();

        QVERIFY(user.frame().findings->points() == asExported(user.points(), user.frame().info->data->encoding));
    }

    void theLegendIsolatesAClass()
    {
        Driver user("blobs", {.points = 10});
        const QPoint entry = user.stage().legendEntries().at(2).center().toPoint();
        QTest::mouseClick(&user.stage(), Qt::LeftButton, {}, entry);
        user.rest();
        const std::vector<int> rows = user.stage().rowsWithin(QRectF(user.stage().rect()));
        QVERIFY(rows.size() > 20 &&
                std::ranges::all_of(rows, [&](int row) { return RealRows(*user.frame().info->data).label(row) == 2; }));
        QTest::mouseClick(&user.stage(), Qt::LeftButton, {}, entry);
        QCOMPARE(user.controller().onlyClass(), -1);
    }

    void costsMoveTheMistakesAndReachTheExport()
    {
        const Scratch scratch;
        Driver user("orchard", {.points = 12});
        user.showView("Decisions");
        const auto confusionNow = [&] {
            return Eigen::MatrixXi(Eigen::MatrixXi::NullaryExpr(
                3, 3, [&](int row, int column) { return user.itemText("Confusion matrix", row, column + 1).toInt(); }));
        };
        const Eigen::MatrixXi before = confusionNow();
        user.typeInto("Costs", 1, 3, "50");
        const Eigen::MatrixXi after = confusionNow();
        QCOMPARE_LT(after.col(2).sum(), before.col(2).sum());
        VERIFY_MENTIONS(user.find<QLabel>("Total cost").text().toStdString(),
                        fmt::format("Total cost {} on", after.sum() - after.trace() + 49 * after(1, 2)));
        user.choose("Threshold's class", 0);
        user.find<QSlider>("Threshold").setValue(20);
        user.rest();
        user.window().exporter().exportTable(scratch.qtPath("a.csv"));
        user.rest();
        const Decision kept = readExport(scratch.path("a.csv")).decision;
        QVERIFY(kept.thresholdClass == 0 && kept.threshold == 0.1 && kept.costs(1, 2) == 50);
        user.clickAndRest("Likeliest class");
        QVERIFY(confusionNow() == before);
    }

    void aPointIsShownBesideAllThreeNeighbours()
    {
        Driver user("orchard", {.points = 12});
        user.press(Qt::Key_N);
        const auto& table = user.find<QTableView>("Selected point");
        QVERIFY(table.viewport()->rect().contains(table.visualRect(table.model()->index(5, 4))));
    }

    void aPerfectScoreStillHasAnInterval()
    {
        Driver user("moons", {}, {.rows = 340, .noise = 0});
        user.click("More");
        user.click("Start from random rows"); // Off: from centres, the score is perfect at once.
        user.clickAndRest("Start again");
        COMPARE_TEXT(user.text("Score"), "1.00");
        COMPARE_TEXT(user.text("Score's interval"), "95%: 0.90 to 1.00");
    }

    void everyCategoryHasItsNameOnTheAxis()
    {
        const Scratch scratch;
        std::string text = "town,x,y,class\n";
        for (int row = 0; row < 400; ++row)
            text += fmt::format("town {},{},{}{}", static_cast<char>('a' + row % 20), row % 7, row % 11,
                                row % 3 == 0 ? ",a\n" : ",b\n");
        Driver user("moons", {.points = 8});
        user.open(scratch.write("towns.csv", text));
        user.showView("Stage");
        user.choose("Horizontal axis", 0);
        user.rest();
        QCOMPARE(user.stage().xAxis->tickVectorLabels().size(), 20);
    }
};

const bool isExplorerTestRegistered = registerTest<ExplorerTest>();

} // namespace icd::test

#include "explorer_test.moc"
