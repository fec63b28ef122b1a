#include "core/base/metrics/calibration.h"
#include "core/base/metrics/uncertainty.h"
#include "core/base/random.h"
#include "core/desktop/session/analysis.h"
#include "core/pipeline/explain/effects.h"
#include "core/pipeline/explain/point_summaries.h"
#include "tests/support/testing.h"

namespace icd::test {
namespace {

Matrix normalRows(int rows, int columns, std::uint64_t seed)
{
    Random random(seed, Stream::Sample);
    return Matrix::NullaryExpr(rows, columns, [&] { return static_cast<float>(random.normal()); });
}

/// Two classes, of which the second has the probability that `rule` gives.
Predict predictionBy(const std::function<float(const Eigen::RowVectorXf&)>& rule)
{
    return [rule](const Matrix& rows, const StopToken&) {
        Matrix answers(rows.rows(), 2);
        for (Eigen::Index row = 0; row < rows.rows(); ++row)
            answers.row(row) << 1 - rule(rows.row(row)), rule(rows.row(row));
        return Answers::ofClasses(answers);
    };
}

/// Two wide columns of noise hide a ring, around a disc, in two narrow ones.
Dataset hiddenRing()
{
    const Matrix noise = normalRows(900, 6, 3);
    std::string text = "a,b,c,d,x,y,class\n";
    for (const auto& row : noise.rowwise())
        text += fmt::format("{},{},{},{},{},{}{}", row[0], row[0] + 0.3F * row[1], row[2], row[2] + 0.3F * row[3],
                            row[4], row[5], std::hypot(row[4], row[5]) > 1.2F ? ",ring\n" : ",disc\n");
    return makeDataset(std::make_shared<const Table>(tableOf(text)), 0, kernel().model.info());
}

} // namespace

/// Explanations and projections, where the true answer is known.
class ExplainTest : public QObject {
    Q_OBJECT

private slots:
    void theEffectsOfASumAreItsTerms()
    {
        const Predict sum = predictionBy([](const auto& row) { return 0.5F + 0.1F * row[0] - 0.05F * row[2]; });
        const RowEffects found = effectsAt(sum, {Matrix::Zero(7, 3), {}}, {}, Eigen::RowVector3f(3, 9, 2));
        QVERIFY(found.predicted == 1 && found.baseValue == 0.5F);
        QCOMPARE_LT(largestDifference(found.effects, Matrix{{0.3F, 0.0F, -0.1F}}), 1e-6F);
    }

    void twoColumnsThatActOnlyTogetherShareTheEffect()
    {
        const Predict both = predictionBy([](const auto& row) { return row[0] > 0 && row[3] > 0 ? 0.9F : 0.1F; });
        const RowEffects found = effectsAt(both, {Matrix::Zero(7, 5), {}}, {}, Eigen::RowVectorXf::Ones(5));
        QCOMPARE_LT(largestDifference(found.effects, Matrix{{0.4F, 0.0F, 0.0F, 0.4F, 0.0F}}), 1e-6F);
    }

    void effectsLeadFromTheBaselineToTheProbability()
    {
        for (const int columns : {1, 4, 700}) { // The last takes several passes.
            const Predict bent = predictionBy([](const auto& row) { return 1 / (1 + std::exp(row[0] * row.mean())); });
            const RowEffects found = effectsAt(bent, {normalRows(30, columns, 1), {}}, {}, normalRows(1, columns, 2));
            QCOMPARE_LT(std::abs(found.baseValue + found.effects.sum() - found.explained()), 1e-4F);
        }
    }

    void picturesAreFoundOnlyWhereThereAreSome()
    {
        const auto pixelsOf = [](const Table& table) {
            return Pixels(makeDataset(std::make_shared<const Table>(table), 0, kernel().model.info()));
        };
        QCOMPARE(pixelsOf(*example("signs")).guessedWidth(), 8);
        QCOMPARE(pixelsOf(*example("orchard")).guessedWidth(), 0);

        // A border that is always blank is no feature, but keeps its place. Unrelated columns are no picture.
        const Matrix noise = normalRows(200, 64, 0);
        for (const bool isNoise : {false, true}) {
            Table table = *example("signs", 200);
            for (int pixel = 0; pixel < 64; ++pixel) {
                if (isNoise || pixel == 0)
                    table.columns[pixel].numbers = std::make_shared<const std::vector<double>>(
                        isNoise ? std::vector<double>(noise.col(pixel).begin(), noise.col(pixel).end())
                                : std::vector<double>(200));
            }
            const Pixels pixels = pixelsOf(table);
            QVERIFY(pixels.count() == 64 && pixels.featureAt(1) == (isNoise ? 1 : 0));
            QCOMPARE(pixels.guessedWidth(), isNoise ? 0 : 8);
        }
    }

