#include "tests/widgets/driver.h"
#include "widgets/lessons/lesson_view.h"

#include "core/user_data/attempt.h"
#include "widgets/lessons/typesetting.h"
#include <QClipboard>
#include <QImageReader>
#include <QLineEdit>
#include <QScrollBar>
#include <QSignalSpy>
#include <QSpinBox>
#include <QTextBrowser>

namespace icd::test {

/// A reader of the lessons.
struct Student : Driver {
    using Driver::Driver;

    LessonPlayer& player() { return window().lessonPlayer(); }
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

    std::string card() { return find<QTextBrowser>("Card").toPlainText().trimmed().toStdString(); }

    void open(const std::string& path)
    {
        drop(path);
        waitFor([&] { return player().lesson() && player().lesson()->path == path; });
        settle();
    }

    /// Of an export.
    void await(const std::function<void(Exporter&)>& start)
    {
        const QSignalSpy finished(&window().exporter(), &Exporter::finished);
        start(window().exporter());
        waitFor([&] { return !finished.isEmpty(); });
    }

    void goTo(int lesson, int card)
    {
        window()
            .findChild<QAction*>(qs(fmt::format("{}. {}", lesson + 1, builtInLessons().at(lesson)->title)))
            ->trigger();
        for (int turn = 0; turn < card; ++turn)
            click("Next");
        settle();
    }
};

class LessonViewTest : public QObject {
    Q_OBJECT

private slots:
    void init() { QSettings().clear(); }

    void everyCardFitsASmallProjectorAndPlaysToItsEnd()
    {
        Student student;
        student.type(Qt::Key_L, Qt::ControlModifier);
        student.type(Qt::Key_F5);
        student.window().showNormal();
        student.window().setFixedSize(1024, 768);
        const auto fits = [&] {
            const auto& text = student.find<QTextBrowser>("Card");
            return text.verticalScrollBar()->maximum() + text.horizontalScrollBar()->maximum() == 0;
        };
        for (const LessonPtr& lesson : builtInLessons()) {
            QVERIFY(!lesson->cards[0].maths.empty());
            for (const Card& card : lesson->cards) {
                QCOMPARE(student.player().card(), &card);
                COMPARE_TEXT(student.player().note(), "");
                QVERIFY2(student.card().starts_with(card.title) && fits(), card.title.c_str());
                const TimelineState timeline = student.player().timeline();
                QVERIFY(timeline.shown == std::min(card.firstSlide, timeline.last) &&
                        timeline.computed == timeline.last);
                const QImage first = student.window().grab().toImage();
                student.player().answer(0);
                student.type(Qt::Key_End);
                QCOMPARE(student.find<QSlider>("Timeline").value(), timeline.last);
                COMPARE_TEXT(student.finding(), student.player().slide()->finding);
                QVERIFY2(timeline.last == timeline.shown || student.window().grab().toImage() != first,
                         card.title.c_str());
                for (int side = 0; side < 2; ++side) {
                    student.type(Qt::Key_M);
                    QVERIFY2(fits(), card.title.c_str());
                }
                student.type(Qt::Key_PageDown);
            }
        }
        QVERIFY(!student.find<QPushButton>("Next").isEnabled());
    }

    void aLessonFollowsItsFileAndSurvivesAMistake()
    {
        const Scratch scratch;
        Student student;
        const std::string text = "# Mine\n## A\nWords.\n## B\n<!-- rows, table: t.csv -->\n";
        student.drop(scratch.write("mine.md", text + "First."));
        QTRY_VERIFY_WITH_TIMEOUT(student.message().find("line 5: There is no file") != std::string::npos,
                                 hangMilliseconds);
        scratch.write("t.csv", lettersCsv(2));
        Driver::waitFor([&] { return student.player().card() != nullptr; });
        student.type(Qt::Key_PageDown);
        COMPARE_TEXT(student.card(), "B\nFirst.");
        QVERIFY(student.stage("Lesson stage").isVisible() && !student.find<QLabel>("Lesson note").text().isEmpty());

        scratch.write("mine.md", text + "$\\oops$");
        Driver::waitFor([&] { return student.message().find("line 6") != std::string::npos; });
        COMPARE_TEXT(student.card(), "B\nFirst.");
        scratch.write("mine.md", text + "<b>Second</b>");
        Driver::waitFor([&] { return student.card() == "B\n<b>Second</b>"; });
        QVERIFY(!student.find<QLabel>("Message").isVisible());
    }

