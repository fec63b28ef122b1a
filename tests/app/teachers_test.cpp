#include "core/base/random.h"
#include "core/serving/export/export.h"
#include "tests/app/programs.h"

namespace icd::test {
namespace {

/// The label follows `a`, and a teacher's answers follow `b`.
std::string disputedCsv(int rows, std::uint64_t seed, const std::string& lastHeadings)
{
    Random random(seed, Stream::Sample);
    std::string text = "a,b,c," + lastHeadings + "\n";
    for (int row = 0; row < rows; ++row) {
        const double a = random.normal();
        const double b = random.normal();
        const double share = 1 / (1 + std::exp(-3 * b));
        text += fmt::format("{:.3f},{:.3f},{:.3f},", a, b, random.normal());
        text += lastHeadings == "class"   ? std::string(a + random.normal() > 1 ? "yes" : "no")
                : lastHeadings == "p_yes" ? decimalText(share)
                : b > 0                   ? "yes"
                                          : "no";
        text += '\n';
    }
    return text;
}

} // namespace

/// Learning from other teachers, choosing a threshold, and predicting without LibTorch.
class TeachersTest : public QObject {
    Q_OBJECT

    Scratch m_files;
    QString m_table = QString::fromStdString(m_files.write("table.csv", disputedCsv(400, 0, "class")));

    Outcome distilled(const QStringList& options) const
    {
        return icd(QStringList{"distill", m_table, "--points", "12", "--steps", "20", "--json", "--out",
                               m_files.qtPath("few.csv")} +
                   options);
    }

    static Json resultOf(const Outcome& outcome) { return parseJson(outcome.output.toStdString()); }

private slots:
    void thePointsLearnTheAnswersAndTheLabelsScoreThem()
    {
        for (const std::string heading : {"p_yes", "prediction"}) {
            const Outcome outcome = distilled(
                {"--answers", QString::fromStdString(m_files.write("answers.csv", disputedCsv(2000, 1, heading)))});
            const Json result = resultOf(outcome);
            QCOMPARE_GT(result["fidelity"]["agreement"].get<double>(), 0.95);
            QCOMPARE(result["fidelity"]["rows"].get<int>(), 200);
            QCOMPARE_LT(result["fidelity"]["mean_gap"].get<double>(), result["fidelity"]["p99_gap"].get<double>());
            QCOMPARE_LT(result["test"]["distilled"]["auc"].get<double>(), 0.75);
            VERIFY_MENTIONS(outcome.errors, "has seen the test rows");
        }
    }

    void whatPredictWritesIsATableAndItsAnswers()
    {
        QCOMPARE(distilled({}).status, 0);
        const QString both = m_files.qtPath("both.csv");
        QCOMPARE(icd({"predict", m_files.qtPath("few.csv"), m_table, "--keep", "all", "--out", both}).status, 0);
        const Json result = resultOf(
            icd({"distill", both, "--answers", both, "--steps", "20", "--json", "--out", m_files.qtPath("again.csv")}));
        QCOMPARE(result["features"].get<int>(), 3);
        QVERIFY(result["fidelity"]["rows"] == result["test"]["rows"] && result["fidelity"]["mean_gap"] < 0.05);
    }

    void badAnswersAreRefusedAndLeaveNoExport()
    {
        std::filesystem::remove(m_files.path("few.csv"));
        for (const auto& [text, words] : {std::pair(disputedCsv(99, 1, "guess"), "has no column prediction"),
                                          {disputedCsv(99, 1, "p_yes") + "0,0,0,7\n", "row 100"},
                                          {disputedCsv(99, 1, "prediction") + "0,0,0,maybe\n", "row 100"},
                                          {disputedCsv(9, 1, "p_yes"), "only 9 rows"}})
            VERIFY_MENTIONS(distilled({"--answers", QString::fromStdString(m_files.write("answers.csv", text))}).errors,
                            words);
        VERIFY_MENTIONS(distilled({"--teacher", "vote"}).errors, "Only a frozen network");
        QVERIFY(!isPlainFile(m_files.path("few.csv")));
    }

    void aNetworkJoinsTheTeacher()
    {
        const Json alone = resultOf(distilled({"--hold-out"}));
        const Json joined = resultOf(distilled({"--hold-out", "--teacher", "mini"}));
        QVERIFY(joined["test"]["teacher"]["log_loss"] != alone["test"]["teacher"]["log_loss"] &&
                joined["fidelity"]["teacher_saw_test_rows"] == false);
        QCOMPARE_LT(joined["test"]["teacher"]["log_loss"].get<double>(),
                    alone["test"]["teacher"]["log_loss"].get<double>() + 0.05);
    }

    void aThresholdIsGivenOrChosenOnHeldOutRows()
    {
        QCOMPARE(distilled({"--threshold", "0.1"}).status, 0);
        QVERIFY((readExport(m_files.path("few.csv")).decision == Decision{1, 0.1}));
        // A quarter of the rows are "yes", and the best balanced accuracy is near that share.
        QCOMPARE(distilled({"--threshold", "auto"}).status, 0);
        QCOMPARE_LT(std::abs(readExport(m_files.path("few.csv")).decision.threshold - 0.25), 0.13);
        const QStringList converting{
            "convert", m_files.qtPath("few.csv"), "--out", m_files.qtPath("few.sql"), "--json", "--threshold", "auto"};
        VERIFY_MENTIONS(icd(converting).errors, "--test");
        const Json converted = resultOf(icd(
            converting + QStringList{"--costs", "no=3", "--test",
                                     QString::fromStdString(m_files.write("new.csv", disputedCsv(3000, 2, "class")))}));
        QCOMPARE_LT(std::abs(converted["decision"]["threshold"]["probability"].get<double>() - 0.75), 0.15);
    }

    void votePredictsWithTheLauncherAlone()
    {
        QCOMPARE(distilled({}).status, 0);
        const QString alone = m_files.qtPath("icd");
        QVERIFY(QFile::copy(program("icd"), alone));
        const QStringList words{"predict", m_files.qtPath("few.csv"), m_table, "--out", "-"};
        QCOMPARE(run(alone, words).output.count('\n'), 401);
        VERIFY_MENTIONS(run(alone, words + QStringList{"--model", "kernel"}).errors, "Cannot start");
    }
};

const bool isTeachersTestRegistered = registerTest<TeachersTest>();

} // namespace icd::test

#include "teachers_test.moc"
