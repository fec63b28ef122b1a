#include "core/base/random.h"
#include "core/base/stopwatch.h"
#include "core/desktop/session/edits.h"
#include "core/distill/speed.h"
#include "core/distill/start.h"
#include "tests/model/tensor_checks.h"
#include "tests/support/testing.h"

#include <QScopedValueRollback>

#include <atomic>

namespace icd::test {
namespace {

/// Pure noise, of which one row in `period` has class 1.
Context lopsidedNoise(int rows, int period, std::uint64_t seed)
{
    Context noise = gaussianRows(rows, 3, 2, seed);
    for (int row = 0; row < rows; ++row)
        setClass(noise, row, row % period == 0 ? 1 : 0);
    return noise;
}

/// A clock that moves only when it is read.
Stopwatch::Clock::time_point microsecondLater()
{
    static std::atomic<int> readings = 0;
    return Stopwatch::Clock::time_point(std::chrono::microseconds(++readings));
}

/// The steps of learning and of annealing, if each takes `seconds`, and whether the clock had a say.
std::tuple<int, int, bool> stepsOfPhases(const Timetable& timetable, double seconds)
{
    Schedule schedule = timetable.startingAt(0);
    while (!timetable.endsPhase(schedule))
        schedule = timetable.after(schedule, seconds);
    schedule = timetable.annealingAfter(schedule);
    while (!timetable.endsPhase(schedule))
        schedule = timetable.after(schedule, seconds);
    return {schedule.firstStep, schedule.annealingSteps, schedule.hurried};
}

} // namespace

class BestRecipeTest : public QObject {
    Q_OBJECT

private slots:
    void isTheDefaultWithAClockUnlessStepsAreGiven()
    {
        const auto settingsOf = [](const Request& options) {
            return runOf(example("orchard"), mini(), options).settings();
        };
        QCOMPARE(settingsOf({}).recipe, Recipe::Best);
        QCOMPARE(settingsOf({}).minutes, 5);
        QCOMPARE(settingsOf({.steps = 50}).minutes, 0);
        QCOMPARE(settingsOf({.steps = 50, .minutes = 2}).minutes, 2);
        QCOMPARE(settingsOf({.points = 9, .recipe = Recipe::Paper}), (DistillSettings{9, 600, 0.01, 0, 128, 150}));
    }

    void sharesStepsAndMinutesBetweenItsPhases()
    {
        const Recipe best = Recipe::Best;
        QCOMPARE(stepsOfPhases({{.steps = 400, .recipe = best}}, 1), std::tuple(160, 240, false));
        QCOMPARE(stepsOfPhases({{.steps = 7, .recipe = best}}, 1), std::tuple(3, 4, false));
        QCOMPARE(stepsOfPhases({{.steps = 400, .minutes = 9, .recipe = best}}, 1), std::tuple(160, 240, false));
        QCOMPARE(stepsOfPhases({{.steps = 400, .minutes = 1, .recipe = best}}, 0.5), std::tuple(44, 64, true));
        QCOMPARE(stepsOfPhases({{.steps = 400}}, 1), std::tuple(400, 0, false));
        QCOMPARE(stepsOfPhases({{.steps = 400}, true}, 1), std::tuple(400, 400, false));
        QCOMPARE(stepsOfPhases({{.steps = 400, .minutes = 1}}, 1), std::tuple(60, 0, true));
        QCOMPARE(stepsOfPhases({{.steps = 400, .minutes = 1}, true}, 1), std::tuple(30, 30, true));
    }

    void aRunThatTheClockEndsIsSettledAndCanGoOn()
    {
        const QScopedValueRollback clock(Stopwatch::now, &microsecondLater);
        Run run = runOf(example("orchard"), kernel(), {.points = 12, .steps = 40, .minutes = 1e-9});
        proceed(run);
        QVERIFY(run.distiller().schedule().hurried);
        QCOMPARE(run.distiller().schedule().step, 2);
        QVERIFY(run.history().last()->isRounded);

        run.adjust({run.settings().rate, 40, 0});
        proceed(run);
        QCOMPARE(run.distiller().schedule().step, 40);
        QVERIFY(!run.distiller().schedule().hurried);
    }

    void probabilitiesRespectTheRealSharesFromStepZero()
    {
        const Context training = lopsidedNoise(5000, 50, 0);
        const auto rareShare = [&](const Model& model, Recipe recipe) {
            const Distiller distiller(model, {training, training.head(100)}, {.points = 400, .recipe = recipe});
            return model.prepare(distiller.best().context)
                .answers(training.head(500).features)
                .probabilities()
                .col(1)
                .mean();
        };
        for (const Model& model : {mini().model, kernel().model}) {
            QCOMPARE_LT(std::abs(rareShare(model, Recipe::Best) - 0.02), 0.01);
            QCOMPARE_GT(rareShare(model, Recipe::Paper), 0.3);
        }
    }

    void everyClassGetsPointsAndLargeOnesMore()
    {
        const auto rarePoints = [](int period, int points) {
            const Context training = lopsidedNoise(1000, period, 0);
            return std::ranges::count(
                startingContext({training, training}, {.points = points, .recipe = Recipe::Best}, 0).labels.classes(),
                1);
        };
        QCOMPARE(rarePoints(4, 100), 25);
        QCOMPARE(rarePoints(100, 100), 11); // A quarter of an equal share, against 0.99.
        QCOMPARE(rarePoints(100, 2), 1);
    }

