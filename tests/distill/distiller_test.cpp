#include "core/distill/speed.h"
#include "core/distill/start.h"
#include "tests/support/testing.h"

#include <set>

namespace icd::test {

class DistillerTest : public QObject {
    Q_OBJECT

private slots:
    void startsOnTrainingRowsWithTheRemainderFirst()
    {
        const Context training = gaussianRows(90, 3, 3, 0);
        const Context start = startingContext({training, training}, {.points = 11}, 0);
        QCOMPARE(start.labels.strata(), (std::vector{0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2}));
        for (int point = 0; point < start.size(); ++point) {
            Eigen::Index row = 0;
            QCOMPARE((training.features.rowwise() - start.features.row(point)).rowwise().norm().minCoeff(&row), 0.0F);
            QCOMPARE(training.labels.stratum(row), start.labels.stratum(point));
        }
    }

    void repeatedRowsAreToldApart()
    {
        const Context training = gaussianRows(4, 2, 2, 0);
        const Context start = startingContext({training, training}, {.points = 20}, 0);
        QCOMPARE(std::set<float>(start.features.col(0).begin(), start.features.col(0).end()).size(), 20U);
    }

    void defaultPointsSuitTheData()
    {
        QCOMPARE(defaultPoints(gaussianRows(1600, 2, 3, 0)), 24);
        QCOMPARE(defaultPoints(gaussianRows(120, 4, 3, 0)), 30);
        QCOMPARE(defaultPoints(gaussianRows(9000, 4, 3, 0)), 1000);
    }

