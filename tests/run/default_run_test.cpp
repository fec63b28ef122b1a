#include "core/base/random.h"
#include "core/desktop/session/edits.h"
#include "core/desktop/session/workbench.h"
#include "core/distill/sizing.h"
#include "core/pipeline/saving/run_file.h"
#include "core/serving/export/export.h"
#include "tests/support/testing.h"

#include <thread>

namespace icd::test {
namespace {

/// Three uniform columns, a row's number as `day`, and the label that `labelOf` gives to those.
std::shared_ptr<const Table>
tableBy(int rows, const std::function<std::string(const Eigen::Array4d&, Random&)>& labelOf, std::uint64_t seed = 0)
{
    Random random(seed, Stream::Sample);
    std::string text = "a,b,c,day,target\n";
    for (int row = 0; row < rows; ++row) {
        const Eigen::Array4d cells{random.uniform(), random.uniform(), random.uniform(), row + random.uniform()};
        text += fmt::format("{:.3f},{:.3f},{:.3f},{:.2f},{}\n", cells[0], cells[1], cells[2], cells[3],
                            labelOf(cells, random));
    }
    return std::make_shared<const Table>(tableOf(text, {.columns = {.roles = {{"day", Role::Numeric}}}}));
}

std::string slopedClass(const Eigen::Array4d& cells, Random& random)
{
    return random.chance(0.15 + 0.7 * cells[0]) ? "yes" : "no";
}

Run concludedRun(std::shared_ptr<const Table> table, Request request)
{
    request.allRows = true;
    Run run = runOf(std::move(table), vote(), request);
    proceed(run);
    return run;
}

} // namespace

/// What a run with no options does: vote, its size, and learning from every row.
class DefaultRunTest : public QObject {
    Q_OBJECT

private slots:
    void voteIsChosenForTheBestRecipeBeyondTwoFeatures()
    {
        const Inputs wide{example("orchard")};
        COMPARE_TEXT(modelFor(Request(), wide), "vote");
        COMPARE_TEXT(modelFor(Request(), {example("moons")}), "mini");
        COMPARE_TEXT(modelFor(Request{.recipe = Recipe::Paper}, wide), "kernel");
        COMPARE_TEXT(modelFor(Request{.portable = true}, wide), "kernel");
        VERIFY_MENTIONS(refusal([&] { runOf(wide.table, vote(), {.model = "vote", .recipe = Recipe::Paper}); }),
                        "frozen network");
        COMPARE_TEXT(runOf(wide.table, vote()).baselineModel().name, "kernel");
    }

    void theSearchGoesOnInOneDirection()
    {
        QCOMPARE(sizeToTry(100, 0.1F, 100, 1000, 2), 200);
        QCOMPARE(sizeToTry(100, 0.001F, 100, 1000, 2), 50);
        QCOMPARE(sizeToTry(50, 0.1F, 100, 1000, 2), 25);
        QVERIFY(!sizeToTry(200, 0.001F, 100, 1000, 2) && !sizeToTry(800, 0.1F, 100, 1000, 2));
        QVERIFY(!sizeToTry(50, 0.001F, 100, 1000, 26));
    }

    void aSimpleTableIsPrunedAndResumesAnywhere()
    {
        const Scratch scratch;
        Run run = runOf(tableBy(600, slopedClass), vote());
        const auto saveWhilePruning = [&](const Run& now) {
            if (now.history().last()->context.size() > 25 &&
                now.history().last()->context.size() < now.history().at(0)->context.size())
                saveRun(now.saved(), scratch.path("half.icdrun"));
            return true;
        };
        proceed(run, {.afterStep = saveWhilePruning, .seesEveryStep = true});
        QCOMPARE_LE(run.points(), 25);
        COMPARE_TEXT(run.closingNotes().front().code, "points-chosen");
        QVERIFY(run.settings().minutes == 0 && !run.distiller().schedule().hurried);

        // Unwatched.
        Run resumed(loadRun(scratch.path("half.icdrun")), vote());

        proceed(resumed);
        COMPARE_TEXT(exportRun(resumed).written.files.csv, exportRun(run).written.files.csv);
    }

    void aTableWithMuchDetailGrows()
    {
        const auto table = tableBy(1000, [](const Eigen::Array4d& cells, Random&) {
            return fmt::format("{:.3f}", std::sin(25 * cells[0] * cells[1]));
        });
        RunSetup setup = runOf(table, vote()).setup();
        setup.settings.points = 10;
        Run run(setup, vote());
        proceed(run, {.afterStep = [](const Run& now) { return now.points() < 40; }});
        QCOMPARE_GE(run.points(), 40);
    }

