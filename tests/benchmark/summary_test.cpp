#include "core/compare/benchmark/paper_scores.h"
#include "core/compare/benchmark/report.h"
#include "core/compare/benchmark/trend_svg.h"
#include "tests/support/testing.h"

#include <QXmlStreamReader>

namespace icd::test {
namespace {

/// With the AUCs of distilled rows and of both XGBoosts.
TableResult scoredTable(const std::string& name, int rows, double distilled, double trees)
{
    TableResult table{name, "1", "kernel", "2", rows, 3, 2, 100};
    table.learners = {{"distilled", LearnerResult{ClassScores{distilled}}},
                      {"xgboost", LearnerResult{ClassScores{trees}}},
                      {"xgboost-tuned", LearnerResult{ClassScores{trees}}},
                      {"whole-table", std::nullopt}};
    return table;
}

BenchmarkResults fiveTables()
{
    return {"--points 100",
            {scoredTable("win", 100, 0.92, 0.9), scoredTable("tie", 1000, 0.905, 0.91),
             scoredTable("loss", 10'000, 0.8, 0.9), scoredTable("=1|<i>", 100'000, 0.7, 0.95),
             scoredTable("noise", 500, 0.54, 0.45)}};
}

} // namespace

class SummaryTest : public QObject {
    Q_OBJECT

private slots:
    void aLineAgreesWithScipy()
    {
        // scipy.stats.linregress, with odd and even degrees of freedom.
        const LineFit five = fitLine({1, 2, 3, 4, 5}, {2, 1, 4, 3, 7});
        QCOMPARE(five.slope, 1.2);
        QCOMPARE(five.at(0), -0.2);
        QCOMPARE_LT(std::abs(five.pValue - 0.0861386313), 1e-9);
        QCOMPARE_LT(std::abs(fitLine({1, 2, 3, 4, 5, 9, 6, 7}, {2, 1, 4, 3, 7, 0, 1, 1}).pValue - 0.5006249903), 1e-9);
        QCOMPARE_LT(std::abs(fitLine({1, 2, 3}, {2, 1, 4}).pValue - 0.5456289483), 1e-9);
        QVERIFY(std::isnan(fitLine({1, 2}, {3, 5}).pValue) && std::isnan(fitLine({2, 2, 2}, {1, 2, 3}).slope));
    }

    void theBootstrapIsNearTheNormalInterval()
    {
        std::vector<double> values(100, 1);
        values.resize(200, -1);
        const Interval interval = bootstrapMean(values);
        QCOMPARE_LT(std::abs(interval.high - 1.96 / std::sqrt(200)), 0.011);
        QCOMPARE_LT(std::abs(interval.low + 1.96 / std::sqrt(200)), 0.011);
        QCOMPARE(median({4, 1, 9, 2}), 3.0);
    }

    void noiseCountsInMeansButNotInWinsOrTrends()
    {
        const BenchmarkSummary summary = summarise(fiveTables());
        QCOMPARE(summary.noise, std::vector<std::string>{"noise"});
        QCOMPARE(summary.standings.size(), 3U);
        const Standing& distilled = summary.standings[0];
        QCOMPARE(distilled.medians.classes().auc, 0.8);
        QCOMPARE(distilled.means.classes().auc, 0.773);
        const Duel& duel = distilled.duel.value();
        QCOMPARE(std::tuple(duel.wins, duel.ties, duel.losses), std::tuple(1, 1, 2));
        QCOMPARE(duel.meanGain, -0.049);
        QVERIFY(!summary.standings[2].duel);
        QCOMPARE(summary.trends.at(0).logRows, (std::vector<double>{2, 3, 4, 5}));
        QCOMPARE(summary.trends[0].logRatios[2], std::log(0.8 / 0.9));
    }

    void thePapersScoresMeetOnlyItsOwnBaseline()
    {
        const Scratch scratch;
        BenchmarkResults results = fiveTables();
        addPaperScores(
            scratch.write(paperScoresName,
                          "name,icd_auc,icd_f1,icd_accuracy,xgboost_tuned_auc,xgboost_tuned_f1,xgboost_tuned_accuracy\n"
                          "loss,0.7,0.6,0.5,0.6,0.5,0.4\nabsent,0.1,0.1,0.1,0.9,0.9,0.9\n"),
            results);
        const Standing paper = summarise(results).standings.at(3);
        COMPARE_TEXT(paper.learner, "paper:icd");
        QVERIFY(paper.tables == 1 && paper.medians.classes().accuracy == 0.5 && paper.duel.value().wins == 1);
    }

    void usersNamesStayTextInEveryReport()
    {
        const BenchmarkResults results = fiveTables();
        const BenchmarkSummary summary = summarise(results);
        VERIFY_MENTIONS(summaryMarkdown(results, summary), R"(| =1\|\<i\> | 100000 | kernel | 100 | 0.700 |)");
        VERIFY_MENTIONS(scoresCsv(results), "\n'=1|<i>,100000,3,2,kernel,100,distilled,0.7,");
        QXmlStreamReader svg(QString::fromStdString(trendSvg(summary.trends)));
        int marks = 0;
        while (!svg.atEnd())
            marks += svg.readNext() == QXmlStreamReader::StartElement && svg.attributes().hasAttribute("rx") ? 1 : 0;
        QVERIFY(!svg.hasError());
        QCOMPARE(marks, 5); // Four tables and the legend.
    }

    void resultsReadBackOrAreRefused()
    {
        const Scratch scratch;
        const std::string text = resultsText(fiveTables());
        COMPARE_TEXT(resultsText(readResults(scratch.write("r.json", text))), text);
        VERIFY_MENTIONS(refusal([&] { readResults(scratch.write("r.json", text.substr(0, 300))); }), "damaged");
        const auto changed = [&](const QString& from, const QString& to) {
            return refusal([&] {
                readResults(scratch.write("r.json", QString::fromStdString(text).replace(from, to).toStdString()));
            });
        };
        VERIFY_MENTIONS(changed("\"version\": 1", "\"version\": 3"), "newer");
        VERIFY_MENTIONS(changed("\"win\"", "\"../win\""), "damaged");
    }

    void versionOneStillOpens()
    {
        const BenchmarkResults stored = readResults(sourcePath("tests/benchmark/fixtures/v1.json"));
        QCOMPARE(stored.tables.size(), 1U);
        QCOMPARE(stored.tables[0].trainingRows, 1600);
        QCOMPARE_GT(stored.tables[0].resultOf("xgboost")->scores.classes().auc, 0.9);
    }

    void versionTwoStillOpens()
    {
        const BenchmarkResults stored = readResults(sourcePath("tests/benchmark/fixtures/v2.json"));
        QCOMPARE(stored.tables.size(), 1U);
        QCOMPARE_GT(stored.tables[0].resultOf("xgboost")->scores.numbers().r2, 0.5);
    }
};

const bool isSummaryTestRegistered = registerTest<SummaryTest>();

} // namespace icd::test

#include "summary_test.moc"
