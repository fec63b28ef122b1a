#include "core/base/json.h"
#include "core/base/random.h"
#include "core/serving/export/export.h"
#include "tests/app/programs.h"

namespace icd::test {
namespace {

Json resultOf(const QStringList& arguments)
{
    return Json::parse(icd(arguments + QStringList{"--json"}).output.toStdString());
}

/// Small whole numbers, so that points often settle on a real row.
std::string surveyCsv(int answers)
{
    Random random(0, Stream::Sample);
    std::string text = "a,b,c,d,class\n";
    for (int row = 0; row < 900; ++row) {
        const std::array cells{random.below(answers), random.below(answers), random.below(answers),
                               random.below(answers)};
        text += fmt::format("{},{},{},{}{}", cells[0], cells[1], cells[2], cells[3],
                            cells[0] + cells[1] >= answers ? ",high\n" : ",low\n");
    }
    return text;
}

int copiesIn(const std::string& exported, const std::string& source)
{
    int copies = 0;
    for (const QString& line : QString::fromStdString(exported).split('\n', Qt::SkipEmptyParts).mid(1))
        copies += source.find("\n" + line.section(',', 0, 3).toStdString() + ",") != std::string::npos ? 1 : 0;
    return copies;
}

} // namespace

class ElsewhereTest : public QObject {
    Q_OBJECT

private slots:
    void portableRowsServeOtherLearnersWithNoSideFile()
    {
        const Scratch scratch;
        const Json test = resultOf({"distill", orchard(), "--portable", "--points", "45", "--steps", "150", "--out",
                                    scratch.qtPath("few.csv")})["test"];
        QCOMPARE(test["other_learners"].size(), 5);
        std::vector<double> gains; // With so few rows, any one learner may lose by chance.
        for (const Json& scores : test["other_learners"])
            gains.push_back(scores["distilled"]["auc"].get<double>() - scores["random"]["auc"].get<double>());
        std::ranges::sort(gains);
        QVERIFY(gains[0] > -0.05 && gains[1] > 0 && gains[2] > 0.03);
        QVERIFY(readExport(scratch.path("few.csv")).points.parameters == ContextParameters());

        scratch.write("alone.csv", scratch.read("few.csv"));
        const Json alone =
            resultOf({"predict", scratch.qtPath("alone.csv"), orchard(), "--out", scratch.qtPath("p.csv")});
        QVERIFY(alone["scores"]["auc"] > test["random"]["auc"] &&
                alone["notes"].dump().find("side file") == std::string::npos);
    }

    void copiesAreCountedAndCanBeKeptAway()
    {
        const Scratch scratch;
        const std::string source = surveyCsv(7);
        scratch.write("survey.csv", source);
        const QStringList command{"distill", scratch.qtPath("survey.csv"), "--points", "40", "--steps", "30",
                                  "--out",   scratch.qtPath("few.csv")};
        const Json plain = resultOf(command + QStringList{"--min-group", "1"});
        const int copies = copiesIn(scratch.read("few.csv"), source);
        QVERIFY(copies > 0);
        QCOMPARE(plain["closeness"]["copy_share"].get<double>(), copies / 40.0);

        for (const QStringList& more : {QStringList(), QStringList{"--all-rows"}, QStringList{"--portable"}}) {
            const Json apart = resultOf(command + more + QStringList{"--no-copies"});
            QCOMPARE(copiesIn(scratch.read("few.csv"), source), 0);
            QVERIFY(apart["closeness"]["copies"] == 0 && apart["test"]["distilled"]["auc"] > 0.97);
            VERIFY_MENTIONS(apart["notes"].dump(), "not anonymised");
        }
    }

    void heldOutRowsAreComparedWithAsManyTrainingRows()
    {
        const Run run = runOf(example("orchard"), kernel(), {.points = 9, .steps = 0});
        const Dataset& data = *run.data();
        QCOMPARE(closenessOf(data.training.features.topRows(10), data).shareNearerToTraining(), 1.0);
        const Closeness ofTest = closenessOf(data.test.features, data);
        QVERIFY(ofTest.shareNearerToTraining() == 0 && ofTest.copies == data.test.size());
        const Table strangers = makeExample("orchard", {.rows = 600, .seed = 9});
        const Closeness ofUnknowns = closenessOf(encodeRows(strangers, data.encoding, indices(600)).features, data);
        QVERIFY(std::abs(ofUnknowns.shareNearerToTraining() - 0.5) < 0.15 && ofUnknowns.copies == 0);
    }

    void whatCannotBeDoneIsRefusedBeforeAnythingIsWritten()
    {
        const Scratch scratch;
        scratch.write("full.csv", surveyCsv(2));
        const QString few = scratch.qtPath("few.csv");
        const QString old = QString::fromStdString(sourcePath("tests/run/fixtures/v1.csv"));
        const std::vector<std::pair<QStringList, const char*>> cases{
            {{"distill", scratch.qtPath("full.csv"), "--no-copies", "--out", few}, "no-room"},
            {{"distill", orchard(), "--portable", "--recipe", "paper", "--out", few}, "usage"},
            {{"distill", orchard(), "--portable", "--points", "2001", "--out", few}, "bad-points"},
            {{"distill", orchard(), "--from", old, "--out", old}, "would-overwrite"},
            {{"merge", old, "--out", few}, "usage"},
            {{"convert", old, "--out", few}, "usage"},
            {{"convert", orchard(), "--out", scratch.qtPath("few.onnx")}, "not-an-export"}};
        for (const auto& [arguments, code] : cases)
            COMPARE_TEXT(resultOf(arguments)["error"]["code"], code);
        QCOMPARE(QDir(scratch.qtPath("")).entryList(QDir::Files), QStringList{"full.csv"});
    }

    void exportsAreUpdatedAndMerged()
    {
        const Scratch scratch;
        const QString old = QString::fromStdString(sourcePath("tests/run/fixtures/v1.csv"));
        const QStringList brief{"--points", "24", "--steps", "40"};
        const Json updated =
            resultOf(QStringList{"distill", orchard(), "--from", old, "--out", scratch.qtPath("new.csv")} + brief);
        QVERIFY(updated["rows"] == 2000 && updated["source_rows"] == 2200);
        const Json merged =
            resultOf(QStringList{"merge", old, scratch.qtPath("new.csv"), "--out", scratch.qtPath("both.csv")} + brief);
        QVERIFY(merged["rows"] == 2400 && merged["points"] == 24 && merged["agreement"] > 0.8);
    }
};

const bool isElsewhereTestRegistered = registerTest<ElsewhereTest>();

} // namespace icd::test

#include "elsewhere_test.moc"
