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
            const Run run(example(name), mini(), {.points = 60});
            const LabelledRows& test = run.data()->test;
            for (const Learner& learner : learners()) {
                const Trial made =
                    tryLearner(learner, learningProblemOf(run, run.distiller().best().context), test).value();
                QVERIFY2(made.result.scores.auc > 0.85, learner.name.c_str());
                const Matrix probabilities = made.fitted.classify(test.features, {});
                QVERIFY(probabilities.cols() == test.classes && probabilities.rowwise().sum().isOnes(1e-5F));
            }
        }
    }

    void onlyTunedXgboostStopsOnTheValidationRows()
    {
        const Dataset data = makeDataset(example("moons"), 0, mini().model.info());
        LabelledRows contrary = data.validation;
        for (int& label : contrary.labels)
            label = 1 - label;
        const auto answers = [&](TreeRecipe recipe, const LabelledRows& validation) {
            return fitTrees(recipe, data.training, validation, 0)(data.test.features, {});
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
        const Run run(example("xor", 600), mini(), {});
        const Matrix& queries = run.data()->test.features;
        for (const Learner& learner : learners()) {
            if (learner.kind != Learner::Kind::Further)
                continue;
            const Trial made = tryLearner(learner, learningProblemOf(run), run.data()->test).value();
            QVERIFY2(made.result.scores.auc > 0.9, learner.name.c_str()); // Which no straight boundary reaches.
            const Matrix answers = made.fitted.classify(queries, {});
            QCOMPARE_LT(largestDifference(made.fitted.classify(queries.topRows(1), {}), answers.topRows(1)), 1e-5F);
            QVERIFY(learner.fit(learningProblemOf(run), {})->classify(queries, {}) == answers);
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
        const LabelledRows rows = gaussianRows(50, 2, 2, 0);
        const StopToken soon([left = 3]() mutable { return left-- == 0; });
        QVERIFY_THROWS_EXCEPTION(Cancelled, fitTrees(TreeRecipe::Defaults, rows, rows, 0, soon));
    }

    void centresFollowClassSharesAndFindClusters()
    {
        const LabelledRows rows{Matrix{{0}, {1}, {10}, {11}, {2}, {12}, {50}}, {0, 0, 0, 0, 0, 0, 1}, 2};
        const LabelledRows centres = classCentres(rows, 3);
        QCOMPARE(centres.labels, (std::vector{0, 0, 1}));
        QVERIFY(centres.features == Matrix({{1}, {11}, {50}}));
        QCOMPARE(classCentres(rows, 100).size(), 7);
    }

    void aLearnerIsLeftOutWhereItDoesNotFit()
    {
        const LabelledRows rows = gaussianRows(maxContextRows + 1, 1, 2, 0);
        QVERIFY(!tryLearner(learnerNamed("whole-table"), {rows, rows, mini().model}, rows));
        const LabelledRows wide = gaussianRows(10, 201, 2, 0);
        QVERIFY(!tryLearner(learnerNamed("saint"), {wide, wide, mini().model}, wide));
    }

    void aComparisonScoresTheWrittenExport()
    {
        Run run(example("orchard"), kernel(), {.points = 30, .steps = 20});
        run.finish();
        std::map<std::string, double> aucs;
        for (const char* name : {"random", "xgboost-on-random", "distilled", "xgboost-on-distilled"})
            aucs[name] = compareWith(learnerNamed(name), run).value().scores.auc;

        const Export made = makeExport(run, run.distiller().best());
        const Transfer transfer = measureTransfer(run, made);
        QCOMPARE(aucs["distilled"], made.distilled.auc);
        QCOMPARE(aucs["random"], run.test(run.randomRowsFor(made.written)).auc);
        QCOMPARE(aucs["xgboost-on-distilled"], transfer.distilled.auc);
        QCOMPARE(aucs["xgboost-on-random"], transfer.random.auc);
        VERIFY_MENTIONS(measureTransfer(run, made, StopToken([] { return true; })).sentence(), "not measured");
    }

    void poorTransferIsSaidPlainly()
    {
        VERIFY_MENTIONS((Transfer{{0.7}, {0.8}}.sentence()),
                        "0.700 when trained on these rows, and 0.800 on as many random ones, so keep");
        QVERIFY((Transfer{{0.798}, {0.8}}.sentence().ends_with("random ones.")));
    }
};

const bool isLearnersTestRegistered = registerTest<LearnersTest>();

} // namespace icd::test

#include "learners_test.moc"
