#include "core/desktop/session/analysis.h"
#include "core/desktop/session/edits.h"
#include "core/desktop/session/session.h"
#include "core/distill/speed.h"
#include "tests/support/testing.h"

#include <QSignalSpy>

namespace icd::test {

class WorkbenchTest : public QObject {
    Q_OBJECT

private slots:
    void init()
    {
        m_bench.emplace("cpu", [](const Note&) {});
        bench().open({{.steps = 30, .allRows = false, .minGroup = 1}, {example("moons")}}); // As the gallery does.
        bench().setSpeed(1e6);
    }

    void playsToTheEndAndRestsOnTheBestStep()
    {
        QVERIFY(!bench().frame().unsaved);
        bench().play();
        const Frame frame = settle();
        QVERIFY(!frame.playing && !frame.unsaved && frame.history->last()->step == 30);
        QCOMPARE(frame.main.snapshot->step, frame.bestStep);
        QCOMPARE(frame.main.evaluation->scores.classes().auc,
                 bench().run().test(frame.main.snapshot->context).classes().auc);
        bench().play();
        QCOMPARE(bench().shown()->step, 0);
    }

    void resumingFromThePastCanBeUndone()
    {
        bench().play();
        const SnapshotPtr oldEnd = settle().history->last();
        bench().seek(12);
        bench().resumeHere();
        QCOMPARE(bench().frame().history->last()->step, 12);
        const SnapshotPtr newEnd = settle().history->last();
        QVERIFY(newEnd->step == 30 && newEnd->context != oldEnd->context);
        bench().undo();
        QVERIFY(bench().frame().history->last()->context == oldEnd->context);
        bench().redo();
        QVERIFY(bench().frame().history->last()->context == newEnd->context);
    }

    void aPinnedPointStaysWhileTheRestLearn()
    {
        bench().commit(bench().run().data(), withPinToggled(*bench().shown(), 3));
        const Matrix before = bench().shown()->context.features;
        bench().play();
        const Matrix after = settle().history->last()->context.features;
        QVERIFY(after.row(3) == before.row(3) && after.row(4) != before.row(4));
    }

    void aBadEditDoesNotTakeTheStar()
    {
        bench().play();
        const Frame finished = settle();
        bench().seek(30);
        Snapshot spoilt = withPinToggled(*bench().shown(), 0);
        spoilt.context.features *= -1;
        bench().commit(bench().run().data(), spoilt);
        QCOMPARE(bench().frame().bestStep, finished.bestStep);
        QCOMPARE(Run(bench().run().saved(), mini()).best().step, finished.bestStep);

        bench().seek(0); // An edit that improves on all before it does take it.
        Snapshot improved = withPinToggled(*bench().shown(), 0);
        improved.context = finished.main.snapshot->context;
        bench().commit(bench().run().data(), improved);
        QCOMPARE(bench().frame().bestStep, 1);
    }

    void aRunAgainstTheClockPromisesNoEnd()
    {
        bench().open({{.steps = maxSteps, .patience = 0, .minutes = 1}, {example("moons")}});
        bench().setSpeed(0.01); // Far more time then passes than the steps take.
        bench().play();
        while (bench().shown()->step < 1)
            bench().work();
        QVERIFY(!bench().frame().isEndKnown && bench().frame().secondsLeft < 0);
        QCOMPARE_LE(bench().frame().finalStep, 128);
    }

    void aClassCannotLoseItsLastPoint()
    {
        bench().open({{.points = 2}, {example("moons")}});
        VERIFY_MENTIONS(refusal([&] { bench().commit(bench().run().data(), withPointRemoved(*bench().shown(), 0)); }),
                        "class \"A\" with no point");
        QCOMPARE(bench().shown()->context.size(), 2);
    }

    void aRefusedTableLeavesTheRunAsItWas()
    {
        const std::shared_ptr<const Dataset> before = bench().run().data();
        QVERIFY_THROWS_EXCEPTION(InputError,
                                 bench().open({{}, {std::make_shared<const Table>(tableOf("x,class\n1,a\n3,a\n"))}}));
        QVERIFY(bench().run().data() == before);
    }

