#include "tests/support/voyage.h"
#include "tests/widgets/driver.h"
#include "widgets/style/diagram_widget.h"

namespace icd::test {

/// From a dropped table to its findings, slices, other runs, edits and report.
class ViewsTest : public QObject {
    Q_OBJECT

    Scratch m_files;
    std::string m_voyage = m_files.write("voyage.csv", voyageCsv());

private slots:
    void init() { QSettings().clear(); }

    void aDroppedTableRunsByItselfAndOpensOnItsFindings()
    {
        Driver user;
        user.open(m_voyage);
        QVERIFY(QApplication::activeModalWidget() == nullptr && user.find<QLabel>("Headline").isVisible());
        QVERIFY(!user.find<QWidget>("Timeline").isVisible() && !user.find<QWidget>("Seed").isVisible());
        VERIFY_MENTIONS(user.text("Headline"), "12 points predict survived");
        QCOMPARE(user.find<QWidget>("Effect 1").accessibleName(), "Effect of sex");
        QCOMPARE(user.columnOf("Points and groups", "sex"), 5);
        int rows = 0;
        for (int line = 0; line < 12; ++line)
            rows += user.itemText("Points and groups", line, 1).toInt();
        QCOMPARE(rows, 500);
        QCOMPARE(user.controller().view().plane.kind(), Plane::Kind::Columns);

        user.window().exporter().saveReport(m_files.qtPath("report.html"));
        user.rest();
        for (const std::string& part : {user.text("Headline"), user.text("Score"), std::string("tuned XGBoost")})
            VERIFY_MENTIONS(m_files.read("report.html"), part);
    }

    void aLongVerdictIsShownWhole()
    {
        Driver user;
        user.open(m_voyage);
        auto& verdict = user.find<QLabel>("Verdict");
        verdict.setText(verdict.text().repeated(2));
        QCOMPARE_GT(verdict.heightForWidth(verdict.width()), verdict.minimumHeight());
        QTRY_COMPARE_GE(verdict.height(), verdict.heightForWidth(verdict.width()));
    }

    void everyPlotFollowsTheSelection()
    {
        Driver user;
        user.open(m_voyage);
        auto& first = dynamic_cast<DiagramWidget&>(user.find<QWidget>("Effect 1"));
        const auto picture = [&](const QString& name) { return user.find<QWidget>(name).grab().toImage(); };
        const QImage second = picture("Effect 2");
        user.showView("Decisions");
        const std::array before{picture("ROC curves"), picture("Calibration")};
        user.showView("Findings");

        const Diagram::Spot women = first.diagram().spots.back();
        VERIFY_MENTIONS(women.text, "sex is female: 167 rows");
        QTest::mouseClick(&first, Qt::LeftButton, {}, QPointF(women.area.left + 5, 60).toPoint());
        user.rest();
        COMPARE_TEXT(user.text("Selection"), "sex is female");
        QCOMPARE(user.itemText("Selection's scores", 0, 1), "167");
        QVERIFY(picture("Effect 2") != second);
        user.showView("Decisions");
        QVERIFY(picture("ROC curves") != before[0] && picture("Calibration") != before[1]);
        user.showView("Slices");
        QCOMPARE(user.itemText("Slices", user.lineOf("Slices", "sex is female"), 1), "167 of 167");
        user.clickItem("Slices", user.lineOf("Slices", "sex is male"));
        QCOMPARE(user.selectedRows(), 333);
        user.clickAndRest("Weak slice 1");
        QVERIFY(*user.controller().view().selection == user.frame().weaknesses->slices->at(0).rows);
    }

    void rowsAreFilteredSortedAndShowIgnoredColumns()
    {
        Driver user;
        user.open(m_voyage);
        user.showView("Rows");
        const auto cell = [&](int line, const QString& heading) {
            return user.itemText("Real rows", line, user.columnOf("Real rows", heading));
        };
        const auto filter = [&](const QString& text) {
            user.find<QLineEdit>("Filter").setText(text);
            user.rest();
        };
        filter("Q7074");
        COMPARE_TEXT(user.text("Listed rows"), "1 row");
        QCOMPARE(cell(0, "row") + cell(0, "ticket"), "3ticket no. q7074x");

        const Table& table = *user.frame().info->data->table;
        const auto wanted = std::ranges::count_if(
            indices(table.rows), [&](int row) { return row % 3 > 0 && table.columns[3].numbers->at(row) >= 50; });
        filter("age >= 50 and Sex = male");
        user.find<QTableView>("Real rows")
            .horizontalHeader()
            ->setSortIndicator(user.columnOf("Real rows", "age"), Qt::DescendingOrder);
        user.rest();
        QCOMPARE(cell(0, "age") + cell(static_cast<int>(wanted) - 1, "age"), "6450");
        user.clickAndRest("Select these");
        QCOMPARE(user.selectedRows(), wanted);
    }

