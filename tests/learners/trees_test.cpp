#include "core/learners/boosting.h"
#include "tests/support/testing.h"

#include <QJsonArray>
#include <QJsonDocument>

namespace icd::test {
namespace {

Eigen::MatrixXd gridOf(const QJsonValue& json)
{
    Eigen::MatrixXd grid(json.toArray().size(), json[0].toArray().size());
    for (Eigen::Index cell = 0; cell < grid.size(); ++cell)
        grid(cell) = json[cell % grid.rows()][cell / grid.rows()].toDouble();
    return grid;
}

} // namespace

class TreesTest : public QObject {
    Q_OBJECT

private slots:
    void splitsAsScikitLearnDoes()
    {
        const QJsonDocument fixture = QJsonDocument::fromJson(
            QByteArray::fromStdString(readFile(sourcePath("tests/parity/fixtures/trees.json"), 1 << 20)));
        const Matrix cells = gridOf(fixture["rows"]).cast<float>();
        const LabelledRows rows{cells.leftCols(4), {std::vector<int>(cells.col(4).begin(), cells.col(4).end()), 3}};
        for (const auto& [name, impurity] : {std::pair("gini", Impurity::Gini),
                                             {"entropy", Impurity::Entropy},
                                             {"squared_error", Impurity::SquaredError}}) {
            const DecisionTree tree(SortedColumns(rows.features),
                                    impurity == Impurity::SquaredError ? Matrix(cells.col(5)) : rows.labels.targets(),
                                    {impurity, fixture["splits"].toInt(), fixture["leaf_rows"].toInt()});
            const Eigen::MatrixXd theirs = gridOf(fixture[name]);
            QCOMPARE(std::ssize(tree.nodes()), 41);
            for (Eigen::Index index = 0; index < theirs.rows(); ++index) {
                const TreeNode& node = tree.nodes()[index];
                QCOMPARE(node.left, theirs(index, 0));
                QVERIFY(node.left < 0 ||
                        (node.cut.column == theirs(index, 1) && node.cut.threshold == theirs(index, 2)));
                const double unit = impurity == Impurity::Entropy ? std::numbers::ln2 : 1; // Theirs is in bits.
                QCOMPARE_LT(std::abs(node.impurity - unit * theirs(index, 3)), 1e-6);
            }
        }
    }

    void candidatesAreWeightedAndSkipEqualValues()
    {
        const LabelledRows rows{Matrix{{3}, {1}, {1}, {2}, {4}}, {{0, 0, 0, 1, 1}, 2}};
        const auto cutsBy = [&](Impurity impurity) {
            return candidateCuts(SortedColumns(rows.features), 0, rows.labels.targets(), {impurity});
        };
        const std::vector<Cut> errors = cutsBy(Impurity::ErrorRate);
        QCOMPARE(errors.size(), 3);
        QVERIFY(errors[0].threshold == 1.5 && errors[1].threshold == 2.5 && errors[2].threshold == 3.5);
        QVERIFY(errors[0].impurity == 0.2 && errors[1].impurity == 0.4 && errors[2].impurity == 0.2);
        QCOMPARE(cutsBy(Impurity::Gini)[0].impurity, 0.6 * 4 / 9);
        QCOMPARE(cutsBy(Impurity::Entropy)[2].impurity, -0.8 * (0.75 * std::log(0.75) + 0.25 * std::log(0.25)));
    }

    void errorRateGivesUpWhereGiniGoesOn()
    {
        const LabelledRows rows{Matrix{{1}, {2}, {3}, {4}, {5}}, {{0, 0, 1, 0, 0}, 2}};
        const SortedColumns columns(rows.features);
        QCOMPARE(DecisionTree(columns, rows.labels.targets(), {Impurity::ErrorRate}).splits(), 0);
        const DecisionTree tree(columns, rows.labels.targets(), {Impurity::Gini});
        QVERIFY(tree.splits() == 2 && tree.predict(rows.features) == rows.labels.targets());
        QCOMPARE(tree.predict(rows.features, 0)(0, 1), 0.2F);
    }

    void theTrainingLossOfBoostingNeverRises()
    {
        for (const Example& shape : examples()) {
            const LabelledRows rows = makeDataset(example(shape.name, 200), 0, kernel().model.info()).training;
            const Labels strata(rows.labels.strata(), rows.labels.strataCount());
            for (const auto& [loss, splits] : {std::pair(Loss::Squared, 1), {Loss::Log, 1}, {Loss::Log, 15}}) {
                Boosting boosting(rows.features,
                                  loss == Loss::Log ? strata.targets() : Matrix(rows.features.rightCols(1)), loss,
                                  splits, 1);
                const double first = boosting.loss();
                for (int round = 0; round < 40; ++round) {
                    const double before = boosting.loss();
                    boosting.addRound();
                    QCOMPARE_LE(boosting.loss(), before);
                }
                QCOMPARE_LT(boosting.loss(), first);
            }
        }
    }

    void theLineSearchFindsTheLowestLoss()
    {
        const LabelledRows rows = makeDataset(example("moons"), 0, mini().model.info()).training;
        Boosting squared(rows.features, rows.labels.targets(), Loss::Squared, 1, 1);
        squared.addRound();
        QCOMPARE_LT(std::abs(squared.rounds()[0].step - 1), 1e-3);

        Boosting boosting(rows.features, rows.labels.targets(), Loss::Log, 1, 1);
        boosting.addRound();
        const auto lossAt = [&](double step) {
            const Matrix moved =
                boosting.scores(rows.features, 0) + step * boosting.rounds()[0].tree.predict(rows.features);
            return score(Answers::ofClasses(boosting.predictionsOf(moved)), rows.labels).loss();
        };
        const double step = boosting.rounds()[0].step;
        QCOMPARE_LT(std::abs(lossAt(step) - boosting.loss()), 1e-6);
        QVERIFY(lossAt(step) < lossAt(0.97 * step) && lossAt(step) < lossAt(1.03 * step));
    }
};

const bool isTreesTestRegistered = registerTest<TreesTest>();

} // namespace icd::test

#include "trees_test.moc"
