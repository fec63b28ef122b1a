#include "core/base/neighbours.h"
#include "core/desktop/geometry/decision_map.h"
#include "core/distill/speed.h"
#include "tests/support/testing.h"

namespace icd::test {
namespace {

Matrix insideUnitCircle(const Matrix& positions)
{
    const Eigen::ArrayXf logits = 8 * (1 - positions.rowwise().norm().array());
    Matrix probabilities(positions.rows(), 2);
    probabilities << 1 / (1 + logits.exp()), 1 / (1 + (-logits).exp());
    return probabilities;
}

} // namespace

class GeometryTest : public QObject {
    Q_OBJECT

private slots:
    void refinesOnlyNearTheBoundary()
    {
        const DecisionMap map = computeMap(insideUnitCircle, {-2, 2, -1.5F, 2.5F}, {513, 20'000});
        QCOMPARE_LT(map.queries, 513 * 513 / 20);
        QCOMPARE(map.boundary.size(), 1U);
        QVERIFY(map.boundary[0].front() == map.boundary[0].back());
        for (const Eigen::Vector2f& corner : map.boundary[0])
            QCOMPARE_LT(std::abs(corner.norm() - 1), 0.002F);
        QCOMPARE(map.classAt(0, -0.9F), 1);
        QCOMPARE(map.classAt(0, 1.1F), 0);
    }

    void asksNothingMoreWhereInterpolationIsExact()
    {
        const auto parabola = [](const Matrix& positions) {
            const Eigen::ArrayXf logits = positions.col(1).array() - positions.col(0).array().square();
            Matrix probabilities(positions.rows(), 2);
            probabilities << 1 / (1 + logits.exp()), 1 / (1 + (-logits).exp());
            return probabilities;
        };
        const DecisionMap map = computeMap(parabola, {-2, 2, -2, 2}, sharpMap);
        QCOMPARE(map.queries, 33 * 33);
        for (const Eigen::Vector2f& corner : map.boundary.at(0))
            QCOMPARE_LT(std::abs(corner.y() - corner.x() * corner.x()), 1e-4F);
        QCOMPARE_LT(std::abs(map.margin[256] - std::tanh(1.0F)), 1e-5F); // At (0, -2).
    }

    void keepsToItsBudget()
    {
        int asked = 0;
        const auto counting = [&](const Matrix& positions) {
            asked += static_cast<int>(positions.rows());
            return insideUnitCircle(positions);
        };
        const DecisionMap map = computeMap(counting, {-2, 2, -2, 2}, {129, 250});
        QVERIFY(asked == map.queries && asked > 81 && asked <= 250);
        QCOMPARE(map.side, 129);
        for (const Eigen::Vector2f& corner : map.boundary.at(0))
            QCOMPARE_LT(std::abs(corner.norm() - 1), 0.03F);
    }

    void separatesTenClasses()
    {
        const Matrix centres = gaussianRows(10, 2, 10, 4).features;
        const auto byNearestCentre = [&](const Matrix& positions) {
            Matrix weights(positions.rows(), 10);
            for (int label = 0; label < 10; ++label)
                weights.col(label) =
                    (-(positions.rowwise() - centres.row(label)).rowwise().squaredNorm()).array().exp();
            return Matrix(weights.array().colwise() / weights.rowwise().sum().array());
        };
        const DecisionMap map = computeMap(byNearestCentre, regionAround(centres), {257, 8000});
        for (int label = 0; label < 10; ++label)
            QCOMPARE(map.classAt(centres(label, 0), centres(label, 1)), label);
        for (const Polyline& line : map.boundary) {
            const std::vector<Neighbour> nearest = nearestRows(Matrix{{line[0].x(), line[0].y()}}, centres, 2);
            QCOMPARE_LT(nearest[1].distance - nearest[0].distance, 0.03F);
        }
    }

    void principalComponentsFindTheLongAxis()
    {
        Context rows = gaussianRows(500, 3, 2, 0);
        rows.features.col(2) = rows.features.col(0) * 3;
        const Plane plane = Plane::ofPrincipalComponents(rows.features);
        QCOMPARE_LT(largestDifference(plane.lift(Matrix{{std::sqrt(10.0F), 0.0F}}), Matrix{{1.0F, 0.0F, 3.0F}}), 0.1F);
        QVERIFY(plane.hidesColumns() && plane.varianceShare(0) > 0.85F);
        rows.features.row(0) = plane.lift(Matrix{{2.0F, -1.0F}});
        QCOMPARE_LT(largestDifference(plane.project(rows).row(0), Matrix{{2.0F, -1.0F}}), 1e-5F);
    }

    void principalComponentsAreFoundAmongManyColumns()
    {
        Matrix rows = gaussianRows(400, 120, 2, 0).features;
        rows.col(77) *= 9;
        rows.col(5) *= 6;
        const Plane plane = Plane::ofPrincipalComponents(rows);
        QCOMPARE_GT(std::abs(plane.lift(Matrix{{1.0F, 0.0F}})(0, 77)), 0.98F);
        QCOMPARE_GT(std::abs(plane.lift(Matrix{{0.0F, 1.0F}})(0, 5)), 0.98F);
        QCOMPARE_LT(std::abs(plane.varianceShare(0) - 81.0F / (118 + 81 + 36)), 0.04F);
    }

    void oneColumnTwiceGivesLanes()
    {
        const Plane line = Plane::ofColumns(1, 1, 2);
        const Context rows = gaussianRows(30, 2, 3, 0);
        const Matrix positions = line.project(rows);
        QVERIFY(line.isLine() && line.hidesColumns() && positions.col(0) == rows.features.col(1));
        for (int row = 0; row < rows.size(); ++row)
            QCOMPARE(std::lround(positions(row, 1)), rows.labels.stratum(row));
        QVERIFY(line.lift(Matrix{{2.0F, 7.0F}}) == Matrix({{0.0F, 2.0F}}));
    }

    void distancesAreExact()
    {
        const Matrix rows = gaussianRows(1300, 4, 2, 0).features;
        Matrix points = gaussianRows(3, 4, 2, 1).features;
        points.row(1) = rows.row(1299);
        const std::vector<float> distances = distancesToNearest(points, rows);
        QCOMPARE(distances[1], 0.0F);
        QCOMPARE(distances[2], (rows.rowwise() - points.row(2)).rowwise().norm().minCoeff());
    }
};

const bool isGeometryTestRegistered = registerTest<GeometryTest>();

} // namespace icd::test

#include "geometry_test.moc"
