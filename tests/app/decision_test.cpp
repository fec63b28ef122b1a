#include "core/base/random.h"
#include "core/pipeline/saving/run_file.h"
#include "core/serving/export/decision_text.h"
#include "core/serving/export/export.h"
#include "tests/app/programs.h"

namespace icd::test {
namespace {

/// Only `dose` and `ward` have any bearing on the outcome.
std::string patients(int rows)
{
    Random random(0, Stream::Sample);
    std::string text = "age,dose,shoe,ward,outcome\n";
    for (int row = 0; row < rows; ++row) {
        const double dose = random.normal();
        const bool isNorth = random.chance(0.5);
        const bool isIll = 2 * dose + (isNorth ? 2 : 0) + random.normal() > 2.5;
        text += fmt::format("{},{},", 20 + random.below(60), decimalText(dose));
        text +=
            fmt::format("{}{}{}", 35 + random.below(12), isNorth ? ",north," : ",south,", isIll ? "sick\n" : "fine\n");
    }
    return text;
}

} // namespace

/// `icd explain`, and thresholds and costs from the command line to the files and back.
class DecisionTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase()
    {
        m_files.write("patients.csv", patients(400));
        Run run = runOf(std::make_shared<const Table>(tableOf(patients(400))), kernel(), {.points = 30, .steps = 40});
        proceed(run);
        writeExport(exportRun(run).written.files, m_files.path("plain.csv"));
        run.setDecision({.costs = Matrix{{0.0F, 1.0F}, {8.0F, 0.0F}}});
        saveRun(run.saved(), m_files.path("costly.icdrun"));
    }

    void explainFindsTheTrueCauses()
    {
        const Json importance = answerOf("explain", "plain.csv", {})["importance"];
        QCOMPARE(importance.size(), 4U);
        QCOMPARE_GT(importance["dose"].get<double>(), importance["ward"].get<double>());
        for (const char* idle : {"age", "shoe"})
            QCOMPARE_GT(importance["ward"].get<double>(), 2 * importance[idle].get<double>());

        const QStringList lines = QString::fromStdString(m_files.read("out.csv")).split('\n', Qt::SkipEmptyParts);
        QCOMPARE(lines[0], "prediction,probability,baseline,effect_age,effect_dose,effect_shoe,effect_ward");
        const QStringList queries = QString::fromStdString(patients(400)).split('\n', Qt::SkipEmptyParts);
        QCOMPARE(lines.size(), queries.size());
        for (qsizetype line = 1; line < lines.size(); ++line) {
            const QStringList cells = lines[line].split(',');
            double reached = 0;
            for (const QString& cell : cells.mid(2))
                reached += cell.toDouble();
            QCOMPARE_LT(std::abs(reached - cells[1].toDouble()), 1e-4);
            if (queries[line].split(',')[1].toDouble() > 1.5) // A high dose counts for being sick.
                QCOMPARE(cells[4].toDouble() > 0, cells[0] == "sick");
        }
    }

    void costsLowerTheTotalCostAndEqualTheirThreshold()
    {
        const auto costWith = [&](const QStringList& options) {
            return answerOf("predict", "plain.csv", options)["scores"]["cost"].get<double>();
        };
        const double byLikeliest = costWith({"--costs", "sick=9", "--threshold", "0.5"});
        QCOMPARE_LT(costWith({"--costs", "sick=9"}), 0.8 * byLikeliest);
        const std::string byCosts = m_files.read("out.csv");
        answerOf("predict", "plain.csv", {"--threshold", "sick=0.1"});
        COMPARE_TEXT(m_files.read("out.csv"), byCosts);
    }

    void aDecisionGoesThroughASavedRunIntoItsExport()
    {
        QCOMPARE(icd({"distill", m_files.qtPath("costly.icdrun"), "--out", m_files.qtPath("costly.csv")}).status, 0);
        QVERIFY(parseJson(m_files.read("costly.icd.json"))["version"] == 2);
        QVERIFY(parseJson(m_files.read("plain.icd.json"))["version"] == 1);
        answerOf("predict", "plain.csv", {"--costs", "sick:fine=8"});
        const std::string wanted = m_files.read("out.csv");
        VERIFY_MENTIONS(answerOf("predict", "costly.csv", {})["notes"].dump(), "least expected cost");
        COMPARE_TEXT(m_files.read("out.csv"), wanted);
        answerOf("predict", "costly.csv", {"--threshold", "0.5"});
        QVERIFY(m_files.read("out.csv") != wanted);
    }

    void classesMayHaveAnyNameAndWrongDecisionsAreRefused()
    {
        const std::vector<std::string> classes{"<=50K", "a:b", "x, y"};
        const Decision decision = parseDecision("<=50K=0.25", "x, y=4, a:b:<=50K=2.5", classes);
        QVERIFY(decision == (Decision{0, 0.25, Matrix{{0.0F, 1.0F, 1.0F}, {2.5F, 0.0F, 1.0F}, {4.0F, 4.0F, 0.0F}}}));
        QVERIFY(decisionFrom(decisionToJson(decision, classes), classes) == decision);
        for (const char* wrong : {"0.3", "a:b=1", "a:b=nan", "c=0.2", "a:b=", ""})
            VERIFY_MENTIONS(refusal([&] { parseDecision(wrong, {}, classes); }), "CLASS=P");
        for (const char* wrong : {"5", "a:b=-1", "a:b=inf", "c=2", "a:b:a:b=3", "a:b=2,", ""})
            VERIFY_MENTIONS(refusal([&] { parseDecision({}, wrong, classes); }), "TRUE=COST");
        VERIFY_MENTIONS(refusal([&] { parseDecision({}, "1,5", {"no", "yes"}); }), "TRUE=COST");
    }

private:
    Json answerOf(const QString& command, const std::string& context, const QStringList& options)
    {
        return Json::parse(icd(QStringList{command, m_files.qtPath(context), m_files.qtPath("patients.csv"), "--out",
                                           m_files.qtPath("out.csv"), "--json"} +
                               options)
                               .output.toStdString());
    }

    Scratch m_files;
};

const bool isDecisionTestRegistered = registerTest<DecisionTest>();

} // namespace icd::test

#include "decision_test.moc"
