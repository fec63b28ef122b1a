#include "core/distill/speed.h"
#include "tests/support/testing.h"

#include <numeric>

namespace icd::test {
namespace {

/// Classes that lie apart in the first `telling` columns, and noise in the others.
LabelledRows separatedRows(int rows, int columns, int classes, int telling, std::uint64_t seed)
{
    LabelledRows drawn = gaussianRows(rows, columns, classes, seed);
    const Matrix centres = 2 * gaussianRows(classes, telling, classes, 99).features;
    drawn.features.leftCols(telling) += centres(drawn.labels, Eigen::indexing::all);
    return drawn;
}

} // namespace

class KernelTest : public QObject {
    Q_OBJECT

private slots:
    void isTheDefaultBeyondTwoFeaturesOrTenClasses()
    {
        COMPARE_TEXT(modelFor(automaticModel, 2, 10), "mini");
        COMPARE_TEXT(modelFor(automaticModel, 3, 2), "kernel");
        COMPARE_TEXT(modelFor(automaticModel, 2, 11), "kernel");
        COMPARE_TEXT(modelFor("mini", 30, 2), "mini");
    }

    void takesThreeHundredColumnsAndTwentySixClasses()
    {
        const LabelledRows context = separatedRows(520, 300, 26, 12, 1);
        const LabelledRows queries = separatedRows(260, 300, 26, 12, 2);
        QCOMPARE_GT(kernel().model.score(context, queries).accuracy, 0.8);
        const Matrix gradient = kernel().model.gradient(context, queries);
        QCOMPARE_GT(gradient.leftCols(12).cwiseAbs().mean(), 2 * gradient.rightCols(288).cwiseAbs().mean());
    }

    void findsAnInteractionAmongNoise()
    {
        const auto exclusiveOr = [](std::uint64_t seed) {
            LabelledRows rows = gaussianRows(600, 12, 2, seed);
            for (int row = 0; row < rows.size(); ++row)
                rows.labels[row] = rows.features(row, 3) * rows.features(row, 8) > 0 ? 1 : 0;
            return rows;
        };
        QCOMPARE_GT(kernel().model.score(exclusiveOr(1), exclusiveOr(2)).auc, 0.95);
    }

    void unitsAndTheNumberingOfClassesChangeNothing()
    {
        const LabelledRows context = separatedRows(60, 4, 3, 2, 1);
        const Matrix queries = separatedRows(20, 4, 3, 2, 2).features;
        const Matrix answers = kernel().model.prepare(context).answers(queries);

        const Eigen::Vector4f units(1e-6F, 1, 40, 1e8F);
        LabelledRows other{context.features * units.asDiagonal(), context.labels, 3};
        for (int& label : other.labels)
            label = 2 - label;
        const Matrix otherAnswers = kernel().model.prepare(other).answers(queries * units.asDiagonal());
        QCOMPARE_LT(largestDifference(otherAnswers.rowwise().reverse(), answers), 1e-4F);
    }

    void sortingAnExportOfTheUsualSizeChangesNothing()
    {
        const LabelledRows context = separatedRows(1000, 6, 3, 2, 1);
        const Matrix queries = separatedRows(20, 6, 3, 2, 2).features;
        std::vector<int> order(context.size());
        std::iota(order.begin(), order.end(), 0);
        std::ranges::sort(order, {}, [&](int row) { return context.features(row, 0); });
        QCOMPARE_LT(largestDifference(kernel().model.prepare(context.pick(order)).answers(queries),
                                      kernel().model.prepare(context).answers(queries)),
                    1e-4F);
    }

    void aClassWithNoRowInTheContextIsUnlikelyButPossible()
    {
        LabelledRows context = separatedRows(200, 3, 2, 3, 1);
        context.classes = 3;
        const Eigen::VectorXf absent = kernel().model.prepare(context).answers(context.features).col(2);
        QVERIFY(absent.minCoeff() > 0 && absent.mean() < 0.02F);
    }

    void limitsAreNamed()
    {
        VERIFY_MENTIONS(refusal([] { kernel().model.prepare(gaussianRows(4, 2001, 2, 0)); }), "at most 2000");
        VERIFY_MENTIONS(refusal([] { kernel().model.prepare(gaussianRows(251, 2, 251, 0)); }), "at most 250");
    }

    void aLongPassCanBeStoppedInBothHalves()
    {
        const LabelledRows rows = separatedRows(1500, 60, 10, 5, 1);
        int asked = 0;
        kernel().model.gradient(rows, rows.head(10), StopToken([&] { return ++asked < 0; }));
        QCOMPARE_GT(asked, 8); // It has only one stage, and one chunk of queries.
        for (const int patience : {2, asked / 2}) {
            const StopToken stop([left = patience]() mutable { return left-- == 0; });
            QVERIFY_THROWS_EXCEPTION(Cancelled, kernel().model.gradient(rows, rows.head(10), stop));
        }
    }

    void oneValueAmongGapsSaysNothingWhateverItIs()
    {
        const auto answersWith = [](float value) {
            LabelledRows rows = separatedRows(30, 3, 2, 1, 1);
            rows.features.col(1).setConstant(value).head(3).setConstant(std::nanf(""));
            return kernel().model.prepare(rows).answers(rows.features);
        };
        for (const float value : {0.1F, 0.7F, 33.3F})
            QCOMPARE_LT(largestDifference(answersWith(value), answersWith(1)), 1e-6F);
    }
};

const bool isKernelTestRegistered = registerTest<KernelTest>();

} // namespace icd::test

#include "kernel_test.moc"
