#include "core/distill/speed.h"
#include "tests/support/testing.h"

#include <numeric>

namespace icd::test {
namespace {

/// Classes that lie apart in the first `telling` columns, and noise in the others.
Context separatedRows(int rows, int columns, int classes, int telling, std::uint64_t seed)
{
    Context drawn = gaussianRows(rows, columns, classes, seed);
    const Matrix centres = 2 * gaussianRows(classes, telling, classes, 99).features;
    drawn.features.leftCols(telling) += centres(drawn.labels.strata(), Eigen::indexing::all);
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
        const Context context = separatedRows(520, 300, 26, 12, 1);
        const Context queries = separatedRows(260, 300, 26, 12, 2);
        QCOMPARE_GT(kernel().model.score(context, queries).classes().accuracy, 0.8);
        const Matrix gradient = kernel().model.gradient(context, queries);
        QCOMPARE_GT(gradient.leftCols(12).cwiseAbs().mean(), 2 * gradient.rightCols(288).cwiseAbs().mean());
    }

    void findsAnInteractionAmongNoise()
    {
        const auto exclusiveOr = [](std::uint64_t seed) {
            Context rows = gaussianRows(600, 12, 2, seed);
            for (int row = 0; row < rows.size(); ++row)
                setClass(rows, row, rows.features(row, 3) * rows.features(row, 8) > 0 ? 1 : 0);
            return rows;
        };
        QCOMPARE_GT(kernel().model.score(exclusiveOr(1), exclusiveOr(2)).classes().auc, 0.95);
    }

    void unitsAndTheNumberingOfClassesChangeNothing()
    {
        const Context context = separatedRows(60, 4, 3, 2, 1);
        const Matrix queries = separatedRows(20, 4, 3, 2, 2).features;
        const Matrix answers = kernel().model.prepare(context).answers(queries).probabilities();

        const Eigen::Vector4f units(1e-6F, 1, 40, 1e8F);
        const Context other({context.features * units.asDiagonal(), reversedClasses(context.labels)});
        const Matrix otherAnswers = kernel().model.prepare(other).answers(queries * units.asDiagonal()).probabilities();
        QCOMPARE_LT(largestDifference(otherAnswers.rowwise().reverse(), answers), 1e-4F);
    }

    void sortingAnExportOfTheUsualSizeChangesNothing()
    {
        const Context context = separatedRows(1000, 6, 3, 2, 1);
        const Matrix queries = separatedRows(20, 6, 3, 2, 2).features;
        std::vector<int> order(context.size());
        std::iota(order.begin(), order.end(), 0);
        std::ranges::sort(order, {}, [&](int row) { return context.features(row, 0); });
        QCOMPARE_LT(largestDifference(kernel().model.prepare(context.select(order)).answers(queries).probabilities(),
                                      kernel().model.prepare(context).answers(queries).probabilities()),
                    1e-4F);
    }

    void aClassWithNoRowInTheContextIsUnlikelyButPossible()
    {
        Context context = separatedRows(200, 3, 2, 3, 1);
        context.labels = {context.labels.classes(), 3};
        const Eigen::VectorXf absent = kernel().model.prepare(context).answers(context.features).probabilities().col(2);
        QVERIFY(absent.minCoeff() > 0 && absent.mean() < 0.02F);
    }

    void limitsAreNamed()
    {
        VERIFY_MENTIONS(refusal([] { kernel().model.prepare(gaussianRows(4, 2001, 2, 0)); }), "at most 2000");
        VERIFY_MENTIONS(refusal([] { kernel().model.prepare(gaussianRows(251, 2, 251, 0)); }), "at most 250");
    }

    void aLongPassCanBeStoppedInBothHalves()
    {
        const Context rows = separatedRows(1500, 60, 10, 5, 1);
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
        const auto answersWith = [](float value) -> Matrix {
            Context rows = separatedRows(30, 3, 2, 1, 1);
            rows.features.col(1).setConstant(value).head(3).setConstant(std::nanf(""));
            return kernel().model.prepare(rows).answers(rows.features).probabilities();
        };
        for (const float value : {0.1F, 0.7F, 33.3F})
            QCOMPARE_LT(largestDifference(answersWith(value), answersWith(1)), 1e-6F);
    }
};

const bool isKernelTestRegistered = registerTest<KernelTest>();

} // namespace icd::test

#include "kernel_test.moc"
