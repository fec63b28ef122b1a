#include "core/data/writing/csv_writer.h"
#include "tests/app/programs.h"

#include <QDir>

namespace icd::test {

class CompareTest : public QObject {
    Q_OBJECT

private slots:
    void init()
    {
        m_scratch.emplace();
        QDir().mkpath(m_scratch->qtPath("in"));
        for (const auto& [name, rows] : {std::pair("moons", 200), {"spirals", 400}, {"xor", 300}})
            m_scratch->write(fmt::format("in/{}.csv", name), csvText(*example(name, rows)));
    }

    void compareScoresEveryLearnerAsDistillWould()
    {
        const QStringList options{m_scratch->qtPath("in/moons.csv"), "--steps", "10", "--seed", "3", "--json"};
        const QJsonDocument compared = QJsonDocument::fromJson(icd(QStringList{"compare"} + options).output);
        const QJsonDocument distilled =
            QJsonDocument::fromJson(icd(QStringList{"distill", "--out", m_scratch->qtPath("o.csv")} + options).output);
        for (const char* name :
             {"distilled", "random", "k-means", "whole-table", "xgboost", "xgboost-tuned", "random-forest", "tree",
              "boosting", "mlp", "tabnet", "saint", "vime", "xgboost-on-distilled", "xgboost-on-random"}) {
            for (const char* key : {"auc", "f1", "accuracy", "seconds"})
                QVERIFY2(compared["learners"][name][key].toDouble() > 0, name);
        }
        QCOMPARE(compared["learners"]["distilled"]["auc"], distilled["test"]["distilled"]["auc"]);
        const Outcome wrong = icd({"compare", orchard(), "--learners", "xgboost,catboost"});
        QCOMPARE(wrong.status, 2);
        VERIFY_MENTIONS(wrong.errors, "no learner called \"catboost\"");
    }

    void aBenchmarkIsSplitMergedAndResumed()
    {
        QCOMPARE(benchmark("a", {"--part", "1/2", "--learners", "random,xgboost"}).status, 0);
        QCOMPARE(benchmark("b", {"--part", "2/2", "--learners", "random,xgboost"}).status, 0);
        QCOMPARE(QDir(m_scratch->qtPath("a/tables")).entryList(QDir::Files), (QStringList{"moons.json", "xor.json"}));

        const Outcome merged = benchmark("a", {"--merge", m_scratch->qtPath("b"), "--learners", "random,xgboost"});
        COMPARE_TEXT(merged.errors, ""); // Nothing was left to compute.
        COMPARE_TEXT(merged.output.toStdString(), m_scratch->read("a/summary.md"));
        VERIFY_MENTIONS(m_scratch->read("a/summary.md"), "# Benchmark of 3 tables");
        VERIFY_MENTIONS(m_scratch->read("a/trend.svg"), "random: slope");

        const Outcome extended = benchmark("a", {"--learners", "distilled,xgboost", "--json"});
        QVERIFY(extended.errors.find("xor, distilled") != std::string::npos &&
                extended.errors.find("xor, xgboost") == std::string::npos);
        QCOMPARE(QJsonDocument::fromJson(extended.output)["tables"][2]["learners"].toObject().size(), 3);
        QCOMPARE(std::ranges::count(m_scratch->read("a/scores.csv"), '\n'), 10);
    }

    void resultsOfOtherOptionsOrFilesAreNeverMixed()
    {
        QCOMPARE(benchmark("a", {"--learners", "random"}).status, 0);
        const std::string before = m_scratch->read("a/tables/xor.json");
        VERIFY_MENTIONS(benchmark("a", {"--seed", "1"}).errors,
                        "made with --recipe best --steps 5, not with --recipe best --steps 5 --seed 1");
        m_scratch->write("in/xor.csv", csvText(*example("xor", 310)));
        const Outcome changed = benchmark("a", {"--learners", "random"});
        QCOMPARE(changed.status, 2);
        VERIFY_MENTIONS(changed.errors, "another version of the table");
        COMPARE_TEXT(m_scratch->read("a/tables/xor.json"), before);
    }

    void finishedTablesAreNotPassedOffAsOtherWeights()
    {
        const QString weights = m_scratch->qtPath("w.ckpt");
        QVERIFY(QFile::copy(ICD_SOURCE_DIR "/resources/mini.ckpt", weights));
        QCOMPARE(benchmark("a", {"--learners", "random", "--model", weights}).status, 0);
        QVERIFY(QFile::remove(weights) && QFile::copy(ICD_SOURCE_DIR "/resources/kernel.ckpt", weights));
        const Outcome outcome = benchmark("a", {"--learners", "random", "--model", weights});
        QCOMPARE(outcome.status, 2);
        VERIFY_MENTIONS(outcome.errors, "or the model");
    }

    void oneBadTableDoesNotStopTheOthers()
    {
        m_scratch->write("in/empty.csv", "");
        const Outcome outcome = benchmark("a", {"--learners", "random"});
        QCOMPARE(outcome.status, 2);
        VERIFY_MENTIONS(outcome.errors, "The results lack \"empty\"");
        VERIFY_MENTIONS(m_scratch->read("a/summary.md"), "3 tables");
        VERIFY_MENTIONS(benchmark("a", {"--part", "3/2"}).errors, "K/N");
        VERIFY_MENTIONS(benchmark("in", {}).errors, "names the folder of tables");
    }

private:
    Outcome benchmark(const std::string& out, const QStringList& more) const
    {
        return icd(QStringList{"benchmark", m_scratch->qtPath("in"), "--out", m_scratch->qtPath(out), "--steps", "5"} +
                   more);
    }

    std::optional<Scratch> m_scratch;
};

const bool isCompareTestRegistered = registerTest<CompareTest>();

} // namespace icd::test

#include "compare_test.moc"
