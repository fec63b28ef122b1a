#include "core/serving/export/export.h"
#include "tests/support/voyage.h"
#include "tests/widgets/driver.h"
#include "widgets/stage/stage_header.h"

namespace icd::test {

/// The window shows nothing wrong or misleading.
class HonestyTest : public QObject {
    Q_OBJECT

    Scratch m_files;
    std::string m_voyage = m_files.write("voyage.csv", voyageCsv());

    static int grabbablePoint(Driver& user)
    {
        int point = 0;
        while (user.stage().pointAt(user.pixelOf(point)) != point)
            ++point;
        return point;
    }

    /// Between what the window and an export of the step on show answer to a test row.
    float gapToExport(Driver& user) const
    {
        const Dataset& data = *user.frame().info->data;
        user.controller().selectRows({RealRows(data).ofTest(0)});
        user.window().exporter().exportTable(m_files.qtPath("a.csv"));
        user.rest();
        const Answers written =
            vote().model.prepare(readExport(m_files.path("a.csv")).points).answers(data.test.features.topRows(1));
        return largestDifference(user.frame().explanation->answers.outputs(), written.outputs());
    }

private slots:
    void init() { QSettings().clear(); }

    void aDragMovesOnlyWhatIsOnShowAndTheExportAgrees()
    {
        Driver user;
        user.open(m_voyage);
        user.showView("Stage");
        user.controller().setPlane(user.frame().info->overview->planeOf(2, 0));
        user.rest();
        const Encoding& encoding = user.frame().info->data->encoding;
        const int point = grabbablePoint(user);
        const Eigen::RowVectorXf before = user.points().features.row(point);
        const QPoint from = user.pixelOf(point);
        const QPoint to = from + QPoint(before[2] > 0 ? -90 : 90, 0);
        Driver::drag(user.stage(), from, to);
        user.rest();
        Eigen::RowVectorXf after = user.points().features.row(point);
        QVERIFY(user.pixelOf(point).y() == from.y() && std::abs(user.pixelOf(point).x() - to.x()) < 30);
        QCOMPARE(std::ranges::count(encoding.features[2].levels, encoding.features[2].cellValue(after[2])), 1);
        QVERIFY(std::exchange(after[2], before[2]) != before[2] && after == before);
        QCOMPARE_LT(gapToExport(user), 1e-6F);
    }

    void aDragInAProjectionFlipsNoCategoryAndLeavesValidCells()
    {
        Driver user;
        user.open(m_voyage);
        user.showView("Stage");
        user.choose("Projection", "Separating the classes");
        user.rest();
        const int point = grabbablePoint(user);
        const Context before = user.points();
        Driver::drag(user.stage(), user.pixelOf(point), user.stage().axisRect()->rect().topLeft() + QPoint(30, 30));
        user.rest();
        QVERIFY(user.points() != before && user.points().features.col(0) == before.features.col(0));
        QVERIFY(asExported(user.points(), user.frame().info->data->encoding).features.row(point) ==
                user.points().features.row(point));
    }

    void aStepInMidRunIsPredictedAsItsExportIs()
    {
        Driver user("rents", {.points = 12, .steps = 20, .allRows = true});
        user.clickAndRest("Play or pause");
        QCOMPARE_LT(gapToExport(user), 1e-6F);
        user.controller().seek(3);
        user.rest();
        QCOMPARE_LT(gapToExport(user), 1e-6F);
    }

    void anotherSeedOrRecipeKeepsTheTestRowsAndTheMap()
    {
        Driver user;
        user.open(m_files.write("repeats.csv", voyageCsv() + voyageCsv(100).substr(voyageCsv(0).size())),
                  {.points = 12, .steps = 3});
        user.showView("Stage");
        user.choose("Projection", "Separating the classes");
        const Split split = user.frame().info->data->split;
        const Plane plane = user.controller().view().plane;
        user.find<QSpinBox>("Seed").setValue(4);
        user.rest();
        user.choose("Recipe", "paper");
        Driver::waitFor([&] { return user.frame().info->settings.recipe == Recipe::Paper; });
        user.controller().session().send(&Workbench::pause);
        user.rest();
        QVERIFY(user.frame().info->settings.seed == 4 && user.frame().info->data->split == split &&
                user.controller().view().plane == plane);
        QCOMPARE(user.frame().shelf->runs.size(), 3U);
    }

