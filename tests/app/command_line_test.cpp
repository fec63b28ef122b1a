#include "core/pipeline/saving/run_file.h"
#include "core/user_data/recovery.h"
#include "tests/app/programs.h"

#include <QDir>
#include <QImage>
#include <csignal>

namespace icd::test {

class CommandLineTest : public QObject {
    Q_OBJECT

private slots:
    void distilsAndPredictsAsTheContractSays()
    {
        const Scratch scratch;
        const Outcome distilled = icd({"distill", orchard(), "--out", scratch.qtPath("o.csv"), "--points", "12",
                                       "--steps", "20", "--recipe", "paper", "--device", "cpu", "--json"});
        QCOMPARE(distilled.status, 0);
        const QJsonDocument result = QJsonDocument::fromJson(distilled.output);
        for (const auto& [key, value] : std::map<QString, QJsonValue>{{"rows", 2000},
                                                                      {"features", 9},
                                                                      {"classes", 3},
                                                                      {"points", 12},
                                                                      {"steps", 20},
                                                                      {"model", "kernel"},
                                                                      {"device", "cpu"}})
            QCOMPARE(result[key], value);
        QVERIFY(result["seconds"].toDouble() > 0 && result["best_step"].toInt(-1) >= 0);
        for (const char* score : {"auc", "f1", "accuracy"})
            QVERIFY(result["test"]["distilled"][score].toDouble() > 0 &&
                    result["test"]["random"][score].toDouble() > 0);
        QVERIFY(result["test"]["xgboost_on_distilled"]["auc"].toDouble() > 0 &&
                result["test"]["xgboost_on_random"]["auc"].toDouble() > 0);
        VERIFY_MENTIONS(distilled.errors, "label is taken to be \"class\"");
        VERIFY_MENTIONS(distilled.errors, "not anonymised");

        QCOMPARE(icd({"predict", scratch.qtPath("o.csv"), orchard(), "--out", scratch.qtPath("p.csv")}).status, 0);
        QVERIFY(scratch.read("p.csv").starts_with("prediction,p_juice,p_premium,p_standard\n"));
        QCOMPARE(std::ranges::count(scratch.read("p.csv"), '\n'), 2001);
    }

    void theBestRecipeIsTheDefaultAndSaysWhenTheClockEndedIt()
    {
        const Scratch scratch;
        const auto distil = [&](const QStringList& more) {
            return icd(QStringList{"distill", orchard(), "--out", scratch.qtPath("o.csv"), "--points", "12", "--json"} +
                       more);
        };
        const Outcome hurried = distil({"--minutes", "1e-9"});
        const QJsonDocument result = QJsonDocument::fromJson(hurried.output);
        QCOMPARE(result["recipe"], "best");
        QCOMPARE(result["cut_by_clock"], true);
        VERIFY_MENTIONS(hurried.errors, "time limit shortened");

        const QJsonDocument counted = QJsonDocument::fromJson(distil({"--steps", "10", "--realistic"}).output);
        QCOMPARE(counted["steps"], 10);
        QCOMPARE(counted["settling_steps"], 6);
        QCOMPARE(counted["cut_by_clock"], false);
        const QJsonDocument side = QJsonDocument::fromJson(QByteArray::fromStdString(scratch.read("o.icd.json")));
        QCOMPARE(side["settings"]["realistic"], true);
        QCOMPARE_GE(counted["point_summaries"][0]["rows"].toInt(), 5);
    }

