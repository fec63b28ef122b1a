#include "tests/support/testing.h"
#include "tests/widgets/driver.h"

namespace icd::test {
namespace {

bool hasColour(const QImage& picture, const QColor& colour)
{
    for (int pixel = 0; pixel < picture.width() * picture.height(); ++pixel) {
        if (picture.pixel(pixel % picture.width(), pixel / picture.width()) == colour.rgb())
            return true;
    }
    return false;
}

} // namespace

class StageTest : public QObject {
    Q_OBJECT

private slots:
    void init() { QSettings().clear(); }

    void theBoundaryAndScoresFollowADragBeforeTheDrop()
    {
        Driver user;
        const Context start = user.points();
        const Frame before = user.frame();
        const QPoint target = user.pixelOf(15) + QPoint(25, 5);
        QTest::mousePress(&user.stage(), Qt::LeftButton, {}, user.pixelOf(0));
        Driver::moveMouse(user.stage(), target, Qt::LeftButton);
        Driver::waitFor([&] { return user.points() != start && user.frame().upToDate; });
        QVERIFY(user.frame().main.map->winner != before.main.map->winner);
        QVERIFY(user.frame().main.evaluation->scores.loss() != before.main.evaluation->scores.loss());
        QTest::mouseRelease(&user.stage(), Qt::LeftButton, {}, target);
        user.rest();
        QCOMPARE_LE((user.pixelOf(0) - target).manhattanLength(), 1);

        const Context dropped = user.points();
        user.press(Qt::Key_Z, Qt::ControlModifier);
        QVERIFY(user.points() == start);
        user.press(Qt::Key_Y, Qt::ControlModifier);
        QVERIFY(user.points() == dropped);
        user.clickAndRest("Play or pause");
        QVERIFY(user.frame().history->last()->step == 30 && user.frame().history->at(1)->context == dropped);
    }

    void pointsAreAddedRelabelledPinnedNudgedAndDeleted()
    {
        Driver user;
        const QPoint place = user.stage().axisRect()->topLeft() + QPoint(20, 20);
        QTest::mouseDClick(&user.stage(), Qt::LeftButton, {}, place);
        user.rest();
        QVERIFY(user.points().size() == 17 && user.controller().view().selected == 16 &&
                user.points().labels.stratum(16) == 0);
        user.press(Qt::Key_L);
        user.clickAndRest("Pin");
        user.press(Qt::Key_Right, Qt::ShiftModifier);
        QVERIFY(user.points().labels.stratum(16) == 1 && user.frame().main.snapshot->pinned[16] &&
                user.pixelOf(16).x() > place.x() + 5);
        VERIFY_MENTIONS(user.find<QLabel>("Loss without the point").text().toStdString(), "goes from 0.");
        QCOMPARE(user.find<QTableView>("Selected point").model()->columnCount(), 5);
        user.press(Qt::Key_Delete);
        QCOMPARE(user.points().size(), 16);
    }

    void hoveringShowsProbabilitiesAndReliance()
    {
        Driver user;
        Driver::moveMouse(user.stage(), user.stage().axisRect()->topLeft() + QPoint(20, 20));
        user.rest();
        QVERIFY(user.stage().scene().probe->answers.probabilities()(0) > 0.5F &&
                user.stage().scene().probe->reliance.size() == 16);
    }

    void zoomsPansAndFitsAndMarksPointsAtTheEdge()
    {
        Driver user;
        const QPoint before = user.pixelOf(0);
        const QPoint corner = user.stage().axisRect()->topLeft() + QPoint(10, 10);
        Driver::drag(user.stage(), corner, corner + QPoint(40, 30));
        user.rest();
        QCOMPARE_LE((user.pixelOf(0) - before - QPoint(40, 30)).manhattanLength(), 3);
        const float width = user.controller().view().region.width();
        user.press(Qt::Key_Plus);
        QCOMPARE_LT(user.controller().view().region.width(), width);

        user.controller().setLayers({.shading = false, .training = false, .test = false, .trails = false});
        user.controller().setRegion({50, 52, -9, 9});
        user.rest();
        const QRect area = user.stage().axisRect()->rect();
        const QImage picture = user.stage().grab().toImage();
        QVERIFY(hasColour(picture.copy(area.left(), area.top(), 40, area.height()), Look::current().classColour(1)));
        QVERIFY(!hasColour(picture.copy(area.adjusted(40, 0, 0, 0)), Look::current().classColour(1)));
        user.press(Qt::Key_F);
        QVERIFY(user.stage().axisRect()->rect().contains(user.pixelOf(0)));
    }

    void everyLayerChangesThePicture()
    {
        Driver user("spirals", {.steps = 30}, {.rows = 400, .noise = 3}); // It leaves some mistakes to show.
        user.clickAndRest("Play or pause");
        QTest::qWait(400); // For the points to glide to rest.
        for (int key = Qt::Key_1; key <= Qt::Key_7; ++key) {
            const QImage before = user.stage().grab().toImage();
            user.press(key);
            QVERIFY2(user.stage().grab().toImage() != before, qPrintable(QChar(key)));
            user.press(key);
        }
    }

    void pointsAndRegionsAgreeInColour()
    {
        for (const bool dark : {false, true}) {
            Driver user("blobs", {.points = 10}, {.rows = 400, .noise = 0.2});
            user.window().setDarkTheme(dark);
            user.controller().setLayers({.hardShading = true, .training = false, .test = false, .trails = false});
            user.rest();
            const Look look = Look::current();
            const QImage picture = user.stage().grab().toImage();
            const PreparedContext prepared = mini().model.prepare(user.points());
            int ownRegions = 0;
            for (int point = 0; point < 10; ++point) {
                QCOMPARE(picture.pixelColor(user.pixelOf(point)),
                         look.classColour(user.points().labels.stratum(point)));
                const QPoint beside = user.pixelOf(point) + QPoint(20, 0);
                const QPointF position = user.stage().toPixels().inverted().map(QPointF(beside));
                const int predicted = predictedClasses(
                    prepared.answers(Eigen::MatrixXd{{position.x(), position.y()}}.cast<float>()).probabilities())[0];
                ownRegions += picture.pixel(beside) == look.regionColour(predicted, 1).rgb() ? 1 : 0;
            }
            QCOMPARE_GE(ownRegions, 8); // A boundary may run through a place or two.
        }
    }

    void standsBesideRandomRowsAndIsCopied()
    {
        Driver user;
        user.press(Qt::Key_B);
        const StagePlot& baseline = user.stage("Second stage");
        QVERIFY(baseline.isVisible() &&
                baseline.scene().pane.snapshot->context == randomContext(user.frame().info->data->training, 16, 0));
        user.press(Qt::Key_C, Qt::ControlModifier);
        const QImage copied = QGuiApplication::clipboard()->image();
        QVERIFY(copied.width() == 4 * user.stage().width() && hasColour(copied, Look::current().classColour(1)));
    }

    void theAnimationHasAPicturePerStepAndLoops()
    {
        const Scratch scratch;
        Driver user("moons", {.steps = 5});
        user.clickAndRest("Play or pause");
        user.window().exporter().saveAnimation(scratch.qtPath("a.gif"));
        Driver::waitFor([&] { return user.message().starts_with("Saved"); });
        QImageReader reader(scratch.qtPath("a.gif"));
        QVERIFY(reader.imageCount() == 6 && reader.loopCount() == -1);
        const QImage first = reader.read();
        QVERIFY(!first.isNull() && first != reader.read());
    }
};

const bool isStageTestRegistered = registerTest<StageTest>();

} // namespace icd::test

#include "stage_test.moc"
