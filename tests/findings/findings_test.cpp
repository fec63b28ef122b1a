#include "core/desktop/session/analysis.h"
#include "core/desktop/session/edits.h"
#include "core/findings/diagram.h"
#include "core/findings/report.h"
#include "core/findings/run_comparison.h"
#include "core/findings/summary_text.h"
#include "core/findings/weak_slices.h"
#include "core/pipeline/update/joining.h"
#include "core/serving/export/export.h"
#include "tests/support/voyage.h"

#include <fmt/ranges.h>

namespace icd::test {

/// What is found about a run, and the report that says it.
class FindingsTest : public QObject {
    Q_OBJECT

    static Run finished(const std::string& csv, int steps = 40)
    {
        Run run = runOf(std::make_shared<const Table>(tableOf(csv)), vote(),
                        {.points = 16, .steps = steps, .allRows = steps > 0});
        proceed(run);
        return run;
    }

    static Findings findingsAbout(const Run& run) { return findingsOf(run, run.history().at(run.best().step)); }

    /// A noisy rule on two of its columns. One shop's labels may be mere chance.
    static std::string shopsCsv(std::uint64_t seed, bool hasBadShop)
    {
        Random random(seed, Stream::Sample);
        std::string csv = "x,y,z,shop,class\n";
        for (int row = 0; row < 1000; ++row) {
            const double x = random.normal();
            const double y = random.normal();
            const double z = random.normal();
            const char shop = "abcdefgh"[random.below(8)];
            const double chance = hasBadShop && shop == 'd' ? 0.5 : 1 / (1 + std::exp(-3 * x - 2 * y));
            csv += fmt::format("{:.2f},{:.2f},{:.2f},{},{}\n", x, y, z, shop, random.chance(chance));
        }
        return csv;
    }

private slots:
    void aPlantedSliceIsFoundFirst()
    {
        for (const std::uint64_t seed : {0, 1}) {
            const std::vector<Slice> found = weakSlicesOf(findingsAbout(finished(shopsCsv(seed, true))), {});
            QVERIFY(!found.empty());
            COMPARE_TEXT(found[0].name, "shop is d");
        }
    }

    void theHeadlineAgreesWithTheVerdictOnALeak()
    {
        Findings findings = findingsAbout(finished(shopsCsv(0, false), 0));
        Result& made = findings.result;
        made.leaks = {"shop"};
        made.withoutLeaks = made.distilled;
        VERIFY_MENTIONS(headlineOf(findings), "but the other columns are as good");
        VERIFY_MENTIONS(made.verdictText(), "but the other columns are as good");

        made.withoutLeaks = ClassScores{.auc = made.distilled.primary() - 0.1};
        VERIFY_MENTIONS(headlineOf(findings), "so these scores say little");
        VERIFY_MENTIONS(made.verdictText(), "with it, and about");
    }

    void noiseIsNoFinding()
    {
        std::vector<std::string> falseAlarms;
        for (const std::uint64_t seed : {0, 1, 2}) {
            for (const Slice& slice : weakSlicesOf(findingsAbout(finished(shopsCsv(seed, false))), {}))
                falseAlarms.push_back(fmt::format("{}: {}. {}", seed, slice.name, slice.weakness));
        }
        QVERIFY2(falseAlarms.empty(), fmt::format("{}", fmt::join(falseAlarms, " ")).c_str());
    }

    void theMenWhoSurvivedAreSaidToBeMissed()
    {
        const std::vector<Slice> found = weakSlicesOf(findingsAbout(finished(voyageCsv())), {});
        const auto men = std::ranges::find(found, "sex is male", &Slice::name);
        QVERIFY(men != found.end());
        VERIFY_MENTIONS(men->weakness, "with survived = yes, against");
    }

    void aSliceHasItsRealCountsAndRates()
    {
        const Run run = finished(voyageCsv());
        const Findings findings = findingsAbout(run);
        const Table& table = *run.data()->table;
        double survivors = 0;
        for (int row = 0; row < table.rows; row += 3)
            survivors += table.label().cell(row) == "yes" ? 1 : 0;
        const Slice women = slicesOf(findings, {}, binningOf(*run.data(), findings.group, 1)).at(0);
        COMPARE_TEXT(women.name, "sex is female");
        QVERIFY(women.score.rows == 167 && women.score.heldOutRows == 167);
        QCOMPARE(women.score.real, survivors / 167);
        QCOMPARE_LT(std::abs(women.score.predicted - women.score.real), 0.06);
        QVERIFY(women.score.low < women.score.score && women.score.score < women.score.high &&
                women.score.teacher > 0.8);

        const Slice gaps = slicesOf(findings, {}, binningOf(*run.data(), findings.group, 3)).back();
        COMPARE_TEXT(gaps.name, "age is missing");
        QCOMPARE(gaps.score.rows, table.columns[3].missing);
    }