    void manyColumnsAndClassesGoThroughWhole()
    {
        const Scratch scratch;
        const QString table = QString::fromStdString(scratch.write("wide.csv", lettersCsv(300)));
        const QJsonDocument result = QJsonDocument::fromJson(
            icd({"distill", table, "--out", scratch.qtPath("o.csv"), "--points", "104", "--steps", "3", "--json"})
                .output);
        QCOMPARE(result["features"], 300);
        QCOMPARE(result["classes"], 26);
        QVERIFY(result["test"]["xgboost_on_distilled"]["auc"].isNull());
        const QJsonDocument predicted = QJsonDocument::fromJson(
            icd({"predict", scratch.qtPath("o.csv"), table, "--out", scratch.qtPath("p.csv"), "--json"}).output);
        QCOMPARE(predicted["model"], "vote");
        QCOMPARE_GT(predicted["scores"]["accuracy"].toDouble(), 0.9);
        const Outcome limited = run("env", {"OMP_THREAD_LIMIT=1", program("icd"), "predict", scratch.qtPath("o.csv"),
                                            table, "--out", scratch.qtPath("p.csv"), "--threads", "2", "--json"});
        QCOMPARE(QJsonDocument::fromJson(limited.output)["scores"]["accuracy"], predicted["scores"]["accuracy"]);
        VERIFY_MENTIONS(icd({"distill", table, "--out", scratch.qtPath("o.csv"), "--model", "mini"}).errors,
                        "26 classes, but the model takes at most 10");
    }

    void sameSeedSameBytesInAnyLocale()
    {
        const Scratch scratch;
        QCOMPARE(QProcess::execute("localedef", {"-i", "de_DE", "-f", "UTF-8", scratch.qtPath("de_DE.UTF-8")}), 0);
        const QStringList german{"LOCPATH=" + scratch.qtPath(""), "LC_ALL=de_DE.UTF-8"};
        QCOMPARE(run("env", german + QStringList{"printf", "%.1f", "2"}).output, "2,0");
        const auto distil = [&](const QStringList& environment, const QString& seed) {
            run("env", environment + QStringList{program("icd"), "distill", orchard(), "--out", scratch.qtPath("o.csv"),
                                                 "--points", "9", "--steps", "10", "--rate", "0.02", "--seed", seed,
                                                 "--device", "cpu"});
            const std::string bytes = scratch.read("o.csv") + scratch.read("o.icd.json");
            std::filesystem::remove(scratch.path("o.csv"));
            return bytes;
        };
        const std::string first = distil({}, "7");
        COMPARE_TEXT(distil(german, "7"), first);
        QVERIFY(distil({}, "8") != first);
    }

    void inspectsAndTimes()
    {
        const QJsonDocument report = QJsonDocument::fromJson(
            icd({"inspect", orchard(), "--label", "variety", "--ignore", "ph", "--json"}).output);
        QCOMPARE(report["rows"], 2000);
        QCOMPARE(report["label"], "variety");
        QVERIFY(report["classes"]["amber"].toInt() > 400 && report["columns"][4]["missing"].toInt() > 0 &&
                !report["notes"].toArray().isEmpty());
        QCOMPARE(report["columns"][3]["role"], "ignored");
        const QJsonDocument speed = QJsonDocument::fromJson(
            icd({"speed", "--points", "8", "--queries", "8", "--features", "2", "--classes", "2", "--json"}).output);
        QVERIFY(speed["step_seconds"].toDouble() > 0 && speed["predict_seconds"].toDouble() > 0);
        QCOMPARE(QJsonDocument::fromJson(icd({"models", "--json"}).output)["models"][3]["available"], false);
    }

