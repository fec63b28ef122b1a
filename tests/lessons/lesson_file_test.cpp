#include "core/base/json.h"
#include "core/base/random.h"
#include "core/data/writing/table_writer.h"
#include "core/desktop/lessons/formula.h"
#include "core/desktop/lessons/moment.h"
#include "core/desktop/lessons/projector.h"
#include "core/desktop/lessons/replay.h"
#include "core/user_data/attempt.h"
#include "tests/app/programs.h"

#include <QStringEncoder>
#include <nlohmann/json.hpp>

namespace icd::test {
namespace {

std::string wholeLesson()
{
    return readFile(sourcePath("tests/lessons/fixtures/v1.md"), 1 << 20);
}

Slide firstSlideOf(const Lesson& lesson, const Card& card)
{
    Projector projector(std::make_shared<const Lesson>(lesson), card, card.choices, card.source, {});
    for (int index = 0; index < card.firstSlide; ++index)
        projector.next();
    return projector.next();
}

} // namespace

class LessonFileTest : public QObject {
    Q_OBJECT

private slots:
    void aLessonIsTheSameHoweverItIsSaved()
    {
        const Scratch scratch;
        const QString windows = QString::fromStdString(wholeLesson()).replace("\n", "\r\n");
        const QByteArray wide = QStringEncoder(QStringEncoder::Utf16LE, QStringEncoder::Flag::WriteBom).encode(windows);
        for (const std::string& bytes :
             {wholeLesson(), "\xEF\xBB\xBF\r\n" + windows.toStdString(), wide.toStdString()}) {
            const Lesson lesson = readLesson(scratch.write("a.md", bytes));
            QVERIFY(lesson.title == "Title" && lesson.cards.size() == 2 && !lesson.cards[0].exhibit);
            COMPARE_TEXT(lesson.cards[0].text,
                         "<p>A <em>b</em> costs $5 and $10, or $5-$9, and <x-equation>x_1</x-equation>.</p>\n"
                         "<pre><code>## Not a card\n</code></pre>\n");
            VERIFY_MENTIONS(lesson.cards[0].maths, "\\frac{a}{b}");
            const Card& card = lesson.cards[1];
            QVERIFY(card.title == "Twö" && card.exhibit->name == "attention" && card.source->data->table->rows == 200);
            QCOMPARE(card.choices.options, (std::vector{0, 2}));
            QCOMPARE(card.choices.query.value_or(Eigen::Vector2f::Zero()).y(),
                     card.source->data->encoding.features[1].encode(-1));
            const Question question = card.question.value_or(Question());
            QVERIFY(question.isPrediction && question.options.size() == 2 && question.options[1].isRight);
            COMPARE_TEXT(question.options[1].text + question.explanation, "Two, on\ntwo lines<p>Because.</p>\n");
        }
    }

