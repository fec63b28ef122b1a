#include "core/base/random.h"
#include "core/distill/speed.h"
#include "core/nn/architectures/vote/vote.h"
#include "core/simd/path.h"
#include "tests/model/tensor_checks.h"
#include "tests/support/testing.h"

namespace icd::test {
namespace {

/// A number, a few categories, and many with a place for the unknown.
constexpr std::array<PlaceGrid, 3> votingGrids{{{7, -1.5F, 0.5F}, {3, -1.1F, 1, true}, {21, -2.1F, 0.25F, true, true}}};

Matrix normalCells(int rows, int columns, std::uint64_t seed)
{
    return gaussianRows(rows, columns, 2, seed).features;
}

/// With no classes, its label is a number.
Context randomVoters(int points, int classes)
{
    Context context = gaussianRows(points, 3, std::max(2, classes), 1);
    ContextParameters& parameters = context.parameters;
    parameters.grids = {votingGrids.begin(), votingGrids.end()};
    parameters.labelShifts = normalCells(points, std::max(2, classes) + voteHeads, 2);
    parameters.columnWeights = 0.4F * normalCells(4 + 7 + 3 + 21, voteHeads, 3);
    if (classes > 0) {
        parameters.classOffsets = normalCells(1, classes, 4);
        return context;
    }
    const Matrix numbers = normalCells(points, 1, 5);
    context.labels = {std::vector(numbers.data(), numbers.data() + points), LabelScale()};
    parameters.labelKnots = {-20, 20};
    return context;
}

Matrix votedRows(int count)
{
    Matrix rows = 1.3F * normalCells(count, 3, 6);
    rows.col(2).head(count / 4).setZero();
    return rows;
}

Eigen::Array3d seenByOneHead(const Eigen::RowVector3f& row, const Matrix& weights, int head)
{
    Eigen::Array3d seen;
    for (int column = 0, start = 4; column < 3; start += votingGrids.at(column++).knots) {
        const PlaceGrid& grid = votingGrids.at(column);
        double place =
            std::clamp<double>((row[column] - grid.first) / grid.spacing, 0, grid.knots - (grid.placesUnknown ? 2 : 1));
        place = grid.placesUnknown && row[column] == 0 ? grid.knots - 1 : place;
        double bend = 0;
        for (int knot = 0; knot < grid.knots; ++knot)
            bend += std::max(0.0, 1 - std::abs(place - knot)) * weights(start + knot, head);
        seen[column] = std::exp(weights(column, head)) * (bend + (grid.isCategory ? 0 : row[column]));
    }
    return seen;
}

/// The formula of vote.h, term by term.
Eigen::RowVectorXd outputsByTheFormula(const Context& context, const Eigen::RowVector3f& row)
{
    const Matrix& weights = context.parameters.columnWeights;
    const Matrix& own = context.parameters.labelShifts;
    const Eigen::Index outputs = own.cols() - voteHeads;
    const Eigen::MatrixXd votes = (plainVotes(context.labels) + own.leftCols(outputs)).cast<double>();
    Eigen::RowVectorXd sum = Eigen::RowVectorXd::Zero(outputs);
    for (int head = 0; head < voteHeads; ++head) {
        Eigen::RowVectorXd attention(context.size());
        for (int point = 0; point < context.size(); ++point) {
            const Eigen::Array3d apart =
                seenByOneHead(row, weights, head) - seenByOneHead(context.features.row(point), weights, head);
            attention[point] = std::exp(own(point, outputs + head) - apart.square().sum() / 2);
        }
        sum += std::exp(weights(3, head)) / voteHeads * attention * votes / attention.sum();
    }
    return sum;
}

} // namespace

class VoteTest : public QObject {
    Q_OBJECT

private slots:
    void everyPathGivesTheFormula()
    {
        const Matrix rows = votedRows(70);
        for (const int classes : {0, 2, 11}) {
            const Context context = randomVoters(13, classes);
            Matrix expected(rows.rows(), std::max(1, classes));
            for (int row = 0; row < rows.rows(); ++row) {
                const Eigen::RowVectorXf outputs = outputsByTheFormula(context, rows.row(row)).cast<float>();
                if (classes == 0) {
                    expected(row) = outputs[0];
                } else {
                    expected.row(row) = (outputs + context.parameters.classOffsets).array().exp();
                    expected.row(row) /= expected.row(row).sum();
                }
            }
            for (const fused::Path path : fused::availablePaths()) {
                const fused::PathChoice choice(path);
                const Matrix found = vote().model.prepare(context).answers(rows).outputs();
                QCOMPARE_LT(largestDifference(found.leftCols(expected.cols()), expected), 1e-4F);
            }
        }
    }

    void theFusedGradientIsAutograds()
    {
        for (const auto& [points, count, classes] : {std::tuple(13, 70, 0), {5, 3, 11}, {300, 260, 2}}) {
            const Context context = randomVoters(points, classes);
            Matrix targets = normalCells(count, std::max(2, classes), 7).array().exp();
            if (classes > 0)
                targets.array().colwise() /= targets.rowwise().sum().array().eval();
            Matrix expected;
            for (const fused::Path path : fused::availablePaths()) {
                const fused::PathChoice choice(path);
                const Matrix found = voteLossesAndGradient(context, votedRows(count), targets);
                expected = path == fused::Path::Plain ? found : expected;
                QCOMPARE_LT(largestDifference(found, expected), 2e-4F * expected.cwiseAbs().maxCoeff());
            }
        }
    }

    void quietPointsChangeLittle()
    {
        const Context context = randomVoters(30, 3);
        const Matrix rows = votedRows(200);
        const auto answersOf = [&](const Context& own) { return vote().model.prepare(own).answers(rows).outputs(); };
        const LabelledRows added = gaussianRows(10, 3, 3, 9).head(10);
        const auto changeBy = [&](const Context& longer) {
            return (answersOf(longer) - answersOf(context)).cwiseAbs().mean();
        };
        QCOMPARE_LT(changeBy(withQuietPoints(context, added)), 0.7F * changeBy(context.with(added)));
    }

    void eachKindOfModelIgnoresTheOthersParameters()
    {
        const Context voters = randomVoters(20, 3);
        const Context plain(voters.head(20));
        const Matrix rows = votedRows(10);
        QVERIFY(kernel().model.prepare(voters).answers(rows).outputs() ==
                kernel().model.prepare(plain).answers(rows).outputs());
        Context tuned = plain;
        tuned.parameters.labelShifts = normalCells(20, 3, 1);
        const Matrix own = vote().model.prepare(tuned).answers(plain.features).outputs();
        QVERIFY(own == vote().model.prepare(plain).answers(plain.features).outputs());
        QCOMPARE_GT(scoreClasses(own, plain.labels.classes()).accuracy, 0.7);
    }
};

const bool isVoteTestRegistered = registerTest<VoteTest>();

} // namespace icd::test

#include "vote_test.moc"