    void explainsAPredictionAndAPoint()
    {
        const std::shared_ptr<const RunInfo> info = bench().frame().info;
        const Context context = bench().shown()->context;
        const Eigen::Vector2f place(0.3F, -0.2F);
        bench().setView({info->data, info->overview->firstPlane, {}, true, place, 5, Baseline::RandomRows, {}});
        const Frame frame = settle();
        const Matrix expected = mini().model.prepare(context).answers(Matrix{{0.3F, -0.2F}}).probabilities();
        QVERIFY(frame.probe->answers.probabilities() == expected && frame.probe->reliance.size() == 16);
        QCOMPARE(frame.main.map->classAt(0.3F, -0.2F), predictedClasses(expected)[0]);
        QCOMPARE(frame.main.map->side, 513);
        QCOMPARE(frame.point->nearest[0].distance, 0.0F);
        QCOMPARE(frame.point->lossWithout,
                 mini().model.score(withPointRemoved(*frame.main.snapshot, 5).context, info->data->validation).loss());
        QCOMPARE(frame.baseline.evaluation->scores.loss(),
                 bench().run().test(bench().run().randomRowsFor(context)).loss());
    }

    void showsTheSamePointsUnderAnotherModel()
    {
        const std::shared_ptr<const RunInfo> info = bench().frame().info;
        const std::string other = sourcePath("tests/parity/fixtures/v2.ckpt");
        bench().setView({info->data, info->overview->firstPlane, {}, true, {}, -1, Baseline::OtherModel, other});
        const Frame frame = settle();
        QCOMPARE(frame.baseline.evaluation->scores.loss(),
                 loadModel(other, Device::cpu()).score(frame.main.snapshot->context, info->data->test).loss());
    }

    void aWeightFileThatIsRewrittenCountsFromTheNextRunOn()
    {
        const Scratch scratch;
        const auto install = [&](const std::string& name) {
            return scratch.write("own.ckpt", readFile(sourcePath("resources/" + name), 1 << 30));
        };
        bench().open({{.model = install("mini.ckpt")}, {example("moons")}});
        install("kernel.ckpt");
        bench().stepForward();
        COMPARE_TEXT(bench().run().model().sha256, mini().sha256);
        bench().open(bench().opening());
        COMPARE_TEXT(bench().run().model().sha256, kernel().sha256);
        std::filesystem::remove(scratch.path("own.ckpt"));
        bench().open(bench().opening());
        COMPARE_TEXT(bench().run().model().sha256, kernel().sha256);
    }

    void saysWhenThePointsHaveLearnedNoiseByHeart()
    {
        Notes notices;
        m_bench.emplace("cpu", [&](const Note& notice) { notices.push_back(notice); });
        const auto noticesOf = [&](const std::shared_ptr<const Table>& table, int points) {
            notices.clear();
            // Only a run without a teacher can do so. On noise, chance decides whether a late step is its best.
            for (const std::uint64_t seed : {0, 1, 2, 3}) {
                bench().open({{.model = "kernel",
                               .points = points,
                               .steps = 60,
                               .rate = 0.1,
                               .seed = seed,
                               .recipe = Recipe::Paper},
                              {table}});
                while (!bench().run().isFinished())
                    bench().stepForward();
            }
            return joined(notices);
        };
        const Context noise = gaussianRows(300, 3, 2, 0);
        std::string text = "a,b,c,class\n";
        for (int row = 0; row < noise.size(); ++row)
            text += fmt::format("{},{},{},{}", noise.features(row, 0), noise.features(row, 1), noise.features(row, 2),
                                row % 3 == 0 ? "yes\n" : "no\n");
        VERIFY_MENTIONS(noticesOf(std::make_shared<const Table>(tableOf(text)), 60), "by heart");
        COMPARE_TEXT(noticesOf(example("moons"), 6), "");
    }