    void stepZeroWinsIfLearningOnlyHarms()
    {
        const Dataset data = makeDataset(example("orchard"), 0, kernel().model.info());
        for (const auto& categories : {std::vector<CategoryGrid>(), {{.column = 8, .count = 2}}}) {
            const DistillSettings wild{.points = 150, .steps = 20, .rate = 1, .recipe = Recipe::Best};
            Distiller distiller(kernel().model, {data.training, data.validation, categories}, wild);
            while (distiller.schedule().phase != Phase::Finished)
                distiller.step();
            QCOMPARE(distiller.schedule().step, 20);
            QCOMPARE(distiller.best().step, 0);
        }
    }

    void learnsLabelsAndWeightsThatTheModelUses()
    {
        Run run = runOf(example("orchard", 1000), kernel(), {.points = 15, .steps = 100});
        proceed(run);
        const Context& best = run.best().context;
        const auto lossOf = [&](const Context& context) {
            return kernel().model.score(context, run.data()->training).loss();
        };
        QCOMPARE_LT(lossOf(best), 0.7 * lossOf(run.history().at(0)->context));
        for (Matrix ContextParameters::* part : {&ContextParameters::labelShifts, &ContextParameters::columnWeights}) {
            Context plainer = best;
            plainer.parameters.*part = Matrix();
            QCOMPARE_GT(lossOf(plainer), lossOf(best));
        }
        // A model that cannot read them gives the same answers without them.
        Context plain = best;
        plain.parameters.labelShifts = plain.parameters.columnWeights = Matrix();
        QCOMPARE(mini().model.score(best, run.data()->test).loss(), mini().model.score(plain, run.data()->test).loss());
    }

    void hardRowsAreDrawnMoreAndWeighedLess()
    {
        for (const int rows : {200, 4000}) { // All of them are candidates, and then only some.
            Matrix difficulty = Matrix::Zero(1, rows);
            difficulty.leftCols(rows / 10).setOnes();
            const Matrix draws = meanDraws(difficulty, 50, 400);
            const Eigen::VectorXf hard = draws.leftCols(rows / 10).rowwise().mean();
            const Eigen::VectorXf easy = draws.rightCols(rows - rows / 10).rowwise().mean();
            QCOMPARE_GT(hard[0], 15 * easy[0]);
            QCOMPARE_LT(std::abs(hard[1] - 1), 0.05F);
            QCOMPARE_LT(std::abs(easy[1] - 1), 0.05F);
        }
    }

    void curvesRiseEvenOutAndComeBack()
    {
        Random random(0, Stream::Sample);
        for (const double zeros : {0.0, 0.5, 0.95}) {
            std::vector<float> cells(3000);
            for (float& cell : cells)
                cell = random.chance(zeros) ? 0 : static_cast<float>(0.01 * std::exp(2 * random.normal()));
            const ColumnCurve curve = quantileTransform(cells);
            std::ranges::sort(cells);
            const auto positive = std::ranges::upper_bound(cells, 0.0F);
            const auto quarter = (cells.end() - positive) / 4;
            QCOMPARE_LT(positive[3 * quarter] - positive[quarter], 0.1F);
            QCOMPARE_GT(curve(positive[3 * quarter]) - curve(positive[quarter]), 0.8F);
            cells.insert(cells.end(), {-50, 500});
            std::ranges::sort(cells);
            QVERIFY(std::ranges::is_sorted(cells, {}, curve));
            for (const float cell : cells)
                QCOMPARE_LT(std::abs(curve.inverse()(curve(cell)) - cell), 1e-5F * (1 + std::abs(cell)));
        }
        QCOMPARE(quantileTransform({0, 1, 1, 0}), ColumnCurve());
    }

    void editsKeepEachLabelWithItsPointAndPinsHoldBoth()
    {
        Run run = runOf(example("orchard"), kernel(), {.points = 12, .steps = 50});
        for (int step = 0; step < 5; ++step)
            stepOnce(run);
        const Snapshot before = *run.history().last();
        Snapshot edited = withPointAdded(withPointRemoved(before, 0), before.context.features.row(0), 1);
        edited = withPinToggled(withPointRelabelled(edited, 1, 2), 0);
        const Matrix& shifts = edited.context.parameters.labelShifts;
        QVERIFY(shifts.row(0) == before.context.parameters.labelShifts.row(1) && !shifts.row(0).isZero());
        QVERIFY(shifts.row(1).isZero() && shifts.row(11).isZero());

        run.edit(edited.step, edited.context, edited.pinned);
        proceed(run);
        const Context& last = run.history().last()->context;
        QVERIFY(last.features.row(0).head(7) == edited.context.features.row(0).head(7));
        QVERIFY(last.parameters.labelShifts.row(0) == shifts.row(0) && !last.parameters.labelShifts.row(1).isZero());
    }

    void aStepThatOverrunsTheClockIsAbandoned()
    {
        Run run = runOf(example("orchard"), kernel(), {.points = 12, .minutes = 1e-9});
        const StopToken slow([] {
            QTest::qSleep(600);
            return false;
        });
        proceed(run, {.stop = slow});
        const Schedule& schedule = run.distiller().schedule();
        QVERIFY(schedule.step == 0 && schedule.hurried);
        run.adjust({run.settings().rate, 10, 0});
        proceed(run);
        QCOMPARE(schedule.step, 10);
    }
};

const bool isBestRecipeTestRegistered = registerTest<BestRecipeTest>();

} // namespace icd::test

#include "best_recipe_test.moc"
