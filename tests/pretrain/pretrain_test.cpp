#include "core/nn/pretrain/pretrain.h"
#include "tests/model/tensor_checks.h"
#include "tests/support/testing.h"

#include <sstream>

namespace icd::test {
namespace {

double heldOutLoss(const Model& model)
{
    constexpr int tables = 40;
    double loss = 0;
    for (int seed = 1000; seed < 1000 + tables; ++seed) {
        const LabelledRows table = priorTable(seed, 120, 3, 2);
        std::vector<int> later = indices(120);
        later.erase(later.begin(), later.begin() + 60);
        loss += model.score(Context(table.head(60)), table.pick(later)).loss();
    }
    return loss / tables;
}

} // namespace

class PretrainTest : public QObject {
    Q_OBJECT

private slots:
    void priorTablesAreSoundAndRepeatable()
    {
        for (int seed = 0; seed < 150; ++seed) {
            const int classes = 2 + seed % 9;
            const LabelledRows table = priorTable(seed, 80, 1 + seed % 13, classes);
            QCOMPARE(table.columns(), 1 + seed % 13);
            QVERIFY(table.features.allFinite());
            QVERIFY(std::ranges::min(table.labels.classes()) >= 0 &&
                    std::ranges::max(table.labels.classes()) < classes);
        }
        QVERIFY(priorTable(7, 50, 4, 3) == priorTable(7, 50, 4, 3));
        QVERIFY(priorTable(7, 50, 4, 3) != priorTable(8, 50, 4, 3));
    }

    void trainingLowersTheLossAndAStopKeepsTheWeights_data()
    {
        QTest::addColumn<QString>("name");
        QTest::newRow("mini") << "mini";
        QTest::newRow("kernel") << "kernel";
    }

    void trainingLowersTheLossAndAStopKeepsTheWeights()
    {
        QFETCH(const QString, name);
        std::vector<Model> saved;
        int steps = 0;
        const auto save = [&](const std::string& bytes) {
            std::istringstream file(bytes);
            saved.push_back(loadModel(file, "fresh", Device::cpu()));
        };
        const PretrainCallbacks callbacks{[&](const PretrainProgress& progress) { steps = progress.steps; }, save,
                                          StopToken([&] { return steps == 40; })};
        QVERIFY_THROWS_EXCEPTION(Cancelled,
                                 pretrain({.architecture = name.toStdString(), .minutes = 1e6, .seed = 3}, callbacks));
        VERIFY_MENTIONS(saved.back().info().provenance, "seed 3: 40 steps");
        QCOMPARE_LT(heldOutLoss(saved.back()), heldOutLoss(saved.front()) - 0.01);
        QCOMPARE_LT(heldOutLoss(openModel(name.toStdString(), Device::cpu()).model), heldOutLoss(saved.back()) - 0.02);
    }

    void anUnknownArchitectureIsRefused()
    {
        VERIFY_MENTIONS(refusal([] { pretrain({.architecture = "maxi"}, {}); }), "use mini");
    }
};

const bool isPretrainTestRegistered = registerTest<PretrainTest>();

} // namespace icd::test

#include "pretrain_test.moc"