    void theWorkerReportsFailuresAndCancelsJobs()
    {
        Session session("cpu", 1);
        const QSignalSpy failures(&session, &Session::failed);
        session.send([](Workbench& other) { other.open({{.model = "no-such-model"}, {example("moons")}}); });
        QTRY_COMPARE_WITH_TIMEOUT(failures.size(), 1, hangMilliseconds);

        bool hasFinished = false;
        session.start("Waiting", [&](Workbench&, const StopToken& stop, const ReportProgress&) {
            for (int tick = 0; tick < 30'000; ++tick, QTest::qSleep(1))
                stop.check();
            return [&] { hasFinished = true; };
        });
        QTRY_VERIFY_WITH_TIMEOUT(session.frame()->activity == "Waiting", hangMilliseconds);
        session.cancelJobs();
        QTRY_VERIFY_WITH_TIMEOUT(session.frame()->upToDate, hangMilliseconds);
        QVERIFY(!hasFinished && failures.size() == 1);
    }

    void mailArrivesInOrderOnItsOwnersThreadOrNotAtAll()
    {
        std::vector<int> arrived;
        const std::thread::id owner = std::this_thread::get_id();
        std::optional<Mailbox> mailbox(std::in_place);
        const auto send = [&] {
            for (const int number : {1, 2, 3})
                mailbox->post([&, number] { arrived.push_back(std::this_thread::get_id() == owner ? number : 0); });
        };
        std::thread(send).join();
        QTRY_COMPARE_WITH_TIMEOUT(arrived, (std::vector{1, 2, 3}), hangMilliseconds);
        std::thread(send).join();
        mailbox.reset();
        QCoreApplication::processEvents();
        QCOMPARE(arrived.size(), 3U);
    }

    void otherSizesJoinTheShelfAndTheOpenRunStays()
    {
        bench().open({{.points = 12, .steps = 40, .allRows = false, .minGroup = 1}, {example("xor")}});
        bench().tryRuns(requestsOfOtherSizes(bench().run()));
        const Frame frame = settle();
        QCOMPARE(frame.main.snapshot->context.size(), 12);
        std::map<int, double> accuracies;
        for (const ShelvedRun& run : frame.shelf->runs) {
            QVERIFY(run.findings->data == frame.info->data);
            accuracies[run.findings->points().size()] = run.scores.classes().accuracy;
        }
        QCOMPARE(accuracies.size(), 5U);
        QVERIFY(accuracies.at(2) < 0.8 && accuracies.at(12) > 0.9);
    }

    void anEditedRunOnTheShelfIsNotForgotten()
    {
        bench().commit(bench().run().data(), withPinToggled(*bench().shown(), 3));
        Opening other = bench().opening();
        other.request.seed = 1;
        bench().open(other);
        QVERIFY(!bench().frame().unsaved);
        bench().openShelved(bench().frame().unsavedShelvedRun);
        QVERIFY(bench().frame().unsaved && bench().shown()->pinned[3]);
    }

    void aResetShelvesAnEditedRun()
    {
        bench().commit(bench().run().data(), withPinToggled(*bench().shown(), 3));
        bench().open(bench().opening());
        bench().openShelved(bench().frame().unsavedShelvedRun);
        QVERIFY(bench().shown()->pinned[3]);
    }

    void waitingRunsStayWithTheirTable()
    {
        bench().tryRuns(requestsOfOtherSizes(bench().run()));
        QCOMPARE_GT(bench().frame().waitingRuns, 0);
        bench().open({{}, {example("xor")}});
        QCOMPARE(bench().frame().waitingRuns, 0);
    }

    void undoBringsBackWhereThatRunWasSaved()
    {
        const Scratch scratch;
        bench().save(scratch.path("moons.icdrun"));
        bench().open({{}, {example("xor")}});
        COMPARE_TEXT(bench().frame().savePath, "");
        bench().save(scratch.path("xor.icdrun"));
        bench().undo();
        COMPARE_TEXT(bench().frame().savePath, scratch.path("moons.icdrun"));
        bench().redo();
        COMPARE_TEXT(bench().frame().savePath, scratch.path("xor.icdrun"));
    }

private:
    Workbench& bench() { return m_bench.value(); }

    Frame settle()
    {
        double wait = 0;
        while (std::isfinite(wait)) {
            QTest::qSleep(static_cast<int>(1000 * wait));
            wait = bench().work();
        }
        return bench().frame();
    }

    std::optional<Workbench> m_bench;
};

const bool isWorkbenchTestRegistered = registerTest<WorkbenchTest>();

} // namespace icd::test

#include "workbench_test.moc"