    void aPredictionComesBeforeThePlayAndIsJudgedAfter()
    {
        const Scratch scratch;
        Student student;
        student.open(scratch.write("a.md",
                                   "# T\n## A\n<!-- tree -->\n<!-- predict -->\n- [ ] No\n- [x] Yes\n\nBecause.\n"
                                   "## B\n<!-- question -->\n- [ ] No\n- [x] Yes\n\nSo."));
        for (const Qt::Key key : {Qt::Key_Space, Qt::Key_End, Qt::Key_Right, Qt::Key_3})
            student.type(key);
        QVERIFY(student.player().timeline().shown == 0 && student.player().isWaiting());
        QTest::keyClick(QApplication::focusWidget(), Qt::Key_1);
        QVERIFY(student.player().timeline().isPlaying && student.card().find("Because") == std::string::npos);
        student.type(Qt::Key_End);
        for (const char* part : {"✗ No", "✓ Yes", "Because."})
            VERIFY_MENTIONS(student.card(), part);

        student.type(Qt::Key_PageDown);
        auto& text = student.find<QTextBrowser>("Card");
        QTextCursor option = text.document()->find("Yes");
        option.movePosition(QTextCursor::Left);
        QTest::mouseClick(text.viewport(), Qt::LeftButton, {}, text.cursorRect(option).center() + QPoint(2, 0));
        QTRY_VERIFY_WITH_TIMEOUT(student.card().find("✓ Yes") != std::string::npos, hangMilliseconds);
    }

    void allThatALessonDrawsCanBeExported()
    {
        const Scratch scratch;
        Student student;
        student.goTo(0, 0);
        QVERIFY(!student.find<QAction>("Distilled table").isEnabled());
        for (const char* name : {"Copy picture", "Four-panel strip", "Animation", "Web page", "Copy this lesson"})
            QVERIFY2(student.find<QAction>(name).isEnabled(), name);
        student.await([&](Exporter& exporter) { exporter.saveAnimation(scratch.qtPath("a.gif")); });
        QCOMPARE(QImageReader(scratch.qtPath("a.gif")).imageCount(), 13);
        student.await([&](Exporter& exporter) { exporter.saveStrip(scratch.qtPath("strip.png")); });
        QCOMPARE(QImage(scratch.qtPath("strip.png")).width(), 2 * 4 * 420);
        student.await([&](Exporter& exporter) { exporter.saveStage(scratch.qtPath("a.svg"), {900, 600}); });
        for (const char* part : {"threshold on y", "split 0 of 12", "test row", "%"})
            VERIFY_MENTIONS(scratch.read("a.svg"), part);

        student.find<QAction>("Picture").trigger();
        const auto preview = [&] { return student.find<QLabel>("Preview").pixmap().toImage(); };
        for (const auto& change : std::vector<std::function<void()>>{
                 [&] { student.find<QLineEdit>("Title").setText("A title"); }, [&] { student.click("Key"); },
                 [&] { student.find<QSpinBox>("Font size").setValue(30); },
                 [&] { student.find<QSpinBox>("Width").setValue(1234); }}) {
            const QImage before = preview();
            change();
            QVERIFY(preview() != before);
        }
        student.click("Copy");
        QCOMPARE(QGuiApplication::clipboard()->image().size(), QSize(1234, 1000));
    }

