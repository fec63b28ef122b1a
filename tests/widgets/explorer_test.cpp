#include "core/pipeline/export/export.h"
#include "tests/widgets/driver.h"
#include "widgets/stage/stage_header.h"

namespace icd::test {
namespace {

void showView(Driver& user, const QString& title)
{
    auto& tabs = user.find<QTabBar>("Views");
    for (int tab = 0; tab < tabs.count(); ++tab) {
        if (tabs.tabText(tab) == title)
            QTest::mouseClick(&tabs, Qt::LeftButton, {}, tabs.tabRect(tab).center());
    }
    user.rest();
}

void clickItem(Driver& user, const QString& name, int row, int column = 0)
{
    auto& view = user.find<QAbstractItemView>(name);
    QTest::mouseClick(view.viewport(), Qt::LeftButton, {}, view.visualRect(view.model()->index(row, column)).center());
    user.rest();
}

QString itemText(Driver& user, const QString& name, int row, int column = 0)
{
    return user.find<QAbstractItemView>(name).model()->index(row, column).data().toString();
}

void typeInto(Driver& user, const QString& name, int row, int column, const QString& text)
{
    clickItem(user, name, row, column);
    auto* field = user.find<QAbstractItemView>(name).findChild<QLineEdit*>();
    field->selectAll();
    QTest::keyClicks(field, text);
    user.rest();
}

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
        user.clickAndRest("Leans on 1");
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
        while (itemText(user, "Effects", line) != "weight_g")
            ++line;
        user.find<QTableView>("Effects").scrollTo(user.find<QTableView>("Effects").model()->index(line, 1));
        typeInto(user, "Effects", line, 1, "250");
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
        showView(user, "Points");
        int counted = 0;
        for (const PointCard& card : *user.frame().cards)
            counted += card.summary.askedRows;
        QCOMPARE(counted, selected());

        showView(user, "Decisions");
        clickItem(user, "Confusion matrix", 1, 2);
        const int hits = user.frame().main.evaluation->confusion(1, 1);
        QCOMPARE(selected(), hits);
        QCOMPARE(itemText(user, "Confusion matrix", 1, 2), QString("%1 of %1").arg(hits));
        showView(user, "Rows");
        QCOMPARE(user.find<QTableView>("Real rows").model()->rowCount(), hits);
        QCOMPARE(itemText(user, "Real rows", 0, 2), "premium");

        showView(user, "Distributions");
        clickItem(user, "Distributions", 0);
        const Matrix weights =
            RealRows(*user.frame().info->data).pick(*user.controller().view().selection).features.col(0);
        QVERIFY(weights.size() > 5 && weights.maxCoeff() - weights.minCoeff() < 0.4F);
    }

    void mistakesAreListedBesideTheColumnsThatMatter()
    {
        Driver user("orchard", {.points = 30, .steps = 40});
        user.clickAndRest("Play or pause");
        showView(user, "Rows");
        const Eigen::MatrixXi confusion = user.frame().main.evaluation->confusion;
        QCOMPARE(user.find<QTableView>("Real rows").model()->rowCount(), confusion.sum() - confusion.trace());
        QVERIFY(itemText(user, "Importance", 0) != "altitude_m" && itemText(user, "Importance", 1) != "altitude_m");
        clickItem(user, "Real rows", 0);
        VERIFY_MENTIONS(user.find<QLabel>("Row's prediction").text().toStdString(), "a mistake");
        user.find<QSpinBox>("Go to row").setValue(77);
        user.rest();
        QCOMPARE(RealRows(*user.frame().info->data).number(user.frame().explanation->row), 77);
    }

    void cardsFollowTheTimelineAndShowPictures()
    {
        Driver user("signs", {.points = 8, .steps = 10}, {.rows = 200});
        showView(user, "Points");
        QCOMPARE(user.find<QSpinBox>("Picture width").value(), 8);
        const Dataset& data = *user.frame().info->data;
        int standing = 0;
        for (const PointCard& card : *user.frame().cards)
            standing += card.summary.rows;
        QCOMPARE(standing, data.training.size());
        clickItem(user, "Point cards", 0);
        const int point = user.controller().view().selected;
        QCOMPARE(user.frame().cards->at(point).need.value(),
                 user.frame().point->lossWithout - user.frame().point->loss);
        QCOMPARE_GT(user.frame().cards->at(point).nearest[0].distance, 0.0F); // It is nobody's row.

        const auto picture = [&] { return user.find<QListView>("Point cards").viewport()->grab().toImage(); };
        const QImage start = picture();
        user.clickAndRest("Play or pause");
        QVERIFY(picture() != start);
        user.controller().seek(0);
        user.rest();
        QCOMPARE(picture(), start);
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
        showView(user, "Decisions");
        const Eigen::MatrixXi before = user.frame().main.evaluation->confusion;
        typeInto(user, "Costs", 1, 3, "50");
        const Eigen::MatrixXi after = user.frame().main.evaluation->confusion;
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
        QVERIFY(user.frame().main.evaluation->confusion == before);
    }

    void aPointIsShownBesideAllThreeNeighbours()
    {
        Driver user("orchard", {.points = 12});
        user.press(Qt::Key_N);
        const auto& table = user.find<QTableView>("Selected point");
        QVERIFY(table.viewport()->rect().contains(table.visualRect(table.model()->index(5, 4))));
    }

    void theCurvesHaveAKeyAndTheScoresTheirIntervals()
    {
        Driver user("moons", {}, {.rows = 340, .noise = 0});
        user.click("More");
        user.click("Start from random rows"); // Off: from centres, the score is perfect at once.
        user.clickAndRest("Start again");
        user.press(Qt::Key_D);
        QCOMPARE(user.find<QCustomPlot>("Curves").legend->itemCount(), 4);
        QCOMPARE(user.find<QLabel>("Distilled Accuracy").text(), "1.00");
        QCOMPARE(user.find<QLabel>("Interval of Accuracy").text(), "0.90–1.00");
    }

    void everyCategoryHasItsNameOnTheAxis()
    {
        const Scratch scratch;
        std::string text = "town,x,y,class\n";
        for (int row = 0; row < 400; ++row)
            text += fmt::format("town {},{},{}{}", static_cast<char>('a' + row % 20), row % 7, row % 11,
                                row % 3 == 0 ? ",a\n" : ",b\n");
        Driver user("moons", {.points = 8});
        user.drop(scratch.write("towns.csv", text));
        user.acceptImport();
        user.rest();
        user.choose("Horizontal axis", 0);
        user.rest();
        QCOMPARE(user.stage().xAxis->tickVectorLabels().size(), 20);
    }
};

const bool isExplorerTestRegistered = registerTest<ExplorerTest>();

} // namespace icd::test

#include "explorer_test.moc"