    void aCurveIsTheEffectOfItsColumnAlone()
    {
        const Findings findings = findingsAbout(finished(voyageCsv()));
        COMPARE_TEXT(findings.ranked[0].binning.title, "sex");
        const EffectCurve& sex = findings.curves[0];
        QVERIFY(sex.effect(0, 1) > 0.8F && sex.effect(1, 1) < 0.3F && sex.rows.sum() == 500);
        const auto fare = std::ranges::find(findings.order, 3) - findings.order.begin();
        QCOMPARE_LT(findings.curves[fare].effect.col(1).maxCoeff() - findings.curves[fare].effect.col(1).minCoeff(),
                    0.15F);
    }

    void theVotesMakeUpThePredictionExactly()
    {
        Random random(0, Stream::Sample);
        std::string prices = "u,v,w,target\n"; // Over so many decades, it is learnt in logarithms.
        for (int row = 0; row < 300; ++row) {
            const double u = random.uniform();
            prices += fmt::format("{:.3f},{:.3f},{},{:.2f}\n", u, random.uniform(), row % 7,
                                  std::exp(9 * u + 0.1 * random.normal()));
        }
        for (const std::string& csv : {voyageCsv(), prices}) {
            const Run run = finished(csv);
            const Findings findings = findingsAbout(run);
            const Context& points = findings.points();
            QCOMPARE(points.parameters.logLink.empty(), !points.isRegression());
            ViewRequest view;
            view.row = 5;
            const RowExplanation why = explainRow(run, points, findings.predict, view, {});
            const Eigen::Map<const Eigen::ArrayXf> weights(why.reliance.data(), points.size());
            const auto pooled = [&](const Matrix& answers) -> Eigen::ArrayXf {
                if (points.isRegression())
                    return (answers.col(0).array() - points.parameters.logLink[0]).log();
                return answers.col(1).array().log() - answers.col(0).array().log();
            };
            QCOMPARE_LT(std::abs(weights.sum() - 1), 1e-5F);
            QCOMPARE_LT(std::abs((weights * pooled(why.votes.outputs())).sum() - pooled(why.answers.outputs())[0]),
                        0.01F);
        }
    }

    void aPointForSomeRowsBringsThemTheirOutcome()
    {
        const Run run = finished(voyageCsv(), 0);
        const Dataset& data = *run.data();
        std::vector<int> rows = binningOf(data, {5}, 1).rowsIn(0);
        std::erase_if(rows, [&](int row) { return row >= data.training.size() || RealRows(data).text(row, 1) != "3"; });
        const LabelledRows members = RealRows(data).pick(rows);
        Snapshot spoilt = run.best();
        spoilt.context.parameters.classOffsets(0) += 3;
        const auto gapOf = [&](const Snapshot& snapshot) {
            return std::abs(
                vote().model.prepare(snapshot.context).answers(members.features).probabilities().col(1).mean() -
                members.labels.targets().col(1).mean());
        };
        const Snapshot mended = withPointForRows(spoilt, data, rows);
        QVERIFY(gapOf(spoilt) > 0.3F && gapOf(mended) < 0.08F);
        COMPARE_TEXT(data.encoding.features[0].exactText(mended.context.features(16, 0)), "female");
        VERIFY_MENTIONS(refusal([&] { withPointForRows(spoilt, data, {rows[0], rows[1], data.training.size()}); }),
                        "at least 5 training rows");
    }

    void aRunIsLikeItselfAndUnlikeItsStart()
    {
        const Run run = finished(voyageCsv());
        const Findings findings = findingsAbout(run);
        const RunComparison same = compareRuns(findings, findings, {});
        QVERIFY(same.disagreeing.empty() && same.scoredRows == 500 && same.scores.gainIntervals.high.primary() == 0);
        QVERIFY(same.matches[3].point == 3 && same.matches[3].overlap == 1);
        // The start has no folds, so only the test rows are held out from both.
        const RunComparison other = compareRuns(findings, findingsOf(run, run.history().at(0)), {});
        QCOMPARE(other.scoredRows, run.data()->test.size());
        QVERIFY(other.scores.own.loss() != other.scores.others.loss());
    }

    void rowsAreRecodedForAnotherRecipe()
    {
        const Run run = finished(voyageCsv(), 0);
        Request paper = run.request();
        paper.recipe = Recipe::Paper;
        paper.split.recipe = Recipe::Best;
        const Run other = restartRun(run, paper);
        QVERIFY(haveSameSplit(*run.data(), *other.data()));
        const Matrix cells = translated(run.data()->test.features, run.data()->encoding, other.data()->encoding);
        QCOMPARE_LT(largestDifference(cells, other.data()->test.features), 0.02F);
    }

