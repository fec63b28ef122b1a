#include "core/data/examples/painting.h"
#include "tests/widgets/driver.h"

namespace icd::test {

/// A numeric label in the window.
class CurveTest : public QObject {
    Q_OBJECT

private slots:
    void theCurveFollowsAPointThatIsDraggedBothWays()
    {
        Driver user("sine");
        COMPARE_TEXT(user.text("Score"), decimalText(user.frame().main.evaluation->scores.numbers().r2, 2));
        const Context before = user.points();
        const Matrix curve = user.frame().main.map->curve;
        QVERIFY((curve.col(LowerEnd).array() < curve.col(UpperEnd).array()).all());

        const QPoint target = user.pixelOf(0) + QPoint(30, -150); // The first is the lowest.
        Driver::drag(user.stage(), user.pixelOf(0), target);
        user.rest();
        QCOMPARE_LE((user.pixelOf(0) - target).manhattanLength(), 2);
        QVERIFY(user.points().labels.numbers()[0] > before.labels.numbers()[0] &&
                user.points().features(0, 0) > before.features(0, 0));
        QCOMPARE_GT((user.frame().main.map->curve - curve).col(PredictedValue).maxCoeff(), 0.1F);

        const QPoint empty = user.stage().toPixels().map(QPointF(0.1, 1.2)).toPoint();
        QTest::mouseDClick(&user.stage(), Qt::LeftButton, {}, empty);
        user.rest();
        QCOMPARE(user.points().size(), 9);
        QCOMPARE_LE((user.pixelOf(8) - empty).manhattanLength(), 2);
    }

    void contoursLieWhereThePredictionCrossesABand()
    {
        Driver user("hills");
        const PreparedContext context = kernel().model.prepare(user.points());
        const std::vector<Polyline>& contours = user.frame().main.map->boundary;
        QCOMPARE_GE(contours.size(), 5U);
        for (const Polyline& line : contours) {
            const float value = context.answers(line[line.size() / 2].transpose()).outputs()(0, PredictedValue);
            const auto gap = [&](float edge) { return std::abs(edge - value); };
            QCOMPARE_LT(gap(std::ranges::min(user.points().labels.scale().edges, {}, gap)), 0.02F);
        }
    }

    void aRowIsExplainedFromThePlotOfErrors()
    {
        Driver user("rents", {.points = 20, .steps = 10});
        user.showView("Errors");
        auto& plot = dynamic_cast<QCustomPlot&>(user.find<QWidget>("Residuals"));
        const Evaluation found = *user.frame().main.evaluation;
        QCOMPARE(plot.graph(0)->dataCount() + plot.graph(1)->dataCount(), found.rows);
        QCOMPARE(plot.graph(1)->dataCount(), qRound((1 - found.scores.numbers().coverage) * found.rows));

        QTest::mouseClick(&plot, Qt::LeftButton, {},
                          plot.graph(0)->dataPixelPosition(plot.graph(0)->dataCount() - 1).toPoint());
        user.rest();
        VERIFY_MENTIONS(user.find<QLabel>("Row's prediction").text().toStdString(), "(90%: ");
    }

    void aDroppedTableOfPricesIsTakenForRegression()
    {
        const Scratch scratch;
        std::string csv = "x,target\n";
        for (int row = 0; row < 200; ++row)
            csv += fmt::format("{},{}\n", row % 17 / 2.0, row % 17 + row / 400.0);
        Driver user;
        user.open(scratch.write("prices.csv", csv), {.steps = 1});
        QVERIFY(user.frame().info->data->table->isRegression());
    }

    void theImportDialogChoosesTheTask()
    {
        const Scratch scratch;
        std::string csv = "x,grade\n";
        for (int row = 0; row < 200; ++row)
            csv += fmt::format("{},{}\n", row % 5 + row / 400.0, row % 5);
        Driver user;
        user.open(scratch.write("grades.csv", csv), {.steps = 1});
        user.window().document().showColumns();
        Driver::waitFor([&] { return user.window().findChild<QComboBox*>("Task") != nullptr; });
        user.choose("Task", 2);
        user.acceptImport();
        Driver::waitFor([&] { return user.frame().info->data->table->isRegression(); });
        COMPARE_TEXT(user.frame().info->modelName, "kernel");
    }

    void aPaintedCurveIsARegression()
    {
        Painting painting;
        painting.setCurve(true);
        VERIFY_MENTIONS(painting.lack(), "at least 30");
        for (int dab = 1; dab < 20; ++dab)
            painting.spray({dab / 20.0, dab / 30.0, dab % 2}, 0.02);
        const Dataset data = makeDataset(std::make_shared<const Table>(painting.table()), 0, kernel().model.info());
        QVERIFY(painting.lack().empty() && data.training.isRegression() && data.training.columns() == 1);
        QVERIFY(Painting::canStartFrom(data) && Painting(data).isCurve());
        QCOMPARE_LT(std::abs(Painting(data).table().label().numbers->at(5) - data.table->label().numbers->at(5)), 1e-6);
    }
};

const bool isCurveTestRegistered = registerTest<CurveTest>();

} // namespace icd::test

#include "curve_test.moc"
