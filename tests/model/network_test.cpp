#include "core/distill/speed.h"
#include "tests/model/tensor_checks.h"
#include "tests/support/testing.h"

#include <numeric>

namespace icd::test {
namespace {

ContextParameters someParameters(const Context& context)
{
    const auto draw = [](int rows, int columns) { return Matrix(0.3F * gaussianRows(rows, columns, 2, 7).features); };
    return {{},
            draw(1, context.labels.strataCount()),
            draw(context.size(), context.labels.strataCount()),
            draw(20, context.columns() + context.labels.strataCount())};
}

} // namespace

class NetworkTest : public QObject {
    Q_OBJECT

private slots:
    void gradientMatchesFiniteDifferences_data() { addRowPerArchitecture(); }
    void gradientMatchesFiniteDifferences()
    {
        QFETCH(const QString, weights);
        const std::string path = sourcePath(weights.toStdString());
        Context context = gaussianRows(8, 3, 3, 1);
        Context queries = gaussianRows(6, 3, 3, 2);
        QCOMPARE_LT(gradientError(path, context, queries), 1e-6);
        context.features.col(1).setConstant(0.5F);
        QCOMPARE_LT(gradientError(path, context, queries), 1e-6);
        context.parameters = someParameters(context);
        QCOMPARE_LT(gradientError(path, context, queries), 1e-6);
        context.features(2, 0) = queries.features(1, 2) = std::nanf("");
        queries.features(0, 0) = 50;
        QCOMPARE_LT(gradientError(path, context, queries), 1e-6);
    }

    void aClippedRareFlagKeepsTheGradientFinite_data() { addRowPerArchitecture(); }
    void aClippedRareFlagKeepsTheGradientFinite()
    {
        // The soft clip's first pass leaves the one flag out, so its second finds no variance at all.
        Context context = gaussianRows(200, 2, 2, 1);
        context.features.col(1).setZero();
        context.features(3, 1) = 1;
        const Matrix gradient = architectureOfRow().gradient(context, gaussianRows(10, 2, 2, 2));
        QVERIFY(gradient.allFinite() && gradient.col(0).norm() > 0);
    }

    void contextOrderChangesNothing_data() { addRowPerArchitecture(); }
    void contextOrderChangesNothing()
    {
        const Model model = architectureOfRow();
        const Context context = gaussianRows(30, 5, 3, 1);
        const Matrix queries = gaussianRows(20, 5, 3, 2).features;
        std::vector<int> reversed(30);
        std::iota(reversed.rbegin(), reversed.rend(), 0);
        const Matrix answers = model.prepare(context).answers(queries).probabilities();
        QCOMPARE_LT(
            largestDifference(answers, model.prepare(context.select(reversed)).answers(queries).probabilities()),
            1e-5F);
        QCOMPARE_GT(
            largestDifference(answers, model.prepare(gaussianRows(30, 5, 3, 3)).answers(queries).probabilities()),
            1e-3F);
    }

    void chunkingAndRecomputingChangeNothing_data() { addRowPerArchitecture(); }
    void chunkingAndRecomputingChangeNothing()
    {
        const Model model = architectureOfRow();
        Context context = gaussianRows(20, 5, 3, 1);
        context.parameters = someParameters(context);
        const Context queries = gaussianRows(100, 5, 3, 2);
        const Matrix whole = gradientWithBudget(model, context, queries, 1 << 30, 1 << 30);
        for (const std::int64_t contextBytes : {0, 200'000, 1'000'000'000})
            QCOMPARE_LT(largestDifference(whole, gradientWithBudget(model, context, queries, 1, contextBytes)),
                        1e-4F * whole.cwiseAbs().maxCoeff());
        const PreparedContext prepared = model.prepare(context);
        QCOMPARE_LT(largestDifference(prepared.answers(queries.features).probabilities().bottomRows(3),
                                      prepared.answers(queries.features.bottomRows(3)).probabilities()),
                    1e-5F);
    }

    void oddContextsStillGiveProbabilities_data() { addRowPerArchitecture(); }
    void oddContextsStillGiveProbabilities()
    {
        const Model model = architectureOfRow();
        const Matrix queries = gaussianRows(4, 2, 3, 2).features;
        const Matrix allConstant =
            model.prepare(Context({Matrix::Ones(3, 2), {{0, 1, 2}, 3}})).answers(queries).probabilities();
        QVERIFY(allConstant.rowwise().sum().isOnes(1e-5F));
        const Matrix oneAbsent = model.prepare(Context({gaussianRows(4, 2, 3, 1).features, {{0, 2, 2, 0}, 3}}))
                                     .answers(queries)
                                     .probabilities();
        QVERIFY(oneAbsent.rowwise().sum().isOnes(1e-5F));
        QCOMPARE(oneAbsent.col(1).isZero(0), model.info().architecture != "kernel");
        const Matrix oneRow = model.prepare(gaussianRows(1, 2, 1, 1)).answers(queries).probabilities();
        QVERIFY(oneRow.isOnes(1e-5F));
    }

    void runningOutOfMemoryGivesSmallerChunksOrAMessage()
    {
        const Context context = gaussianRows(10, 3, 2, 1);
        const Context queries = gaussianRows(600, 3, 2, 2);
        const Model cramped = withLittleMemory(mini().model, 150);
        QCOMPARE_LT(largestDifference(cramped.gradient(context, queries), mini().model.gradient(context, queries)),
                    1e-5F);
        QCOMPARE_LT(largestDifference(cramped.prepare(context).answers(queries.features).probabilities(),
                                      mini().model.prepare(context).answers(queries.features).probabilities()),
                    1e-5F);
        VERIFY_MENTIONS(refusal<Error>([&] { withLittleMemory(mini().model, 5).gradient(context, queries); }),
                        "ran out of memory");
    }

    void limitsAreNamed()
    {
        VERIFY_MENTIONS(refusal([] { mini().model.prepare(gaussianRows(4, 101, 2, 0)); }),
                        "101 features, but the model takes at most 100");
        VERIFY_MENTIONS(refusal([] { mini().model.prepare(gaussianRows(11, 2, 11, 0)); }),
                        "11 classes, but the model takes at most 10");
    }
};

const bool isNetworkTestRegistered = registerTest<NetworkTest>();

} // namespace icd::test

#include "network_test.moc"