    void validationKeepsToAboutATenthOfARun()
    {
        const auto planned = [](int points, int batch, int rows) {
            const ValidationPlan plan = planValidation({.points = points, .batch = batch}, rows);
            return std::pair(plan.rows, plan.interval);
        };
        QCOMPARE(planned(16, 128, 200), std::pair(200, 10));
        QCOMPARE(planned(16, 128, 100'000), std::pair(2000, 50));
        QCOMPARE(planned(1000, 1000, 100'000), std::pair(6000, 10));
        QCOMPARE(planned(10'000, 1024, 100'000), std::pair(10'000, 10));
    }

    void takesAdamStepsAtTheConstantRate()
    {
        const Context training = gaussianRows(50, 2, 2, 0); // Less than a batch, so every step sees all of it.
        Distiller distiller(mini().model, {training, training}, {.points = 6});
        Context expected = distiller.snapshot().context;
        Eigen::ArrayXXf mean = Eigen::ArrayXXf::Zero(6, 2);
        Eigen::ArrayXXf square = mean;
        for (int step = 1; step <= 5; ++step) {
            const Eigen::ArrayXXf gradient = mini().model.gradient(expected, training);
            mean = 0.9F * mean + 0.1F * gradient;
            square = 0.999F * square + 0.001F * gradient.square();
            expected.features.array() -=
                0.01F * mean / (1 - std::pow(0.9, step)) / ((square / (1 - std::pow(0.999, step))).sqrt() + 1e-8F);
            distiller.step();
        }
        QCOMPARE(distiller.snapshot().context.labels.classes(), expected.labels.classes());
        QCOMPARE_LT(largestDifference(distiller.snapshot().context.features, expected.features), 1e-4F);
    }

    void lowersTheLoss_data() { addRowPerArchitecture(); }
    void lowersTheLoss()
    {
        Run run = runOf(example("moons"), {architectureOfRow(), "", "", ""}, {.steps = 40});
        proceed(run);
        QCOMPARE_LT(run.history().last()->validation.value().loss(), run.history().at(0)->validation.value().loss());
    }

    void beatsRandomRowsAndKeepsTheBestValidatedStep()
    {
        Run run = runOf(example("double-moons", 1000), mini(), {.steps = 150});
        proceed(run);
        const Snapshot& best = run.best();
        QCOMPARE_GT(run.test(best.context).classes().accuracy,
                    run.test(run.randomRowsFor(best.context)).classes().accuracy);
        QCOMPARE_LT(run.test(best.context).loss(), 0.8 * run.test(run.history().at(0)->context).loss());
        for (const SnapshotPtr& other : run.history().snapshots())
            QCOMPARE_LE(other->validation.value().classes().auc, best.validation.value().classes().auc + 1e-12);
    }

    void stopsEarlyWhenValidationDoesNotGain()
    {
        const LabelledRows training = makeDataset(example("xor"), 0, mini().model.info()).training;
        LabelledRows contrary = training;
        contrary.labels = reversedClasses(contrary.labels);
        Distiller distiller(mini().model, {training, contrary}, {.points = 8, .patience = 20});
        while (distiller.schedule().phase != Phase::Finished)
            distiller.step();
        QCOMPARE(distiller.schedule().step, distiller.best().step + 20);
        QCOMPARE_LT(distiller.schedule().step, 100);
    }

    void testRowsInfluenceNothing()
    {
        const std::shared_ptr<const Table> table = example("orchard");
        Table changed = *table;
        const std::vector<int> testRows = splitRows(*table, 0).test;
        for (Column& column : changed.columns) {
            std::vector<double> numbers = column.numbers ? *column.numbers : std::vector<double>(table->rows);
            std::vector<int> codes = column.codes ? *column.codes : std::vector<int>(table->rows);
            for (const int row : testRows) {
                numbers[row] = 1e6;
                codes[row] = 0;
            }
            if (column.role == Role::Numeric)
                column.numbers = std::make_shared<const std::vector<double>>(numbers);
            if (column.role == Role::Categorical)
                column.codes = std::make_shared<const std::vector<int>>(codes);
        }
        const Request options{.split = {.rows = splitRows(*table, 0)}, .points = 12, .steps = 20};
        Run first = runOf(table, kernel(), options);
        Run second = runOf(std::make_shared<const Table>(changed), kernel(), options);
        proceed(first);
        proceed(second);
        QVERIFY(first.data()->test != second.data()->test);
        QVERIFY(first.best().context == second.best().context);
    }

    void settlingEndsOnCategoriesAndLeavesLearningAlone()
    {
        Run run = runOf(example("orchard"), mini(), {.points = 15, .steps = 40, .recipe = Recipe::Paper});
        proceed(run);
        Distiller free(mini().model, {run.data()->training, run.data()->validation}, run.settings());
        while (free.schedule().phase != Phase::Finished)
            free.step();
        QVERIFY(free.best().context == run.distiller().bestUnrounded().context);

        const Snapshot& best = run.best();
        QVERIFY(best.isRounded);
        for (const int column : {7, 8}) {
            const FeatureEncoding& feature = run.data()->encoding.features[column];
            for (const float cell : best.context.features.col(column)) {
                const double code = feature.decode(cell);
                QVERIFY(std::abs(code - std::round(code)) < 1e-4 && code > -0.5 &&
                        code < static_cast<double>(feature.categories.size()) - 0.5);
            }
        }
    }

    void aStoppedStepLeavesNoTrace()
    {
        Run steady = runOf(example("moons"), mini(), {.steps = 12});
        proceed(steady);
        Run stopped = runOf(example("moons"), mini(), {.steps = 12});
        QVERIFY_THROWS_EXCEPTION(Cancelled,
                                 prepare(stopped, {StopToken([left = 20]() mutable { return left-- == 0; })}));
        prepare(stopped);
        int stops = 0;
        for (int patience = 0; !stopped.isFinished();
             ++patience) { // Each step is stopped at each of its places in turn.
            try {
                stopped.step(StopToken([left = patience]() mutable { return left-- == 0; }));
                patience = -1;
            } catch (const Cancelled&) {
                ++stops;
            }
        }
        QCOMPARE_GT(stops, 10);
        QVERIFY(stopped.history().last()->context == steady.history().last()->context);
    }

    void aLossThatTurnsNanKeepsTheLastGoodStep()
    {
        for (const bool watched : {true, false}) {
            Run run = runOf(example("moons"), mini(), {});
            for (int step = 0; step < 12; ++step)
                stepOnce(run);
            run.adjust({1e38, 400});
            const auto stepOn = [&] {
                while (!run.isFinished())
                    run.step({}, watched);
            };
            VERIFY_MENTIONS(refusal<Diverged>(stepOn), "lower the learning rate");
            QVERIFY(run.isFinished());
            // The first huge step may still have a finite loss, since the model scales its context.
            const SnapshotPtr kept = run.history().last();
            QVERIFY(kept->step == 12 || kept->step == 13);
            QVERIFY(std::isfinite(run.test(kept->context).loss()));
            QCOMPARE(run.best().step, 10);
        }
    }
};

const bool isDistillerTestRegistered = registerTest<DistillerTest>();

} // namespace icd::test

#include "distiller_test.moc"