    void aMistakeIsReportedWithItsLine()
    {
        const Scratch scratch;
        const Scratch elsewhere;
        writeTable(*example("orchard"), scratch.path("wide.csv"));
        scratch.write("ragged.csv", "x,y,class\n1,2,a\n1,2,3,4,b\n");
        QVERIFY(QFile::link(QString::fromStdString(elsewhere.write("secret.png", "")), scratch.qtPath("link.png")));
        const std::vector<std::pair<std::string, std::string>> mistakes{
            {"<!-- forest -->", "no exhibit \"forest\""},
            {"<!-- tree, forest: Gini -->", "no setting \"forest\""},
            {"<!-- tree, Impurity: forest -->", R"(no option "forest"; use one of "Gini")"},
            {"<!-- tree, start: 1, start: 2 -->", "given twice"},
            {"<!-- tree, start: 1.5 -->", "whole number"},
            {"<!-- tree", "never closed"},
            {"<!-- goal: 0.9 -->", "names no exhibit"},
            {"<!-- challenge, goal: 95 -->", "from 0 to 1"},
            {"<!-- challenge, goal: 0,95 -->", "has a comma"},
            {"<!-- challenge, point: 1 2 A -->", "needs a table"},
            {"<!-- tree, table: \"a -->", "Cannot read the setting"},
            {"<!-- tree, table: none.csv -->", "no file \"none.csv\""},
            {"<!-- tree, table: ragged.csv -->", "cells"},
            {"<!-- tree, table: wide.csv -->", "name them with x and y"},
            {"<!-- tree, table: wide.csv, x: a, y: b -->", "no column \"a\""},
            {"<!-- tree, example: sine -->", "need classes"},
            {"<!-- run: wide.csv -->", "wide.csv"},
            {"<!-- question -->\n- [x] Alone", "2 to 9 options"},
            {"<!-- question -->\n- [ ] A\n- [ ] B", "no right answer"},
            {"# Again", "second title"},
            {"and $\\input{x}$", "\\input is not among"},
            {"$$\n\\frac{1}{2\n$$", "} is missing"},
            {"![](wide.csv)", "not a PNG"},
            {"![](link.png)", "outside the lesson's folder"},
            {"![](" + elsewhere.path("secret.png") + ")", "outside the lesson's folder"},
            {"[a](javascript:alert(1))", "cannot lead to"},
            {"caf\xE9", "not in UTF-8"}};
        VERIFY_MENTIONS(
            refusal([&] { readLesson(scratch.write("a.md", "# T\n## C\n" + std::string(17, '>') + " a")); }),
            "line 3: Quotes, lists and emphasis are nested deeper than the limit of 16");
        for (const auto& [text, cause] : mistakes) {
            const std::string message =
                refusal([&] { readLesson(scratch.write("a.md", "# T\n\n## C\nFine.\n" + text + "\n")); });
            VERIFY_MENTIONS(message, "a.md, line 5: ");
            VERIFY_MENTIONS(message, cause);
        }
        VERIFY_MENTIONS(refusal([&] { readLesson(scratch.write("a.md", "# T\n<!-- format: 2 -->")); }),
                        "line 2: This release");
        VERIFY_MENTIONS(refusal([&] { readLesson(scratch.write("a.md", "\n## C")); }),
                        "line 2: The lesson has no title");
    }

    void aDamagedLessonIsReadOrRefused()
    {
        const Scratch scratch;
        Random random(0, Stream::Sample);
        const std::string signs = "\n#<!->,:\"$\\{}_^[]x ";
        int refused = 0;
        for (int round = 0; round < 400; ++round) {
            std::string text = wholeLesson();
            for (int change = 0; change < 3; ++change)
                text.replace(random.below(std::ssize(text)), random.below(4), 1,
                             signs[random.below(std::ssize(signs))]);
            refused +=
                refusal([&] { readLesson(scratch.write("a.md", text)); }).find(", line ") != std::string::npos ? 1 : 0;
        }
        QVERIFY(refused > 100 && refused < 380);
        VERIFY_MENTIONS(refusal([] { parseFormula(std::string(500, '{')); }), "too deeply");
    }

