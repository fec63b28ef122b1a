#include "core/base/metrics/uncertainty.h"
#include "core/base/random.h"
#include "tests/support/testing.h"

namespace icd::test {
namespace {

std::vector<int> alternating(int rows)
{
    std::vector<int> labels(rows);
    for (int row = 0; row < rows; ++row)
        labels[row] = row % 2;
    return labels;
}

/// Their true AUC is Φ(separation / √2).
Answers noisyAnswers(int rows, double separation, std::uint64_t seed)
{
    Random random(seed, Stream::Sample);
    Matrix answers(rows, 2);
    for (int row = 0; row < rows; ++row) {
        const double logit = random.normal() + (row % 2 - 0.5) * separation;
        answers(row, 1) = static_cast<float>(1 / (1 + std::exp(-logit)));
        answers(row, 0) = 1 - answers(row, 1);
    }
    return Answers::ofClasses(answers);
}

} // namespace

class UncertaintyTest : public QObject {
    Q_OBJECT

private slots:
    void copiesInOneBundleDoNotNarrowAnInterval()
    {
        const auto widthWith = [](int copies, bool areBundled) {
            std::vector<int> rows;
            for (int copy = 0; copy < copies; ++copy)
                std::ranges::copy(indices(60), std::back_inserter(rows));
            const Answers answers = noisyAnswers(60, 1, 0).pick(rows);
            const ScoreIntervals found = comparePaired(answers, {answers}, Labels(alternating(60), 2).pick(rows), {},
                                                       areBundled ? rows : std::vector<int>())
                                             .ownIntervals;
            return found.high.primary() - found.low.primary();
        };
        QCOMPARE_LT(std::abs(widthWith(9, true) - widthWith(1, false)), 1e-9);
        QCOMPARE_LT(widthWith(9, false), widthWith(1, false) / 2);
    }

    void intervalsHoldTheTruthAboutAsOftenAsTheySay()
    {
        const double truth = 0.5 * std::erfc(-0.5);
        int held = 0;
        int falseAlarms = 0;
        for (int seed = 0; seed < 100; ++seed) {
            const PairedScores found =
                comparePaired(noisyAnswers(200, 1, seed), {noisyAnswers(200, 1, seed + 1000)}, {alternating(200), 2});
            held +=
                found.ownIntervals.low.classes().auc < truth && truth < found.ownIntervals.high.classes().auc ? 1 : 0;
            falseAlarms +=
                found.gainIntervals.low.classes().auc > 0 || found.gainIntervals.high.classes().auc < 0 ? 1 : 0;
            QCOMPARE_LT(found.ownIntervals.high.classes().auc - found.ownIntervals.low.classes().auc, 0.18);
        }
        QCOMPARE_GE(held, 88);
        QCOMPARE_LE(falseAlarms, 12);
    }

    void pairingFindsAGainThatTheIntervalsAloneWouldHide()
    {
        const PairedScores found =
            comparePaired(noisyAnswers(300, 1.1, 0), {noisyAnswers(300, 1, 0)}, {alternating(300), 2});
        QCOMPARE_LT(found.ownIntervals.low.classes().auc, found.others.classes().auc);
        QCOMPARE_GT(found.gainIntervals.low.classes().auc, 0);
    }

    void aClassThatIsNeverPredictedIsNamedAndCounts()
    {
        const Matrix answers{{0.9F, 0.1F}, {0.8F, 0.2F}, {0.7F, 0.3F}, {0.6F, 0.4F}};
        const std::vector<int> labels{0, 0, 0, 1};
        QCOMPARE(scoreClasses(answers, labels).balancedAccuracy, 0.5);
        QCOMPARE(recalls(confusion(answers, labels)), (std::vector<double>{1, 0}));
        QVERIFY(joined(neverPredicted(confusion(answers, labels), {"kept", "lost"})).find("lost") != std::string::npos);
        QVERIFY(neverPredicted(Eigen::MatrixXi::Ones(2, 2), {"kept", "lost"}).empty());
    }
};

const bool isUncertaintyTestRegistered = registerTest<UncertaintyTest>();

} // namespace icd::test

#include "uncertainty_test.moc"