    void theReportHoldsNoRealRowAndKeepsTextAsText()
    {
        std::string csv = voyageCsv() + "ticket no. q1x,<i>rare,2,ninety,1e30,no\n";
        csv.replace(csv.find("deck"), 4, "<script>");
        const Scratch folder;
        const std::string path = folder.write("t.csv", csv);
        Run run = runOf(std::make_shared<const Table>(readTable({path})), vote(),
                        {.source = path, .points = 16, .steps = 20, .allRows = true});
        proceed(run);
        VERIFY_MENTIONS(joined(run.notes()), "ninety");
        const std::string page = reportOf(run, findingsAbout(run), {{"a rival", Scores()}});
        for (const char* part : {"What predicts survived in t.csv", "&#60;script&#62;", "sex is male", "a rival",
                                 "<svg", "points: 16", "stray text"})
            VERIFY_MENTIONS(page, part);
        std::vector<std::string> secrets{"<script", "rare", "ninety", "ticket no.", folder.path(""), "http:", "https:"};
        for (int row = 0; row < 500; ++row) {
            if (const std::string fare = run.data()->table->columns[4].cell(row); fare.size() - fare.find('.') == 4)
                secrets.push_back(">" + fare + "<");
        }
        for (const std::string& secret : secrets)
            QVERIFY2(page.find(secret) == std::string::npos, secret.c_str());
    }

    void aGuessedDecimalMarkQuotesNoCellInTheReport()
    {
        std::string csv = "mass\tsize\tage\tclass\n";
        for (int row = 0; row < 200; ++row)
            csv += fmt::format("{}.{}\t{}\t{}\tk{}\n", 60 + row % 23, 415 + row, row % 7, row % 11, row % 2);
        const Run run = finished(csv, 0);
        VERIFY_MENTIONS(joined(run.notes()), "60.415");
        QVERIFY(reportOf(run, findingsAbout(run), {}).find("60.415") == std::string::npos);
    }

    void intervalsAndCalibrationCountSubjects()
    {
        std::string csv = "patient,x,y,z,class\n";
        for (int row = 0; row < 600; ++row)
            csv += fmt::format("P{:03},{},{},{},k{:d}\n", row / 10, row / 10 % 2, row % 7, row % 11,
                               row / 10 % 2 == 1 && row / 10 % 6 != 1);
        const Findings findings = findingsAbout(finished(csv, 10));
        COMPARE_TEXT(findings.data->subject, "patient");
        QCOMPARE(findings.curves[0].rows[0], 300.0F);
        QCOMPARE(findings.curves[0].subjects[0], 30.0F);

        std::vector<int> ofOne = indices(findings.heldOut.size());
        const auto subjectAt = [&](int place) { return findings.group.subjectOf(findings.heldOut.rows[place]); };
        std::erase_if(ofOne, [&](int place) { return subjectAt(place) != subjectAt(0); });
        QCOMPARE(ofOne.size(), 10U);
        QVERIFY(calibrationDiagram(findings.heldOut.pick(ofOne), findings, {400, 300, 15}).discs.empty());
        QVERIFY(!calibrationDiagram(findings.heldOut, findings, {400, 300, 15}).discs.empty());
    }

    void aTailBesideManyZerosHasBinsThatCanBeShown()
    {
        std::string csv = "gain,y,z,class\n";
        for (int row = 0; row < 1000; ++row)
            csv += fmt::format("{},{},{},k{:d}\n", row % 50 == 0 ? 100 + row : 0, row % 7, row % 11,
                               row % 50 == 0 || row % 9 == 0);
        const Findings findings = findingsAbout(finished(csv, 10));
        const auto gain = std::ranges::find(findings.ranked, 0, &RankedFeature::feature);
        for (const Slice& slice : slicesOf(findings, {}, gain->binning))
            QCOMPARE_GE(slice.rows.size(), 5U);
    }

    void aDeletionAndAnAdditionAreNotSixteenChanges()
    {
        Run run = finished(voyageCsv());
        const Snapshot last = *run.history().last();
        std::vector<int> order = indices(last.context.size());
        std::ranges::rotate(order, order.begin() + 1);
        Context points = last.context.select(order);
        const Eigen::Index fare = points.columns() - 1;
        points.features(points.size() - 1, fare) += points.features(points.size() - 1, fare) > 0 ? -2 : 2;
        run.edit(last.step, points, last.pinned);
        const std::vector<std::string> edits = editsUpTo(run.history(), maxSteps, run.data()->encoding, true);
        COMPARE_TEXT(fmt::format("{}", fmt::join(edits, " ")), "Replaced 1 point by 1.");
    }

    void pointsThatMayBeRealRowsStayOutOfTheReport()
    {
        const Run run = runOf(std::make_shared<const Table>(tableOf(voyageCsv())), kernel(),
                              {.points = 8, .steps = 0, .recipe = Recipe::Paper});
        const std::string page = reportOf(run, findingsAbout(run), {});
        VERIFY_MENTIONS(page, "may be real rows, and are left out");
        QVERIFY(page.find(">point<") == std::string::npos);
    }
};

const bool isFindingsTestRegistered = registerTest<FindingsTest>();

} // namespace icd::test

#include "findings_test.moc"
