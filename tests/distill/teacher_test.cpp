#include "core/base/folds.h"
#include "core/base/random.h"
#include "core/distill/speed.h"
#include "core/distill/teacher/teacher.h"
#include "core/learners/ensemble/category_statistics.h"
#include "core/learners/ensemble/embedding_network.h"
#include "core/learners/ensemble/extra_trees.h"
#include "core/learners/ensemble/oblivious_boosting.h"
#include "core/learners/ensemble/stacking.h"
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
    void eachMemberFindsAnInteraction()
    {
        const Context training = quadrants(1500, 0.05, 0);
        const Context watched = quadrants(300, 0.05, 1);
        const Context fresh = quadrants(500, 0, 2);
        const Fold fold{training.followedBy(watched).followedBy(fresh).features, std::vector<int>(4), training.labels,
                        watched.labels};
        const auto accuracyOf = [&](const Matrix& outputs, float middle) {
            return ((outputs.bottomRows(500).array() > middle) == (outputTargets(fresh.labels).array() > 0))
                .cast<double>()
                .mean();
        };
        QCOMPARE_GT(accuracyOf(boostedOutputs(fold, {}), 0), 0.95);
        QCOMPARE_GT(accuracyOf(perceptronOutputs(fold, {}), 0), 0.95);
        QCOMPARE_GT(accuracyOf(extraTreesMeans(fold, {}), 0.5F), 0.9);
    }

    void aCategorysStatisticNeverHoldsItsOwnRowsLabel()
    {
        Random random(0, Stream::Sample);
        Matrix codes(400, 1);
        std::vector<int> labels(400);
        for (int row = 0; row < 400; ++row)
            std::tie(codes(row), labels[row]) = std::pair(static_cast<float>(row % 200), random.below(2));
        const auto statisticOfRow = [&](int row) {
            return withCategoriesAsNumbers({codes, {200}, {labels, 2}, {}}, CategoryUse::Splits)(row, 0);
        };
        int movedByOthers = 0;
        for (int row = 0; row < 20; ++row) {
            const std::array before{statisticOfRow(row), statisticOfRow(row + 200)};
            labels[row] = 1 - labels[row];
            QCOMPARE_LT(std::abs(statisticOfRow(row) - before[0]), 0.05F);
            movedByOthers += std::abs(statisticOfRow(row + 200) - before[1]) > 1 ? 1 : 0;
        }
        QCOMPARE_GT(movedByOthers, 3);
    }

    void aStackIgnoresAMemberThatIsNoise()
    {
        const Context rows = quadrants(2000, 0.1, 0);
        const Matrix telling = rows.features.col(0).cwiseProduct(rows.features.col(1)).cwiseSign();
        const Stack stack = fitStack({telling, rows.features.col(2)}, rows.labels);
        QCOMPARE_LT(std::abs(stack.weights[0] - std::log(9.0F)), 0.4F);
        QCOMPARE_LT(stack.weights[1], 0.15F);
    }

    void foldsKeepGroupsWholeAndClassesEven()
    {
        for (int seed = 0; seed < 20; ++seed) {
            Random random(seed, Stream::Sample);
            std::vector<int> classes(600);
            std::vector<int> groups(600);
            for (int row = 0; row < 600; ++row)
                std::tie(classes[row], groups[row]) =
                    std::pair(random.chance(0.1) ? 1 : 0, row < 150 ? -1 : random.below(200));
            const std::vector<int> folds = foldsOf({classes, 2}, groups, 5);
            std::map<int, int> foldOfGroup{{-1, -1}}; // Too large for any.
            Eigen::ArrayXi rare = Eigen::ArrayXi::Zero(6);
            for (int row = 0; row < 600; ++row) {
                QCOMPARE(foldOfGroup.try_emplace(groups[row], folds[row]).first->second, folds[row]);
                rare[folds[row] + 1] += classes[row];
            }
            QCOMPARE_LE(rare.tail(5).maxCoeff() - rare.tail(5).minCoeff(), 2);
        }
    }

    void mixupRowsStayAmongTheRealOnesAndKeepTheirFlags()
    {
        Context training = quadrants(300, 0.1, 0);
        training.features.col(3) = (training.features.col(3).array() > 0).cast<float>();
        const Teacher teacher = fitTeacher({training, training.head(50)}, {Effort::Draft}, {});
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
        QCOMPARE(exportRun(run).written.notes.front().code, "no-gain");
    }
};

const bool isTeacherTestRegistered = registerTest<TeacherTest>();

} // namespace icd::test

#include "teacher_test.moc"