    void badInputGetsOneSentenceAndStatusTwo()
    {
        const Scratch scratch;
        const QString out = scratch.qtPath("o.csv");
        const QString empty = QString::fromStdString(scratch.write("empty.csv", ""));
        const std::vector<std::pair<QStringList, std::string>> cases{
            {{"distil"}, "no command \"distil\""},
            {{"help", "table.csv"}, "no command \"table.csv\""},
            {{"distill", orchard()}, "--out is required"},
            {{"distill", "--out", out}, "DATA is required"},
            {{"distill", "absent.csv", "--out", out}, "Cannot open"},
            {{"distill", empty, "--out", out}, "is empty"},
            {{"distill", orchard(), "--out", "/no/such/o.csv"}, "Cannot write"},
            {{"distill", empty, "--out", empty}, "overwrite the input"},
            {{"distill", orchard(), "--out", out, "--points", "2"}, "cannot stand for 3 classes"},
            {{"distill", orchard(), "--out", out, "--steps", "ten"}, "whole number"},
            {{"distill", orchard(), "--out", out, "--minutes", "-1"}, "--minutes"},
            {{"distill", orchard(), "--out", out, "--recipe", "fast"}, "use best or paper"},
            {{"distill", orchard(), "--out", out, "--label", "ph", "--task", "classification"}, "--bins"},
            {{"distill", orchard(), "--out", out, "--model", "tabpfn-v1"}, "icd models download"},
            {{"distill", orchard(), "--out", out, "--colour"}, "--colour"}};
        for (const auto& [arguments, cause] : cases) {
            const Outcome outcome = icd(arguments);
            VERIFY_MENTIONS(outcome.errors, cause);
            const QString errors = QString::fromStdString(outcome.errors);
            QVERIFY2(outcome.status == 2 && outcome.output.isEmpty() &&
                         errors.count('\n') == 1 + errors.count("Note: "),
                     outcome.errors.c_str());
        }
        QVERIFY(!QFile::exists(out));
    }

    void optionsAreReadAsVersion1ReadThem()
    {
        const Scratch scratch;
        const QString table = QString::fromStdString(scratch.write("t.csv", "a,b,c\n-999,1,x\n2,--,y\n3,[4],x\n"));
        const QJsonDocument report =
            QJsonDocument::fromJson(icd({"inspect", "--missing", "-999", "--missing=", "--missing", "[4]", "--label",
                                         "a", "--label=c", "--numeric", "b", "--json", "--", table})
                                        .output);
        QCOMPARE(report["label"], "c");
        QCOMPARE(report["columns"][0]["missing"], 1);
        QCOMPARE(report["columns"][1]["missing"], 2);
        icd({"example", "moons", "--rows", "0100", "--out", table});
        QCOMPARE(tableOf(scratch.read("t.csv")).rows, 100);
    }

    void notesAndErrorsComeAsValuesToo()
    {
        const Scratch scratch;
        const QString table = QString::fromStdString(scratch.write("t.csv", "a,class\n1,x\n2,y\n3,x,4\n5,y\n"));
        const QJsonValue error = QJsonDocument::fromJson(icd({"inspect", table, "--json"}).output)["error"];
        QCOMPARE(error["code"], "ragged-row");
        QCOMPARE(error["line"], 4);
        QCOMPARE(error["settings"][0]["name"], "skip-bad-rows");
        const QJsonDocument report = QJsonDocument::fromJson(icd({"inspect", orchard(), "--json"}).output);
        QCOMPARE(report["notes"][0], "The label is taken to be \"class\" (--label).");
        QCOMPARE(report["note_details"][0]["text"], report["notes"][0]);
        QCOMPARE(report["note_details"][1]["code"], "missing-numbers");
        QCOMPARE(report["note_details"][1]["column"], "firmness_n");
    }

    void heldOutMeansTheTrainedModelByItsName()
    {
        const auto scoresOf = [](const QString& model) {
            return icd({"held-out", "--tasks=1", "--threads=1", "--model", model}).output;
        };
        QVERIFY(scoresOf("kernel").contains("AUC"));
        QCOMPARE(scoresOf("kernel"), scoresOf(ICD_SOURCE_DIR "/resources/kernel.ckpt"));
    }

    void aLossThatTurnsNanStillWritesTheBestStep()
    {
        const Scratch scratch;
        const Outcome outcome =
            icd({"distill", orchard(), "--out", scratch.qtPath("o.csv"), "--points", "9", "--rate", "1e38"});
        QCOMPARE(outcome.status, 1);
        VERIFY_MENTIONS(outcome.errors, "NaN");
        QCOMPARE(tableOf(scratch.read("o.csv")).rows, 9);
    }

