#include "core/nn/pretrain/pretrain.h"
#include "core/pipeline/saving/run_file.h"
#include "tests/devices/mixed_table.h"
#include "tests/devices/mock_gpu.h"
#include "tests/support/testing.h"

namespace icd::test {
namespace {

Model modelOn(Device device, const std::string& weights = "resources/kernel.ckpt")
{
    return loadModel(sourcePath(weights), device);
}

DistillSettings briefly(int steps, Recipe recipe = Recipe::Best)
{
    return {.points = 12, .steps = steps, .batch = 32, .patience = 0, .recipe = recipe};
}

/// The points after a whole run, which anneals too.
Matrix distilledBy(const Model& model, const DistillSettings& settings)
{
    const MixedTable table(120, 6);
    Distiller distiller(model, table.problem(), settings);
    stepToTheEnd(distiller);
    return distiller.state().now.points.values;
}

Traffic trafficOfNextStep(Distiller& distiller)
{
    takeTraffic();
    distiller.step();
    return takeTraffic();
}

void addRowPerWeightFile()
{
    QTest::addColumn<QString>("weights");
    for (const char* file : {"resources/mini.ckpt", "resources/kernel.ckpt", "tests/parity/fixtures/v1.ckpt",
                             "tests/parity/fixtures/v2.ckpt"})
        QTest::newRow(file) << file;
}

} // namespace

class PlacementTest : public QObject {
    Q_OBJECT

private slots:
    /// Autograd counts the devices in its first backward pass. Every test here uses one that came after that.
    void initTestCase()
    {
        outputsOfCase(mini().model, {8, 8, 2, 2});
        QVERIFY(refusesTwoDevices());
    }

    void init() { setTemper({}); }

    void everyModelAgreesWithTheCpu_data() { addRowPerWeightFile(); }
    void everyModelAgreesWithTheCpu()
    {
        QFETCH(const QString, weights);
        const Model there = modelOn(mockGpu(), weights.toStdString());
        const Model here = modelOn(Device::cpu(), weights.toStdString());
        QVERIFY(there.device() == mockGpu());
        QVERIFY(disagreementOf(outputsOfCase(here, {40, 50, 5, 3}), outputsOfCase(there, {40, 50, 5, 3})).isSlight());
        // A gap, a column that never varies, and a class with no point.
        Context context = gaussianRows(20, 4, 2, 1);
        context.features(3, 1) = std::nanf("");
        context.features.col(2).setOnes();
        context.labels = {context.labels.classes(), 3};
        const auto answers = [&](const Model& model) {
            return model.prepare(context).answers(context.features).probabilities();
        };
        QCOMPARE_LT(largestDifference(answers(there), answers(here)), 1e-4F);
    }

    void everyModelTakesTheCpusSteps_data() { addRowPerWeightFile(); }
    void everyModelTakesTheCpusSteps()
    {
        QFETCH(const QString, weights);
        const Matrix there = distilledBy(modelOn(mockGpu(), weights.toStdString()), briefly(5));
        const Matrix here = distilledBy(modelOn(Device::cpu(), weights.toStdString()), briefly(5));
        QCOMPARE_LT((there - here).cwiseAbs().mean(), 5e-3F); // Five steps move a cell by up to 0.15.
    }

    void aStepOfKernelIsFewOperatorsAndNoWait()
    {
        const Context rows = gaussianRows(200, 20, 2, 0);
        Distiller distiller(modelOn(mockGpu()), {rows, rows}, briefly(100));
        const Traffic plain = trafficOfNextStep(distiller);
        QCOMPARE_LE(plain.operators, 1180);
        QCOMPARE(plain.uploads, 2); // The batch's random numbers, and the rates.
        QCOMPARE(plain.waits, 0);
        while (!distiller.step())
            QCOMPARE(takeTraffic().waits, 0);
        QCOMPARE_GT(takeTraffic().waits, 0); // That one was validated.
    }

    void portableAndGroupedStepsWaitOnlyToRegroup()
    {
        const MixedTable table(120, 6);
        for (const bool isPortable : {false, true}) {
            DistillSettings settings = briefly(10);
            settings.portable = isPortable;
            settings.isGrouped = !isPortable;
            Distiller distiller(modelOn(mockGpu()), table.problem(), settings);
            trafficOfNextStep(distiller);
            QCOMPARE(trafficOfNextStep(distiller).waits, 0);
            stepToTheEnd(distiller);
            QVERIFY(distiller.snapshot().isRounded);
        }
    }