    void theClearestProjectionFindsClassesThatTheVarianceHides()
    {
        const Dataset data = hiddenRing();
        const Plane plane = makeOverview(data).clearestProjection;
        QCOMPARE(plane.kind(), Plane::Kind::Separating);
        for (const int axis : {0, 1})
            QCOMPARE_GT(plane.weights(axis).tail(2).norm(), 0.9F);
        QCOMPARE_LT(largestDifference(plane.place(plane.lift(Matrix{{2.0F, -1.0F}})), Matrix{{2.0F, -1.0F}}), 1e-4F);
    }

    void aMapFromNearbyRowsAgreesWhereASliceDoesNot()
    {
        const Dataset data = hiddenRing();
        const Overview overview = makeOverview(data);
        const Predict bySecond = predictionBy([](const auto& row) { return row[1] > 0.1F ? 0.9F : 0.1F; });
        ViewRequest view;
        view.plane = overview.planeOf(0, 2); // The second column is hidden, but goes with the first.
        view.region = {-9, 9, -9, 9};
        const DecisionMap nearby = mapOfView(bySecond, overview, view, {}, liveMap, {});
        QCOMPARE(nearby.checkedRows, data.test.size());
        QCOMPARE_GT(nearby.agreeingRows, 0.85 * nearby.checkedRows);
        QVERIFY(nearby.presence.front() == 0 && nearby.presence[nearby.presence.size() / 2] == 1);
        for (const Polyline& line : nearby.boundary)
            QCOMPARE_LT(line.front().norm(), 5.0F);
        view.slices = true;
        QCOMPARE_LT(mapOfView(bySecond, overview, view, {}, liveMap, {}).agreeingRows, 0.7 * nearby.checkedRows);
    }

    void aNeighbourMapPutsNewRowsAmongTheirOwnKind()
    {
        const Matrix centres = 1.2F * normalRows(12, 30, 0);
        const auto around = [&](int count, std::uint64_t seed) {
            Matrix rows = 0.5F * normalRows(count, 30, seed);
            for (int row = 0; row < count; ++row)
                rows.row(row) += centres.row(row % 12);
            return rows;
        };
        const Plane plane = Plane::ofNeighbours(around(360, 1));
        const Eigen::MatrixXi nearest = nearestAmong(plane.place(around(60, 2)), plane.place(around(360, 1)), 1);
        for (int row = 0; row < 60; ++row)
            QCOMPARE(nearest(row, 0) % 12, row % 12);
    }

    void categoriesAreScatteredButStayInTheirLanes()
    {
        const Dataset data = makeDataset(example("orchard"), 0, kernel().model.info());
        const Overview overview = makeOverview(data);
        const Matrix offsets =
            overview.trainingOn(overview.planeOf(7, 0)) - overview.planeOf(7, 0).place(overview.training.features);
        const double widest = offsets.col(0).cwiseAbs().maxCoeff() * data.encoding.features[7].scale;
        QVERIFY(widest > 0.2 && widest < 0.5 && offsets.col(1).isZero(0));
    }

    void aDecisionTakesTheCheapestClassOrItsThreshold()
    {
        const Matrix two{{0.9F, 0.1F}, {0.8F, 0.2F}, {0.4F, 0.6F}};
        const Decision costly{.costs = Matrix{{0.0F, 1.0F}, {5.0F, 0.0F}}};
        QCOMPARE(costly.classesFor(two), (std::vector{0, 1, 1}));
        QCOMPARE(costly.totalCost(Eigen::MatrixXi{{7, 2}, {3, 9}}), 17.0);
        QCOMPARE((Decision{1, 0.2}).classesFor(two), (std::vector{0, 1, 1}));
        QCOMPARE((Decision{0, 0.85}).classesFor(two), (std::vector{0, 1, 1}));

        Matrix many = normalRows(300, 4, 0).array().exp();
        many.array().colwise() /= many.rowwise().sum().array().eval();
        Matrix costs = normalRows(4, 4, 1).cwiseAbs();
        costs.diagonal().setZero();
        for (const Decision& decision : {Decision(), Decision{2, 0.15}, Decision{0, 0.7}, Decision{.costs = costs}})
            QCOMPARE(predictedClasses(decision.support(many)), decision.classesFor(many));
    }

    void calibrationShowsOverconfidence()
    {
        Matrix stated = Matrix::Constant(100, 2, 0.05F);
        stated.col(1).setConstant(0.95F);
        std::vector<int> labels(100);
        std::fill_n(labels.begin(), 60, 1);
        const std::vector<CalibrationBin> bins = calibrationOf(stated, labels);
        QVERIFY(bins.size() == 1 && std::abs(bins[0].stated - 0.95) < 1e-6 && bins[0].observed == 0.6);
        const auto [low, high] = intervalOfShare(bins[0].observed, static_cast<double>(bins[0].rows.size()));
        QVERIFY(std::abs(low - 0.502) < 1e-3 && std::abs(high - 0.691) < 1e-3); // Wilson's, for 60 of 100.
    }
};

const bool isExplainTestRegistered = registerTest<ExplainTest>();

} // namespace icd::test

#include "explain_test.moc"
