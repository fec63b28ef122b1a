#include "icd/icd.h"
#include "tests/app/programs.h"

namespace icd::test {

class LibraryTest : public QObject {
    Q_OBJECT

private slots:
    void itWritesTheSameBytesAsTheCommandLine()
    {
        const Scratch scratch;
        const std::string table = orchard().toStdString();
        const DistillReport made = distill({.table = table,
                                            .out = scratch.path("a.csv"),
                                            .points = 30,
                                            .steps = 10,
                                            .seed = 3,
                                            .device = "cpu",
                                            .threads = 1});
        const Outcome outcome =
            icd({"distill", orchard(), "--out", scratch.qtPath("b.csv"), "--points=30", "--steps=10", "--seed=3",
                 "--task=classification", "--device=cpu", "--threads=1", "--json"});
        COMPARE_TEXT(scratch.read("a.csv"), scratch.read("b.csv"));
        COMPARE_TEXT(scratch.read("a.icd.json"), scratch.read("b.icd.json"));
        QCOMPARE(made.distilled.auc, QJsonDocument::fromJson(outcome.output)["test"]["distilled"]["auc"].toDouble());
        QVERIFY(made.points == 30 && made.model == "vote");
        VERIFY_MENTIONS(joined(made.notes), "not anonymised");

        const PredictReport answers = predict({.context = scratch.path("a.csv"),
                                               .queries = table,
                                               .out = scratch.path("p.csv"),
                                               .device = "cpu",
                                               .threads = 1});
        icd({"predict", scratch.qtPath("a.csv"), orchard(), "--out", scratch.qtPath("q.csv"), "--device=cpu",
             "--threads=1"});
        COMPARE_TEXT(scratch.read("p.csv"), scratch.read("q.csv"));
        QCOMPARE(answers.rows, std::ranges::count(scratch.read("p.csv"), '\n') - 1);
        QCOMPARE_GT(answers.scores.value().auc, 0.8);
    }

    void progressRisesToOneAndCanEndTheRun()
    {
        const Scratch scratch;
        std::vector<double> shares;
        DistillRequest request{
            .table = sourcePath("examples/blobs.csv"), .out = scratch.path("a.csv"), .steps = 10, .threads = 1};
        request.progress = [&](double share) { return shares.emplace_back(share) <= 1; };
        distill(request);
        QVERIFY(shares.size() >= 10 && std::ranges::is_sorted(shares) && shares.back() == 1);
        std::vector<double> withAllRows;
        distill({.table = sourcePath("examples/orchard.csv"),
                 .out = request.out,
                 .points = 6,
                 .steps = 5,
                 .progress = [&](double share) { return withAllRows.emplace_back(share) <= 1; }});
        QVERIFY(withAllRows.size() > 5 && std::ranges::is_sorted(withAllRows) && withAllRows.back() == 1);

        request.out = scratch.path("b.csv");
        shares.clear();
        request.progress = [&](double share) { return shares.emplace_back(share) < 0; };
        const int points = distill(request).points;
        QCOMPARE(shares.size(), 1);
        QCOMPARE(std::ranges::count(scratch.read("b.csv"), '\n'), points + 1);
    }

    void badInputIsAnInvalidArgumentAndWritesNothing()
    {
        const Scratch scratch;
        const std::string table = orchard().toStdString();
        const std::string out = scratch.path("a.csv");
        const std::vector<std::pair<DistillRequest, std::string>> cases{
            {{.table = "absent.csv", .out = out}, "absent.csv"},
            {{.table = table, .out = table}, "overwrite"},
            {{.table = table, .out = out, .label = "colour blue"}, "colour blue"},
            {{.table = table, .out = out, .points = -4}, "points"},
            {{.table = table, .out = out, .steps = -1}, "steps"},
            {{.table = table, .out = out, .minutes = -1}, "minutes"},
            {{.table = table, .out = out, .seed = -1}, "seed"},
            {{.table = table, .out = out, .recipe = "mine"}, "mine"},
            {{.table = table, .out = out, .model = "huge"}, "huge"},
            {{.table = table, .out = out, .device = "abacus"}, "abacus"},
            {{.table = table, .out = out, .threads = -1}, "threads"}};
        for (const auto& [request, cause] : cases)
            VERIFY_MENTIONS(refusal<std::invalid_argument>([&] { distill(request); }), cause);
        QVERIFY(QDir(scratch.qtPath("")).isEmpty());
    }

    void theExampleRuns()
    {
        const Scratch scratch;
        const Outcome outcome =
            run(program("distil-csv"), {ICD_SOURCE_DIR "/examples/blobs.csv", scratch.qtPath("a.csv")});
        QCOMPARE(outcome.status, 0);
        VERIFY_MENTIONS(outcome.output.toStdString(), "60 distilled rows reach a test AUC of 0.9");
    }
};

const bool isLibraryTestRegistered = registerTest<LibraryTest>();

} // namespace icd::test

#include "library_test.moc"