    void aNumericLabelIsLearntAsOnTheCpu()
    {
        const auto table = example("rents", 150);
        for (const bool isPortable : {false, true}) {
            Request options{.points = 9, .steps = 20, .batch = 32, .patience = 0};
            options.portable = isPortable;
            Run there = runOf(table, openModel("kernel", mockGpu()), options);
            Run here = runOf(table, kernel(), options);
            for (Run* run : {&there, &here})
                stepOnce(*run);
            QCOMPARE_LT(
                largestDifference(there.history().last()->context.cells(), here.history().last()->context.cells()),
                2e-3F);
            takeTraffic();
            proceed(there, {.afterStep = [&](const Run&) { return there.distiller().schedule().step < 3; }});
            QCOMPARE(takeTraffic().waits, 0);

            proceed(there);
            QCOMPARE_GT(there.test(there.best().context).numbers().r2, 0);
        }
    }

    void voteLearnsAsOnTheCpu()
    {
        for (const char* name : {"orchard", "rents"}) {
            const Request options{.points = 9, .steps = 20, .batch = 32, .patience = 0};
            RunSetup setup = runOf(example(name, 4000), vote(), options).setup(); // More than one step draws.
            setup.teacher = std::make_shared<const Teacher>();
            Run here(setup, vote());
            Run there(setup, openModel(voteModelName, mockGpu()));
            for (Run* run : {&here, &there})
                stepOnce(*run);
            const auto answersOf = [&](const Run& run) {
                return vote().model.prepare(run.history().last()->context).answers(setup.data->test.features).outputs();
            };
            QCOMPARE_LT(largestDifference(answersOf(here), answersOf(there)), 0.05F);
            takeTraffic();
            there.step({}, false);
            QCOMPARE(takeTraffic().waits, 0);
        }
    }

    void aTaughtRunResumesOnEitherDevice()
    {
        const Scratch scratch;
        const NamedModel there = openModel("kernel", mockGpu());
        Run run = runOf(example("orchard", 150), there, {.points = 9, .steps = 20, .batch = 32, .patience = 0});
        proceed(run,
                {.afterStep = [&](const Run&) { return run.distiller().schedule().step < 7; }, .seesEveryStep = true});
        saveRun(run.saved(), scratch.path("half.icdrun"));
        const auto afterOneMore = [](Run&& each) {
            proceed(each, {.afterStep = [&](const Run&) { return false; }, .seesEveryStep = true});
            return each.history().last()->context.features;
        };
        const Matrix expected = afterOneMore(std::move(run));
        QCOMPARE_LT(largestDifference(afterOneMore(Run(loadRun(scratch.path("half.icdrun")), there)), expected), 1e-5F);
        QCOMPARE_LT(largestDifference(afterOneMore(Run(loadRun(scratch.path("half.icdrun")), kernel())), expected),
                    2e-3F);
    }

    void runningOutOfMemoryShrinksTheChunks()
    {
        const SpeedCase size{10, 3000, 4, 2};
        const Model model = modelOn(mockGpu());
        const CaseOutputs expected = outputsOfCase(model, size);
        setTemper({.largestBytes = 1 << 20});
        QVERIFY(disagreementOf(expected, outputsOfCase(model, size)).isSlight());
        setTemper({.largestBytes = 100'000});
        VERIFY_MENTIONS(refusal<Error>([&] { outputsOfCase(model, size); }), "ran out of memory");
        setTemper({.largestBytes = 100});
        VERIFY_MENTIONS(refusal<Error>([&] { modelOn(mockGpu()); }), "no room for the model's weights");
    }

    void pretrainingGivesTheDeviceOneThread()
    {
        const int threads = computeThreads();
        prepareComputeThread(2);
        for (const char* architecture : {"kernel", "mini"}) {
            takeThreadCount();
            PretrainProgress last;
            const auto report = [&](const PretrainProgress& now) { last = now; };
            QVERIFY_THROWS_EXCEPTION(
                Cancelled, pretrain({architecture, 10, 0, mockGpu(), ""},
                                    {report, [](const std::string&) {}, StopToken([&] { return last.steps > 0; })}));
            QVERIFY(last.loss > 0);
            QCOMPARE(takeThreadCount(), 1);
        }
        prepareComputeThread(threads);
    }
};

const bool isPlacementTestRegistered = registerTest<PlacementTest>();

} // namespace icd::test

#include "placement_test.moc"
