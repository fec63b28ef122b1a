#include "tests/widgets/driver.h"
#include "widgets/lessons/lesson_view.h"

#include <QTextBrowser>

namespace icd::test {

/// A reader of the lessons.
struct Student : Driver {
    using Driver::Driver;

    LessonPlayer& player() { return window().lessonView().player(); }
    std::string finding() { return find<QLabel>("Finding").text().toStdString(); }

    void settle()
    {
        waitFor([&] { return player().isAtRest(); });
        QTest::qWait(5);
    }

    void type(Qt::Key key, Qt::KeyboardModifiers modifiers = {})
    {
        QTest::keyClick(QApplication::focusWidget(), key, modifiers);
        settle();
    }

    void goTo(int lesson, int card)
    {
        window().findChild<QAction*>(qs(concat(lesson + 1, ". ", lessons().at(lesson).title)))->trigger();
        for (int turn = 0; turn < card; ++turn)
            click("Next");
        settle();
    }
};

class LessonViewTest : public QObject {
    Q_OBJECT

private slots:
    void init() { QSettings().clear(); }

    void everyCardOfEveryLessonPlaysToItsEnd()
    {
        Student student;
        student.type(Qt::Key_L, Qt::ControlModifier);
        QCOMPARE(lessons().size(), 6);
        for (const Lesson& lesson : lessons()) {
            for (const Card& card : lesson.cards) {
                QCOMPARE(student.player().card(), &card);
                COMPARE_TEXT(student.player().note(), "");
                QVERIFY(student.find<QTextBrowser>("Card").toPlainText().startsWith(qs(card.title)));
                const TimelineState timeline = student.player().timeline();
                QVERIFY(timeline.shown == 0 && timeline.computed == timeline.last);
                const QImage first = student.window().grab().toImage();
                student.type(Qt::Key_End);
                QCOMPARE(student.find<QSlider>("Timeline").value(), timeline.last);
                COMPARE_TEXT(student.finding(), student.player().slide()->finding);
                QVERIFY2(timeline.last == 0 || student.window().grab().toImage() != first, card.title.c_str());
                student.type(Qt::Key_PageDown);
            }
        }
        QVERIFY(!student.find<QPushButton>("Next").isEnabled());
    }

    void theKeysGoToTheLessonAndTheRunIsLeftAsItWas()
    {
        Student student;
        student.clickAndRest("Step forward");
        const LabelledRows points = student.points();
        student.goTo(0, 0);
        QVERIFY(!student.stage().isVisible() && student.stage("Lesson stage").isVisible());
        for (const Qt::Key key : {Qt::Key_Right, Qt::Key_Period, Qt::Key_A, Qt::Key_R})
            student.type(key);
        QCOMPARE(student.find<QLabel>("Status").text(), "split 2 of 12");
        const std::string gini = student.finding();
        student.choose("Impurity", 1);
        student.settle();
        QVERIFY(student.player().timeline().shown == 2 && student.finding() != gini);
        student.choose("Speed", 4);
        student.type(Qt::Key_Space);
        QVERIFY(student.player().timeline().shown > 2);
        QCOMPARE(student.player().timeline().shown, student.player().timeline().last);

        student.type(Qt::Key_L, Qt::ControlModifier);
        student.rest();
        QVERIFY(student.stage().isVisible() && student.points() == points && student.player().card() == nullptr);
        student.press(Qt::Key_Period);
        QCOMPARE(student.frame().main.snapshot->step, 2);
    }

    void lessonsFollowTheDataAndStandInForAWideTable()
    {
        Student student("orchard", {.points = 9});
        student.goTo(1, 2);
        VERIFY_MENTIONS(student.find<QLabel>("Lesson note").text().toStdString(), "your table has 9");
        student.window().document().openExample("blobs", {.rows = 300});
        student.rest();
        student.settle();
        QVERIFY(!student.find<QLabel>("Lesson note").isVisible());
        QVERIFY(student.stage("Lesson stage").scene().info->overview->training == student.frame().info->data->training);
    }

    void aClickChoosesTheQuery()
    {
        Student student;
        student.goTo(2, 1);
        StagePlot& stage = student.stage("Lesson stage");
        QTest::mouseClick(&stage, Qt::LeftButton, {}, stage.toPixels().map(QPointF(1, -1)).toPoint());
        student.settle();
        const Sketch first = *stage.scene().sketch;
        QCOMPARE(first.lines.size(), 16);
        QCOMPARE_LT((first.lines[0].from - Eigen::Vector2f(1, -1)).norm(), 0.02F);
        student.find<QSlider>("Layer").setValue(2);
        student.settle();
        QVERIFY(stage.scene().sketch->lines[0].width != first.lines[0].width);
    }

    void theChallengeTakesSixteenPointsAndGivesAVerdict()
    {
        Student student("moons");
        student.goTo(5, 4);
        StagePlot& stage = student.stage("Lesson stage");
        const LabelledRows& placed = student.player().choices().placed;
        const auto pixelOf = [&](const auto& row) { return stage.toPixels().map(QPointF(row[0], row[1])).toPoint(); };
        for (const auto row : student.frame().info->data->training.features.topRows(60).rowwise()) {
            QTest::mouseClick(&stage, Qt::LeftButton, {}, pixelOf(row));
            student.settle();
        }
        QCOMPARE(placed.size(), 16);
        const double accuracy = mini().model.score(placed, student.frame().info->data->test).accuracy;
        QVERIFY(accuracy > 0.7);
        VERIFY_MENTIONS(student.finding(), decimalText(accuracy) + " against");

        Driver::drag(stage, pixelOf(placed.features.row(0)), pixelOf(Eigen::Vector2f(0, 1)));
        student.settle();
        QCOMPARE_LT((placed.features.row(0) - Eigen::RowVector2f(0, 1)).norm(), 0.02F);
        const int label = placed.labels[0];
        student.type(Qt::Key_L);
        QCOMPARE(placed.labels[0], 1 - label);
        student.type(Qt::Key_Delete);
        VERIFY_MENTIONS(student.finding(), "1 point left");
        student.click("Reset");
        student.settle();
        VERIFY_MENTIONS(student.finding(), "16 points left");
    }

    void leavingOrClosingInMidComputationIsSafe()
    {
        Student student;
        student.goTo(4, 0);
        student.click("Next");
        student.find<QSlider>("T").setValue(6);
        Driver::waitFor([&] { return student.player().timeline().computed > 0; });
        student.window().document().openExample("xor", {.rows = 300});
        Driver::waitFor([&] { return student.frame().info->data->table->rows == 300; });
        QVERIFY(!student.player().isAtRest() && student.window().close());
    }
};

const bool isLessonViewTestRegistered = registerTest<LessonViewTest>();

} // namespace icd::test

#include "lesson_view_test.moc"
