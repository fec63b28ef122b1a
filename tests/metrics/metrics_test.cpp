#include "core/base/metrics/relevance.h"
#include "core/base/random.h"
#include "core/distill/speed.h"
#include "tests/support/testing.h"

namespace icd::test {

class MetricsTest : public QObject {
    Q_OBJECT

private slots:
    void matchesValuesWorkedByHand()
    {
        // Predictions are 0, 1, 1, 1, 2, 0. Of each class's pairs with the rest, 6.5 of 8, 8 of 9 and 3 of 5 are in
        // order.
        const Matrix probabilities{{.6F, .3F, .1F}, {.3F, .4F, .3F},   {.3F, .5F, .2F},
                                   {.1F, .8F, .1F}, {.2F, .35F, .45F}, {.5F, .25F, .25F}};
        const std::vector labels{0, 0, 1, 1, 1, 2};
        const Scores scores = scoreClasses(probabilities, labels);
        QCOMPARE(scores.classes().auc, (6.5 / 8 + 8.0 / 9 + 3.0 / 5) / 3);
        QCOMPARE(scores.classes().accuracy, 0.5);
        QCOMPARE(scores.classes().f1, (2 * 0.5 + 3 * (2.0 / 3) + 1 * 0) / 6);
        QVERIFY(std::abs(scores.loss() + std::log(.6 * .3 * .5 * .8 * .35 * .25) / 6) < 1e-6);
        QVERIFY(confusion(probabilities, labels) == Eigen::MatrixXi({{1, 1, 0}, {0, 2, 1}, {1, 0, 0}}));
    }

    void aucEqualsTheShareOfOrderedPairs()
    {
        for (std::uint64_t seed = 0; seed < 20; ++seed) {
            Random random(seed, Stream::Sample);
            Matrix probabilities(40, 2);
            std::vector<int> labels;
            for (int row = 0; row < 40; ++row) {
                const float chance = static_cast<float>(random.below(9)) / 8; // Coarse, so that there are ties.
                probabilities.row(row) << 1 - chance, chance;
                labels.push_back(row < 15 ? 1 : 0);
            }
            double ordered = 0;
            for (const float positive : probabilities.col(1).head(15)) {
                for (const float negative : probabilities.col(1).tail(25))
                    ordered += positive == negative ? 0.5 : static_cast<double>(positive > negative);
            }
            QCOMPARE(scoreClasses(probabilities, labels).auc, ordered / (15 * 25));
        }
    }

    void averagesOnlyTheClassesPresent()
    {
        const Matrix probabilities{{.7F, .1F, .2F}, {.2F, .1F, .7F}};
        QCOMPARE(scoreClasses(probabilities, {0, 2}).auc, 1.0);
        QVERIFY(std::isnan(scoreClasses(probabilities, {0, 0}).auc));
        QCOMPARE(scoreClasses(probabilities, {0, 0}).accuracy, 0.5);
    }

    void findsTheTellingColumnAndPair()
    {
        Context rows = gaussianRows(2000, 6, 2, 0);
        for (int row = 0; row < rows.size(); ++row) {
            setClass(rows, row, rows.features(row, 1) * rows.features(row, 4) > 0 ? 1 : 0);
            rows.features(row, 3) += static_cast<float>(rows.labels.stratum(row));
        }
        QCOMPARE(columnsByRelevance(rows)[0], 3);
        const ColumnPair best = pairsByRelevance(rows, 3)[0];
        QCOMPARE(std::min(best.first, best.second), 1);
        QCOMPARE(std::max(best.first, best.second), 4);
    }
};

const bool isMetricsTestRegistered = registerTest<MetricsTest>();

} // namespace icd::test

#include "metrics_test.moc"