    void aMomentOpensAsItWasShown()
    {
        const Scratch scratch;
        std::string csv = "\"up, -->\",skipped,across,class\n";
        for (int row = 0; row < 120; ++row)
            csv += fmt::format("{},{},{},{}\n", row % 13 * 10, row % 5, row % 17 / 4.0,
                               row % 17 < 8 ? "a b" : R"("c,""")");
        scratch.write("own.csv", csv);
        const Lesson first = readLesson(scratch.write(
            "first.md", "# T\n"
                        "<!-- table: own.csv, x: across, y: \"up, --\\u003e\", seed: 3 -->\n"
                        "## Tree\n"
                        "<!-- sweep, Impurity: entropy, start: 7 -->\n"
                        "## Mine\n"
                        "<!-- challenge, goal: 0.9, points: 3, point: 1 20 a b, point: \"3 50 c,\\\"\" -->"));
        QCOMPARE(first.cards[0].source->data->encoding.featureName(0), "across");
        for (const Card& card : first.cards)
            addCardToLesson(scratch.path("second.md"), card, "# <b> $1$ *");
        const Lesson second = readLesson(scratch.path("second.md"));
        QCOMPARE(QDir(scratch.qtPath("")).entryList({"second-*", ".icd*"}, QDir::AllEntries | QDir::Hidden).size(), 1);
        for (const int card : {0, 1}) {
            COMPARE_TEXT(firstSlideOf(second, second.cards[card]).finding,
                         firstSlideOf(first, first.cards[card]).finding);
            COMPARE_TEXT(second.cards[card].text, "<p># &lt;b&gt; $1$ *</p>\n");
        }
        QCOMPARE_LT(largestDifference(second.cards[1].choices.placed.features, first.cards[1].choices.placed.features),
                    1e-6F);
    }

    void aMomentOfARunKeepsItsStepAndItsView()
    {
        const Scratch scratch;
        Run wide = runOf(example("orchard"), kernel(), {.points = 9, .steps = 6});
        proceed(wide, {.afterStep = [&](const Run&) { return true; }, .seesEveryStep = true});
        Replay replay{
            wide.saved(), std::make_shared<const Overview>(makeOverview(*wide.data())), {}, {-1, 2, -3, 4}, 3};
        for (const Plane& plane : {replay.overview->projections[1], replay.overview->planeOf(4, 1)}) {
            replay.plane = plane;
            Card shown{"Card"};
            showReplay(shown, replay);
            addCardToLesson(scratch.path("a.md"), shown, "");
            const Lesson lesson = readLesson(scratch.path("a.md"));
            Card card = lesson.cards.back();
            card.source = builtInLessons().back()->cards[0].source;
            const StagePicture stage = firstSlideOf(lesson, card).stages.at(0);
            QVERIFY(stage.plane == plane && stage.region == replay.region && stage.cards.size() == 9);
            QVERIFY(stage.pane.snapshot->context == wide.history().at(3)->context);
        }
    }

    void anAttemptOfFormatOneKeepsItsScore()
    {
        QCOMPARE(loadAttempt(sourcePath("tests/lessons/fixtures/v1.icdattempt")).score().classes().accuracy, 0.75);
    }

    void inspectScoresAnAttemptFromItsPoints()
    {
        const Scratch scratch;
        Material material(*builtInLessons().back()->cards[0].source);
        ChallengeAttempt attempt{
            "L", "C", 0.7, 6, {"mini", mini().sha256}, {"A", "B"}, material.distilled(6), material.test()};
        const auto inspected = [&] {
            saveAttempt(attempt, scratch.path("a.icdattempt"));
            return parseJson(
                icd({"inspect", scratch.qtPath("a.icdattempt"), "--json"}).output.toStdString())["attempt"];
        };
        const Json good = inspected();
        QCOMPARE(good["test"]["accuracy"].get<double>(), material.accuracyOf(attempt.points));
        QVERIFY(good["reached"] == true && good["points"] == 6);
        attempt.points.labels = reversedClasses(attempt.points.labels);
        QVERIFY(inspected()["reached"] == false && inspected()["challenge"] == good["challenge"]);
        attempt.points = material.distilled(7);
        QVERIFY(inspected()["reached"] == false);
        attempt.test = attempt.test.head(10);
        QVERIFY(inspected()["challenge"] != good["challenge"]);

        const Json sound = parseJson(scratch.read("a.icdattempt"));
        for (const Json& damage : {Json{{"version", 2}}, Json{{"model", "/a/path"}}, Json{{"points", {{0, 0, 2}}}},
                                   Json{{"test_rows", 1}}}) {
            Json damaged = sound;
            damaged.update(damage);
            QCOMPARE(icd({"inspect", QString::fromStdString(scratch.write("a.icdattempt", jsonText(damaged)))}).status,
                     2);
        }
    }
};

const bool isLessonFileTestRegistered = registerTest<LessonFileTest>();

} // namespace icd::test

#include "lesson_file_test.moc"