    void aFullDiskLeavesTheOlderFilesWhole()
    {
        const Scratch scratch;
        scratch.write("o.csv", "older");
        scratch.write("r.icdrun", "older");
        for (const QStringList& extra : {QStringList(), {"--save", scratch.qtPath("r.icdrun")}}) {
            const Outcome outcome =
                run("prlimit", QStringList{"--fsize=6000", program("icd"), "distill", orchard(), "--out",
                                           scratch.qtPath("o.csv"), "--points", "300", "--steps", "0"} +
                                   extra);
            QCOMPARE(outcome.status, 1);
            VERIFY_MENTIONS(outcome.errors, "free space");
            VERIFY_MENTIONS(outcome.errors, "File too large");
        }
        COMPARE_TEXT(scratch.read("o.csv") + scratch.read("r.icdrun"), "olderolder");
        QCOMPARE(QDir(scratch.qtPath("")).entryList(QDir::Files).size(), 2);
    }

    void aSignalKeepsTheBestStepAndTheRunResumes_data()
    {
        QTest::addColumn<int>("number");
        QTest::newRow("Ctrl-C") << SIGINT;
        QTest::newRow("hang-up") << SIGHUP;
    }

    void aSignalKeepsTheBestStepAndTheRunResumes()
    {
        QFETCH(int, number);
        const Scratch scratch;
        QProcess process;
        process.setChildProcessModifier([] { std::signal(SIGHUP, SIG_DFL); }); // The tests may be under nohup.
        process.start(program("icd"),
                      {"distill", orchard(), "--out", scratch.qtPath("o.csv"), "--save", scratch.qtPath("r.icdrun"),
                       "--points", "9", "--steps", "1000000", "--patience", "0"});
        QVERIFY(waitForNotes(process));
        kill(static_cast<pid_t>(process.processId()), number);
        QVERIFY(process.waitForFinished(60'000));
        QCOMPARE(process.exitCode(), 130);
        QCOMPARE(tableOf(scratch.read("o.csv")).rows, 9);
        const int steps = loadRun(scratch.path("r.icdrun")).history.last()->step + 5;
        const Outcome resumed = icd({"distill", scratch.qtPath("r.icdrun"), "--out", scratch.qtPath("o.csv"), "--steps",
                                     QString::number(steps), "--json"});
        QCOMPARE(QJsonDocument::fromJson(resumed.output)["steps"], steps);
    }

    void theExplorerMakesPicturesWithNoDisplay()
    {
        const Scratch scratch;
        const QStringList noDisplay{"-u", "QT_QPA_PLATFORM", program("icd-explorer")};
        const Outcome outcome = run(
            "env", noDisplay + QStringList{QString::fromStdString(sourcePath("examples/blobs.csv")), "--steps", "8",
                                           "--screenshot", scratch.qtPath("w.png"), "--figure", scratch.qtPath("f.pdf"),
                                           "--strip", scratch.qtPath("s.svg"), "--animation", scratch.qtPath("a.gif")});
        QVERIFY2(outcome.status == 0, outcome.errors.c_str());
        QCOMPARE(QImage(scratch.qtPath("w.png")).size(), QSize(1280, 768));
        QVERIFY(scratch.read("f.pdf").starts_with("%PDF") && scratch.read("a.gif").starts_with("GIF89a"));
        VERIFY_MENTIONS(scratch.read("s.svg"), "step 9"); // The last learns from every row.
        QCOMPARE(run("env", noDisplay + QStringList{"absent.csv", "--screenshot", scratch.qtPath("w.png")}).status, 2);
        VERIFY_MENTIONS(run("env", noDisplay).errors, "no display");
    }
};

const bool isCommandLineTestRegistered = registerTest<CommandLineTest>();

} // namespace icd::test

#include "command_line_test.moc"