    void theStageIsColouredByAnyColumn()
    {
        Driver user;
        user.open(m_voyage);
        user.showView("Stage");
        const QImage before = user.stage().grab().toImage();
        user.choose("Colour by", "fare");
        user.rest();
        COMPARE_TEXT(user.stage().scene().colouring->title, "fare");
        QVERIFY(user.stage().grab().toImage() != before);
    }

    void runsJoinAShelfAndAreCompared()
    {
        Driver user;
        user.open(m_voyage);
        const Context first = user.points();
        user.showView("Runs");
        QCOMPARE(user.itemText("Runs", 0, 2).toStdString(), user.text("Score"));
        user.clickAndRest("Other seeds");
        QVERIFY(user.points() == first && user.frame().shelf->runs.size() == 4);
        QVERIFY(user.itemText("Matched points", 0, user.columnOf("Matched points", "other seeds")).endsWith("of 3"));

        user.clickAndRest("Another model");
        COMPARE_TEXT(user.frame().info->modelName, "kernel");
        user.clickItem("Runs", 0);
        QCOMPARE(user.itemText("Runs", 0, 1) + user.itemText("Runs", 4, 1), "comparedopen");
        QCOMPARE(user.itemText("Paired differences", 0, 1) + user.itemText("Paired differences", 0, 2),
                 user.itemText("Runs", 4, 2) + user.itemText("Runs", 0, 2));
        user.clickAndRest("Select the rows on which they differ");
        QCOMPARE(user.selectedRows(), std::ssize(user.frame().shelf->comparison->disagreeing));
        user.clickAndRest("Side by side on the stage");
        QVERIFY(user.stage("Second stage").isVisible() && user.stage("Second stage").scene().pane.map);
        VERIFY_MENTIONS(user.stage("Second stage").scene().caption.toStdString(), "vote, 12 points, seed 0");
    }

    void aTypedCellShowsWhatItFixedAndBroke()
    {
        Driver user;
        user.open(m_voyage);
        const Answers before = user.frame().findings->answers;
        const int line = user.lineOf("Points and groups", "female", 5);
        const int point = user.itemText("Points and groups", line).toInt() - 1;
        const int age = user.columnOf("Points and groups", "age");
        user.typeInto("Points and groups", line, age, "old");
        user.pressEnterIn("Points and groups");
        VERIFY_MENTIONS(user.message(), "no value of that column");
        QVERIFY(!user.frame().main.snapshot->edited);

        user.typeInto("Points and groups", line, age, "60");
        user.pressEnterIn("Points and groups");
        QCOMPARE_LE(std::abs(user.itemText("Points and groups", line, age).toInt() - 60), 1);
        QVERIFY(user.controller().setCell(point, 0, "male"));
        user.rest();
        const RealRows rows(*user.frame().info->data);
        const auto rightIn = [&](const Answers& answers) {
            const std::vector<int> predicted = predictedClasses(answers.probabilities());
            return std::ranges::count_if(indices(rows.count()),
                                         [&](int row) { return predicted[row] == rows.label(row); });
        };
        const Answers aged = user.frame().findings->answers;
        user.controller().setCell(point, -1, user.points().labels.stratum(point) == 0 ? "yes" : "no");
        user.rest();
        const EditOutcome outcome = user.frame().weaknesses->ofEdit.value();
        QCOMPARE(std::ssize(outcome.fixed) - std::ssize(outcome.broken),
                 rightIn(user.frame().findings->answers) - rightIn(aged));
        QVERIFY(largestDifference(before.outputs(), aged.outputs()) > 0.01F &&
                user.find<QWidget>("Broken rows").isVisible());

        user.controller().selectRows(user.frame().findings->groups[point]);
        user.rest();
        user.clickAndRest("Make a point of them");
        QCOMPARE(user.points().size(), 13);
        user.window().exporter().saveReport(m_files.qtPath("edited.html"));
        user.rest();
        for (const char* edit : {"and edited by hand", "sex from female to male", "Added 1 point"})
            VERIFY_MENTIONS(m_files.read("edited.html"), edit);
    }
};

const bool isViewsTestRegistered = registerTest<ViewsTest>();

} // namespace icd::test

#include "views_test.moc"
