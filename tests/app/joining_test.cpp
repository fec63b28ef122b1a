#include "core/compare/baselines/learner.h"
#include "core/data/writing/csv_writer.h"
#include "tests/app/programs.h"

namespace icd::test {

/// Predictions that can be joined back, and exports in other formats.
class JoiningTest : public QObject {
    Q_OBJECT

    Scratch m_scratch;

    QString at(const std::string& name) const { return m_scratch.qtPath(name); }

    Outcome distil(const std::string& out, const QStringList& more = {}) const
    {
        return icd(QStringList{"distill", at("t.csv"), "--points", "8", "--steps", "3", "--out", at(out)} + more);
    }

    Outcome predict(const std::string& queries, const QStringList& more, const std::string& context = "o.csv") const
    {
        m_scratch.write("q.csv", queries);
        return icd(QStringList{"predict", at(context), at("q.csv")} + more);
    }

private slots:
    void initTestCase()
    {
        std::string table = "a,b,day,class\n";
        for (int row = 0; row < 90; ++row)
            table += fmt::format("{},{},2024-01-{},{}\n", row % 17 / 4.0, row % 7, 10 + row % 19,
                                 row % 17 < 8 ? "low" : "high");
        m_scratch.write("t.csv", table);
        const Outcome made = distil("o.csv", {"--quiet", "--save", at("r.icdrun")});
        QCOMPARE(made.status, 0);
        COMPARE_TEXT(made.output.toStdString() + made.errors, "");
    }

    void keptCellsAreCopiedButNoFormulaIsLive()
    {
        const std::string queries = "id,a,b,day,prediction\n007,1.50,2,10 Jan 2024,\" x, \"\"y\"\" \"\n=1+1,NA,3,,\n";
        const Outcome some = predict(queries, {"--out", "-", "--keep", "prediction,id"});
        QVERIFY(some.output.startsWith("prediction (query),id,prediction,p_high,p_low\n\" x, \"\"y\"\" \",007,"));
        QVERIFY(some.output.contains("\n,'=1+1,"));

        QVERIFY(predict(queries, {"--out", "-", "--keep", "all"}).output.contains("\n007,1.50,2,10 Jan 2024,"));
        QCOMPARE(predict(queries, {"--out", "-", "--keep", "absent"}).status, 2);
        QCOMPARE(predict(queries, {"--out", at("p.xlsx"), "--keep", "id"}).status, 0);
        QCOMPARE(readSheet({m_scratch.path("p.xlsx")}).columns[0].cell(0), "007");
    }

    void aDashIsAStandardStream()
    {
        const Outcome piped =
            run("sh", {"-c", R"(cd "$1" && gzip <t.csv | "$0" predict o.csv - --out - --quiet && ! test -e ./-)",
                       program("icd"), at("")});
        QCOMPARE(piped.status, 0);
        COMPARE_TEXT(piped.errors, "");
        QCOMPARE(piped.output.count('\n'), 91);
        QCOMPARE(predict(m_scratch.read("t.csv"), {"--out", at("p.csv.gz")}).status, 0);
        QCOMPARE(run("gzip", {"-dc", at("p.csv.gz")}).output, piped.output);
        VERIFY_MENTIONS(icd({"distill", at("t.csv"), "--out", "-"}).errors, "two files");
    }

    void noQueriesGiveAHeader()
    {
        const Outcome none = predict("id,a,b,day\n", {"--out", "-", "--keep", "id"});
        QCOMPARE(none.status, 0);
        QCOMPARE(none.output, "id,prediction,p_high,p_low\n");
        QCOMPARE(predict("id,a,day\n", {"--out", "-"}).status, 2);
    }

    void strictRefusesDriftAndWritesNothing()
    {
        std::string queries = "a,b,day,class\n";
        for (int row = 0; row < 20; ++row)
            queries += fmt::format("{},{},2024-01-15,up\n", row * 200, row % 7);
        const std::string errors = predict(queries, {"--out", "-"}).errors;
        VERIFY_MENTIONS(errors, "column \"a\" runs from");
        VERIFY_MENTIONS(errors, "column \"class\" has mostly values");
        const Outcome refused = predict(queries, {"--out", "-", "--strict"});
        QCOMPARE(refused.status, 2);
        QCOMPARE(refused.output, "");
        QCOMPARE(predict(m_scratch.read("t.csv"), {"--out", "-", "--strict"}).status, 0);
    }

    void aMissingSideFileIsNoticed()
    {
        m_scratch.write("alone.csv", m_scratch.read("o.csv"));
        VERIFY_MENTIONS(predict(m_scratch.read("t.csv"), {"--out", "-"}, "alone.csv").errors,
                        "alone.icd.json is missing");
        QVERIFY(predict(m_scratch.read("t.csv"), {"--out", "-"}, "t.csv").errors.find("side file") ==
                std::string::npos);
    }

    void anExportPredictsAlikeInEveryFormat()
    {
        const Outcome expected = predict(m_scratch.read("t.csv"), {"--out", "-"});
        for (const char* name : {"e.csv.gz", "e.xlsx", "e.parquet"}) {
            if (const Outcome made = distil(name); made.errors.find("without Apache Arrow") != std::string::npos)
                continue;
            const Outcome found = predict(m_scratch.read("t.csv"), {"--out", "-"}, name);
            QCOMPARE(found.output, expected.output);
            COMPARE_TEXT(found.errors, expected.errors);
        }
    }

    void inspectDescribesExportsAndRuns()
    {
        const QJsonDocument exported = QJsonDocument::fromJson(icd({"inspect", at("o.csv"), "--json"}).output);
        QCOMPARE(exported["rows"], 8);
        QCOMPARE(exported["export"]["source_rows"], 90);
        const QJsonDocument saved = QJsonDocument::fromJson(icd({"inspect", at("r.icdrun"), "--json"}).output);
        QCOMPARE(saved["rows"], 90);
        QCOMPARE(saved["run"]["points"], 8);
        QCOMPARE(saved["run"]["finished"], true);
        VERIFY_MENTIONS(icd({"inspect", at("o.csv")}).output.toStdString(),
                        "An export of 8 points for vote, distilled from 90");
    }

    void anExportWithADamagedSideFileIsStillInspected()
    {
        m_scratch.write("hurt.csv", m_scratch.read("o.csv"));
        m_scratch.write("hurt.icd.json", "{}");
        const Outcome found = icd({"inspect", at("hurt.csv")});
        QCOMPARE(found.status, 0);
        VERIFY_MENTIONS(found.errors, "is damaged");
    }

    void helpNamesEveryLearner()
    {
        const std::string help = icd({"help", "compare"}).output.simplified().toStdString();
        for (const Learner& learner : learners())
            VERIFY_MENTIONS(help, " " + learner.name + ",");
    }
};

const bool isJoiningTestRegistered = registerTest<JoiningTest>();

} // namespace icd::test

#include "joining_test.moc"