    void aMomentOfTheRunBecomesACard()
    {
        const Scratch scratch;
        Student student;
        for (int step = 0; step < 3; ++step)
            student.clickAndRest("Step forward");
        const Context points = student.points();
        student.await([&](Exporter& exporter) { exporter.addMoment(scratch.qtPath("new.md"), [] {}); });
        student.open(scratch.path("new.md"));
        QVERIFY(student.stage("Lesson stage").scene().pane.snapshot->context == points);
        VERIFY_MENTIONS(student.card(), "step 3 · test AUC");
    }

    void formulasAreSetInTwoDimensions()
    {
        const SetFormulaBox plain = typeset("x", false);
        QVERIFY(typeset("x^2", false).ascent > 1.4 * plain.ascent &&
                typeset("x_2", false).descent > plain.descent + 10);
        QCOMPARE_LT(typeset(R"(\sum_{i=1}^n)", true).width, typeset(R"(\sum_{i=1}^n)", false).width);
        QCOMPARE_GT(typeset(R"(\frac{x}{x})", true).descent, 40);
        QCOMPARE_GT(typeset("x-x", false).width, typeset("-xx", false).width + 30);
        QCOMPARE(typeset(R"(x \\ x)", true).width, plain.width);
    }

    void theKeysGoToTheLessonAndTheRunIsLeftAsItWas()
    {
        Student student;
        student.clickAndRest("Step forward");
        const Context points = student.points();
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
        student.goTo(1, 3);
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
        student.goTo(2, 2);
        StagePlot& stage = student.stage("Lesson stage");
        QTest::mouseClick(&stage, Qt::LeftButton, {}, stage.toPixels().map(QPointF(1, -1)).toPoint());
        student.settle();
        const Sketch first = *stage.scene().sketch;
        QCOMPARE(first.lines.size(), 16);
        QCOMPARE_LT(std::abs(stage.toPixels().m11() / stage.toPixels().m22() + 1), 0.02); // What looks nearest is.

        QCOMPARE_LT((first.lines[0].from - Eigen::Vector2f(1, -1)).norm(), 0.02F);
        QVERIFY(stage.scene().numbersPoints && student.player().slide()->charts[0].categories.size() == 16);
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
        const double accuracy =
            mini().model.score(Context(placed), student.frame().info->data->test).classes().accuracy;
        QVERIFY(accuracy > 0.7);
        VERIFY_MENTIONS(student.finding(), decimalText(accuracy) + " against");

        Driver::drag(stage, pixelOf(placed.features.row(0)), pixelOf(Eigen::Vector2f(0, 1)));
        student.settle();
        QCOMPARE_LT((placed.features.row(0) - Eigen::RowVector2f(0, 1)).norm(), 0.02F);
        const int label = placed.labels.stratum(0);
        student.type(Qt::Key_L);
        QCOMPARE(placed.labels.stratum(0), 1 - label);
        student.type(Qt::Key_Delete);
        VERIFY_MENTIONS(student.finding(), "1 point left");

        QCOMPARE(student.player().slide()->stages.size(), 1);
        student.choose("Answer", 1);
        student.settle();
        QCOMPARE(student.player().slide()->stages.size(), 2);
        student.type(Qt::Key_PageDown);
        VERIFY_MENTIONS(student.finding(), "The goal is a test accuracy of 0.950. 6 points left");
        student.type(Qt::Key_PageUp);
        const Scratch scratch;
        student.await([&](Exporter& exporter) { exporter.saveAttempt(scratch.qtPath("a.icdattempt")); });
        const ChallengeAttempt attempt = loadAttempt(scratch.path("a.icdattempt"));
        QVERIFY(attempt.points == placed && placed.size() == 15);
        VERIFY_MENTIONS(student.finding(), decimalText(attempt.score().classes().accuracy) + " against");
        student.click("Reset");
        student.settle();
        VERIFY_MENTIONS(student.finding(), "16 points left");
    }

    void leavingOrClosingInMidComputationIsSafe()
    {
        Student student;
        student.goTo(4, 0);
        student.click("Next");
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