    void aSmallTableIsCrossValidatedAndItsExportReadsBack()
    {
        const Run run = concludedRun(example("orchard", 300), {.points = 12, .steps = 20});
        const Result made = exportRun(run);
        QVERIFY(made.isOfAllRows && made.folds == 5 && made.scoredRows == 300);
        QCOMPARE_GT(made.distilled.primary(), made.random.primary());
        VERIFY_MENTIONS(made.verdictText(), "the teacher");
        QCOMPARE(Json::parse(made.written.files.sideFile)["version"].get<int>(), 4);

        const Matrix& rows = run.data()->test.features;
        const Matrix shown = vote().model.prepare(run.best().context).answers(rows).outputs();
        const Predictor read(parseExport(made.written.files, "out.csv"), vote());
        QCOMPARE_LT(largestDifference(read.answers(rows).outputs(), shown), 1e-3F);

        const Scratch scratch;
        saveRun(run.saved(), scratch.path("whole.icdrun"));
        const Run reopened(loadRun(scratch.path("whole.icdrun")), vote());
        QVERIFY(!reopened.needsConcluding() && reopened.best().context == run.best().context);
        QVERIFY(reopened.best().twin == run.best().twin);
    }

    void noScoreComesFromRowsThatWereLearnt()
    {
        const auto noise =
            tableBy(300, [](const Eigen::Array4d&, Random& random) { return random.chance(0.5) ? "yes" : "no"; });
        const Result made = exportRun(concludedRun(noise, {.points = 60, .steps = 20}));
        QCOMPARE_LT(made.distilledIntervals.low.primary(), 0.5);
        QCOMPARE_LT(made.teacher->primary(), 0.58);
    }

    void theLatestRowsAreLearntButNotScored()
    {
        const auto table = tableBy(500, [](const Eigen::Array4d& cells, Random& random) {
            return fmt::format("{:.3f}", cells[0] + (cells[3] > 410 ? 5 : 0) + 0.1 * random.normal());
        });
        const Run run = concludedRun(table, {.split = {.order = "day"}, .points = 16, .steps = 50});
        const Result made = exportRun(run);
        QVERIFY(made.isOfOthers && made.folds == 0);
        QCOMPARE_GT(made.distilled.numbers().rmse, 3);
        QCOMPARE_LT(run.test(made.written.points).numbers().rmse, 0.5);
    }

    void aTableOfCodesGivesNoCopiesOfItsRows()
    {
        Random random(0, Stream::Sample);
        std::string text = "a,b,c,d,class\n";
        for (int row = 0; row < 300; ++row)
            text += fmt::format("a{},b{},c{},d{},k{}\n", row % 30, random.below(30), random.below(30), random.below(30),
                                row % 2);
        const Run run = runOf(std::make_shared<const Table>(tableOf(text)), vote(), {.points = 20, .steps = 0});
        QCOMPARE(exportRun(run).closeness.copies, 0);
    }

    void theUsersTestRowsAreScoredButNeverLearnt()
    {
        const Scratch scratch;
        const auto exportBeside = [&](const std::string& labels) {
            std::string text = "a,b,c,day,target\n";
            for (int row = 0; row < 30; ++row)
                text += fmt::format("{},0.5,0.5,9,{}\n", row / 30.0, labels.at(row / 15) == 'y' ? "yes" : "no");
            return exportRun(concludedRun(tableBy(100, slopedClass),
                                          {.split = {.test = scratch.write("t.csv", text)}, .points = 6, .steps = 10}));
        };
        const Result right = exportBeside("ny");
        const Result wrong = exportBeside("yn");
        COMPARE_TEXT(right.written.files.csv, wrong.written.files.csv);
        QVERIFY(right.isOfAllRows && !right.isOfOthers && right.distilled.primary() > 0.9 &&
                wrong.distilled.primary() < 0.1);
    }

    void intervalsHoldTheirShareOfNewRows()
    {
        const auto labelOf = [](const Eigen::Array4d& cells, Random& random) {
            return fmt::format("{:.3f}", 3 * cells[0] + (0.1 + cells[1]) * random.normal());
        };
        const FittedContext written =
            exportRun(concludedRun(tableBy(400, labelOf), {.points = 12, .steps = 30})).written;
        const LabelledRows fresh = encodeRows(*tableBy(400, labelOf, 1), written.encoding, indices(400));
        QCOMPARE_LT(std::abs(vote().model.score(written.points, fresh).numbers().coverage - usualInterval), 0.07);
    }

    void theWindowShowsWhatItExportsAndScoresItsTwin()
    {
        Workbench bench("cpu", [](const Note&) {});
        bench.open({{.points = 9, .steps = 10}, {example("orchard", 150)}});
        bench.setSpeed(1e6);
        const auto settle = [&] {
            while (std::isfinite(bench.work()))
                std::this_thread::sleep_for(std::chrono::milliseconds(1));
            return bench.frame().main.evaluation->scores.loss();
        };
        bench.play();
        const double loss = settle();
        const Snapshot shown = *bench.shown();
        const Run& run = bench.run();
        QVERIFY(shown.twin && shown.context == run.best().context && shown.context != shown.twin);
        QCOMPARE(loss, run.test(*shown.twin).loss());

        const int label = (shown.context.labels.stratum(0) + 1) % 3;
        bench.commit(run.data(), withPointAdded(shown, shown.context.features.row(0), label));
        const double edited = settle();
        QVERIFY(bench.shown()->context.without(9) == shown.context && bench.shown()->twin->size() == 10);
        QVERIFY(edited != loss && edited == run.test(*bench.shown()->twin).loss());
        bench.undo();
        QCOMPARE(settle(), loss);
    }
};

const bool isDefaultRunTestRegistered = registerTest<DefaultRunTest>();

} // namespace icd::test

#include "default_run_test.moc"