    void sharesAreTheTablesOwnAndGapsAreNoValues()
    {
        Driver user;
        user.open(m_voyage);
        user.showView("Slices");
        QCOMPARE(user.itemText("Slices", user.lineOf("Slices", "sex is male"), 2), "67%");
        const Dataset& data = *user.frame().info->data;
        QVERIFY(!data.encoding.features[2].missingFill);
        user.choose("Slice by", "age");
        user.rest();
        QCOMPARE(user.itemText("Slices", user.lineOf("Slices", "age is missing"), 1).toInt(),
                 data.table->columns[3].missing);

        user.showView("Stage");
        user.controller().setPlane(user.frame().info->overview->planeOf(2, 3));
        user.rest();
        const std::vector<int> drawn = user.stage().rowsWithin(QRectF(user.stage().rect()));
        QVERIFY(drawn.size() > 300 &&
                std::ranges::none_of(drawn, [&](int row) { return RealRows(data).text(row, 2).empty(); }));
        VERIFY_MENTIONS(gapNote(user.stage().scene()).toStdString(), "rows with a gap");
    }

    void theScoresAndTheVerdictAreTheExports()
    {
        Driver user;
        user.open(m_voyage);
        user.window().exporter().exportTable(m_files.qtPath("a.csv"));
        user.rest();
        const Json test = parseJson(m_files.read("a.icd.json"))["test"];
        COMPARE_TEXT(user.text("Score"), decimalText(test["distilled"]["auc"]));
        COMPARE_TEXT(user.text("As many random rows"), decimalText(test["random"]["auc"]));
        VERIFY_MENTIONS(user.text("Verdict"), "AUC is " + user.text("Score"));
    }

    void theStarIsTheBestOfItsCurve()
    {
        for (const Recipe recipe : {Recipe::Best, Recipe::Paper}) {
            Driver user("orchard", {.points = 12, .steps = 60, .recipe = recipe});
            user.clickAndRest("Play or pause");
            const auto& curves = user.find<QCustomPlot>("Curves");
            bool isDrawn = false;
            const QCPRange range = curves.graph(1)->getValueRange(isDrawn);
            QVERIFY(isDrawn && curves.graph(2)->dataMainKey(0) == user.frame().bestStep);
            QCOMPARE(curves.graph(2)->dataMainValue(0),
                     curves.yAxis->label().contains("lower") ? range.lower : range.upper);
        }
    }

    void aPageSaysThatItsRunWasEdited()
    {
        Driver user;
        user.press(Qt::Key_A);
        const QString path = m_files.qtPath("mine.md");
        user.window().exporter().addMoment(path, [] {});
        user.rest();
        user.window().document().openFile(path);
        Driver::waitFor(
            [&] { return user.window().lessonPlayer().slide() && user.window().lessonPlayer().isAtRest(); });
        VERIFY_MENTIONS(user.window().lessonPlayer().slide()->moment,
                        "edited by hand"); // A page shows the same slides.
    }

    void anErrorHasOneSign()
    {
        Driver user("rents", {.points = 20, .steps = 10});
        const int row = user.frame().findings->heldOut.rows[0];
        user.controller().selectRows({row});
        user.showView("Errors");
        const auto& plot = user.find<QCustomPlot>("Residuals");
        const double plotted = plot.graph(2)->dataMainValue(0);
        user.showView("Rows");
        const int line = user.lineOf("Real rows", QString::number(RealRows(*user.frame().info->data).number(row)));
        QVERIFY(std::abs(plotted) > 2);
        QCOMPARE_LT(
            std::abs(user.itemText("Real rows", line, user.columnOf("Real rows", plot.yAxis->label())).toDouble() -
                     plotted),
            1.0);
    }

    void aThresholdIsTunedWithoutTheTestRows()
    {
        Driver user;
        user.open(m_voyage);
        user.showView("Decisions");
        const Dataset& data = *user.frame().info->data;
        user.find<QSlider>("Threshold").setValue(40);
        user.rest();
        QVERIFY(std::ranges::none_of(user.frame().findings->tuning.rows,
                                     [&](int row) { return RealRows(data).testRowOf(row) >= 0; }));
        VERIFY_MENTIONS(user.text("Total cost"), fmt::format("on {} held-out rows", 500 - data.test.size()));
        COMPARE_TEXT(user.text("Cost on test rows"), "");
        user.click("Check on test rows");
        VERIFY_MENTIONS(user.text("Cost on test rows"), fmt::format("on {} test rows", data.test.size()));
        user.find<QSlider>("Threshold").setValue(60);
        user.rest();
        COMPARE_TEXT(user.text("Cost on test rows"), "");
    }

    void aRunThatChoosesForItselfPromisesNoSizeAndNoEnd()
    {
        Driver user("orchard", {});
        user.clickAndRest("Step forward");
        QCOMPARE(user.find<QSpinBox>("Points").text(), "automatic");
        VERIFY_MENTIONS(user.text("Status"), "step 1");
        QVERIFY(user.text("Status").find(" of ") == std::string::npos && user.frame().secondsLeft < 0);
    }
};

const bool isHonestyTestRegistered = registerTest<HonestyTest>();

} // namespace icd::test

#include "honesty_test.moc"
