#include "core/compare/baselines/boosted_trees.h"
#include "core/compare/baselines/comparison.h"
#include "core/distill/speed.h"
#include "core/learners/k_means.h"
#include "core/learners/neural/neural_learners.h"
#include "tests/support/testing.h"

namespace icd::test {

class LearnersTest : public QObject {
    Q_OBJECT

private slots:
    void everyLearnerGivesProbabilitiesThatBeatChance()
    {
        for (const char* name : {"moons", "blobs"}) { // Two classes, and more: XGBoost treats them differently.
            const Run run = runOf(example(name), mini(), {.points = 60});
            const LabelledRows& test = run.data()->test;
            for (const Learner& learner : learners()) {
                const Trial made = tryLearner(learner, learningProblemOf(run, run.best().context), test).value();
                QVERIFY2(made.result.scores.classes().auc > 0.85, learner.name.c_str());
                const Matrix probabilities = made.fitted.predict(test.features, {}).outputs();
                QVERIFY(probabilities.cols() == test.labels.strataCount() &&
                        probabilities.rowwise().sum().isOnes(1e-5F));
            }
        }
    }

    void onlyTunedXgboostStopsOnTheValidationRows()
    {
        const Dataset data = makeDataset(example("moons"), 0, mini().model.info());
        LabelledRows contrary = data.validation;
        contrary.labels = reversedClasses(contrary.labels);
        const auto answers = [&](TreeRecipe recipe, const LabelledRows& validation) -> Matrix {
            return fitTrees(recipe, data.training, validation, 0)(data.test.features, {}).outputs();
        };
        QCOMPARE_GT(answers(TreeRecipe::Tuned, data.validation).maxCoeff(), 0.95F);
        // One round is then the best, and at this rate it can move the log-odds by at most 2 × 0.155574.
        const float afterOneRound = answers(TreeRecipe::Tuned, contrary).maxCoeff();
        QVERIFY(afterOneRound > 0.57F && afterOneRound < 1 / (1 + std::exp(-2 * 0.155574F)));
        for (const TreeRecipe recipe : {TreeRecipe::Defaults, TreeRecipe::Forest})
            QVERIFY(answers(recipe, contrary) == answers(recipe, data.validation));
    }

    void furtherLearnersRepeatStopAndAnswerEachRowAlone()
    {
        const Run run = runOf(example("xor", 600), mini(), {});
        const Matrix& queries = run.data()->test.features;
        for (const Learner& learner : learners()) {
            if (learner.kind != Learner::Kind::Further)
                continue;
            const Trial made = tryLearner(learner, learningProblemOf(run), run.data()->test).value();
            QVERIFY2(made.result.scores.classes().auc > 0.9,
                     learner.name.c_str()); // Which no straight boundary reaches.
            const Matrix answers = made.fitted.predict(queries, {}).outputs();
            QCOMPARE_LT(largestDifference(made.fitted.predict(queries.topRows(1), {}).outputs(), answers.topRows(1)),
                        1e-5F);
            QVERIFY(learner.fit(learningProblemOf(run), {})->predict(queries, {}).outputs() == answers);
            const StopToken soon([left = 3]() mutable { return left-- == 0; });
            QVERIFY_THROWS_EXCEPTION(Cancelled, learner.fit(learningProblemOf(run), soon));
        }
    }

    void sparsemaxGivesExactZeros()
    {
        QCOMPARE_LT(largestDifference(sparsemax(Matrix{{1, 0.5, -1}, {0, 3, 0}, {2, 2, 2}}),
                                      Matrix{{0.75, 0.25, 0}, {0, 1, 0}, {1.0F / 3, 1.0F / 3, 1.0F / 3}}),
                    1e-6F);
    }

    void treesCanBeStopped()
    {
        const Context rows = gaussianRows(50, 2, 2, 0);
        const StopToken soon([left = 3]() mutable { return left-- == 0; });
        QVERIFY_THROWS_EXCEPTION(Cancelled, fitTrees(TreeRecipe::Defaults, rows, rows, 0, soon));
    }

    void centresFollowClassSharesAndFindClusters()
    {
        const LabelledRows rows{Matrix{{0}, {1}, {10}, {11}, {2}, {12}, {50}}, {{0, 0, 0, 0, 0, 0, 1}, 2}};
        const LabelledRows centres = classCentres(rows, 3);
        QCOMPARE(centres.labels.strata(), (std::vector{0, 0, 1}));
        QVERIFY(centres.features == Matrix({{1}, {11}, {50}}));
        QCOMPARE(classCentres(rows, 100).size(), 7);
    }

    void aLearnerIsLeftOutWhereItDoesNotFit()
    {
        const Context rows = gaussianRows(maxContextRows + 1, 1, 2, 0);
        QVERIFY(!tryLearner(learnerNamed("whole-table"), {rows, rows, mini().model}, rows));
        const Context wide = gaussianRows(10, 201, 2, 0);
        QVERIFY(!tryLearner(learnerNamed("saint"), {wide, wide, mini().model}, wide));
    }

    void aComparisonScoresTheWrittenExport()
    {
        Run run = runOf(example("orchard"), kernel(), {.points = 30, .steps = 20});
        proceed(run);
        std::map<std::string, double> aucs;
        for (const char* name : {"random", "xgboost-on-random", "distilled", "xgboost-on-distilled"})
            aucs[name] = compareWith(learnerNamed(name), run).value().scores.classes().auc;

        const Result made = exportRun(run);
        const Transfer transfer = measureTransfer(run, made.written.points);
        QCOMPARE(aucs["distilled"], made.distilled.classes().auc);
        QCOMPARE(aucs["random"], run.test(run.randomRowsFor(made.written.points)).classes().auc);
        QCOMPARE(aucs["xgboost-on-distilled"], transfer.distilled.classes().auc);
        QCOMPARE(aucs["xgboost-on-random"], transfer.random.classes().auc);
        VERIFY_MENTIONS(measureTransfer(run, made.written.points, StopToken([] { return true; })).sentence(),
                        "not measured");
    }

    void poorTransferIsSaidPlainly()
    {
        VERIFY_MENTIONS((Transfer{ClassScores{0.7}, ClassScores{0.8}}.sentence()),
                        "0.700 when trained on these rows, and 0.800 on as many random ones, so keep");
        QVERIFY((Transfer{ClassScores{0.798}, ClassScores{0.8}}.sentence().ends_with("random ones.")));
    }
};

const bool isLearnersTestRegistered = registerTest<LearnersTest>();

} // namespace icd::test

#include "learners_test.moc"
