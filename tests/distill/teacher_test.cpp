#include "core/base/random.h"
#include "core/distill/sizing.h"
#include "core/distill/speed.h"
#include "core/distill/teacher/teacher.h"
#include "core/learners/decision_tree.h"
#include "core/learners/extra_trees.h"
#include "core/learners/histogram_boosting.h"
#include "core/pipeline/export/assessment.h"
#include "tests/support/testing.h"

namespace icd::test {
namespace {

/// Class 1 where the first two columns have the same sign, but for a `noise` share of the rows.
Context quadrants(int count, double noise, std::uint64_t seed)
{
    Context rows = gaussianRows(count, 4, 2, seed);
    Random random(seed, Stream::Sample, 7);
    for (int row = 0; row < count; ++row)
        setClass(rows, row, (rows.features(row, 0) * rows.features(row, 1) > 0) != random.chance(noise) ? 1 : 0);
    return rows;
}

/// Four columns, of which the first shifts the odds a little.
std::shared_ptr<const Table> faintSignal(int rows)
{
    Random random(3, Stream::Sample);
    std::string text = "a,b,c,d,class\n";
    for (int row = 0; row < rows; ++row) {
        const bool isYes = random.chance(0.5);
        for (int column = 0; column < 4; ++column)
            text += decimalText(random.normal() + (column == 0 && isYes ? 1 : 0), 3) + ",";
        text += isYes ? "yes\n" : "no\n";
    }
    return std::make_shared<const Table>(tableOf(text));
}

} // namespace

class TeacherTest : public QObject {
    Q_OBJECT

private slots:
    void onlyTheLargestOfTheDearSizesIsTried()
    {
        QCOMPARE(sizeAfter(36, 1000), 108);
        QCOMPARE(sizeAfter(108, 200), 200);
        QCOMPARE(sizeAfter(324, 1000), 1000); // Not 972 first.
    }

    void bothKindsOfTreesFindAnInteraction()
    {
        const Context training = quadrants(1500, 0.05, 0);
        const Context fresh = quadrants(500, 0, 2);
        const BoostedTrees boosted = fitHistogramBoosting(training, quadrants(300, 0.05, 1), 0, {}, {});
        QCOMPARE_GT(score(boosted.predict(fresh.features, {}), fresh.labels).classes().accuracy, 0.95);
        QCOMPARE_GT(scoreClasses(extraTreesAnswers(training, fresh.features, 0, {}), fresh.labels.classes()).accuracy,
                    0.9);
    }

    void mixupRowsStayAmongTheRealOnesAndKeepTheirFlags()
    {
        Context training = quadrants(300, 0.1, 0);
        training.features.col(3) = (training.features.col(3).array() > 0).cast<float>();
        const Teacher teacher = fitTeacher({training, training.head(50)}, kernel().model, 0, {}, {});
        const Matrix& rows = teacher.learnt.rows;
        QCOMPARE_GT(rows.rows(), 3000);
        QVERIFY((rows.col(3).array() == 0 || rows.col(3).array() == 1).all());
        QVERIFY(rows.colwise().maxCoeff() == training.features.colwise().maxCoeff());
        QCOMPARE_LT((teacher.learnt.targets.rowwise().sum().array() - 1).abs().maxCoeff(), 1e-4F);
    }

    void aSmallTableIsNotLearntByHeart()
    {
        const auto lossOf = [](bool taught) {
            RunSetup setup = runOf(faintSignal(300), kernel(), {.points = 100, .steps = 150, .patience = 0}).setup();
            setup.teacher = taught ? nullptr : std::make_shared<const Teacher>();
            Run run(setup, kernel());
            proceed(run);
            const Dataset fresh = makeDataset(faintSignal(3000), 0, kernel().model.info());
            return kernel().model.score(run.history().last()->context, fresh.training).loss();
        };
        const double taught = lossOf(true);
        QCOMPARE_LT(taught, std::log(2.0));
        QCOMPARE_LT(taught, lossOf(false) - 0.1);
    }

    void aSimpleTableGetsFewPointsAndIsToldSo()
    {
        Run run = runOf(faintSignal(3000), kernel(), {.steps = 30});
        proceed(run);
        QCOMPARE_LT(run.settings().points, 120);
        QCOMPARE(run.best().context.size(), run.settings().points);
        QCOMPARE(run.closingNotes().front().code, "points-chosen");
    }

    void eachRowVotesMostForItsOwnClass()
    {
        Run run = runOf(example("orchard"), kernel(), {.points = 30, .steps = 60, .rate = 0.3});
        proceed(run);
        const Context& points = run.history().last()->context;
        const Matrix votes = points.labels.targets() + points.parameters.labelShifts;
        QCOMPARE_GT(points.parameters.labelShifts.cwiseAbs().maxCoeff(), 0.5F);
        for (int row = 0; row < points.size(); ++row)
            QCOMPARE(votes(row, points.labels.stratum(row)), votes.row(row).maxCoeff());
    }

    void aRunThatGainedNothingSaysSoFirst()
    {
        const Run run = runOf(example("orchard"), kernel(), {.points = 12, .steps = 0});
        QCOMPARE(exportBestStep(run).written.notes.front().code, "no-gain");
    }
};

const bool isTeacherTestRegistered = registerTest<TeacherTest>();

} // namespace icd::test

#include "teacher_test.moc"
