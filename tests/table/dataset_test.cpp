#include "core/base/random.h"
#include "core/data/examples/painting.h"
#include "core/data/interpreting/numbers.h"
#include "tests/support/testing.h"

#include <set>

namespace icd::test {

class DatasetTest : public QObject {
    Q_OBJECT

private slots:
    void splitsEachClassEightyTenTen()
    {
        const Dataset data = makeDataset(example("imbalanced", 1000), 3, mini().model.info());
        QCOMPARE(data.training.size(), 800);
        QCOMPARE(std::ranges::count(data.validation.labels.strata(), 2), 5);
        QCOMPARE(std::ranges::count(data.test.labels.strata(), 1), 15);
        std::set<int> all;
        for (const std::vector<int>& part : {data.split.training, data.split.validation, data.split.test})
            all.insert(part.begin(), part.end());
        QCOMPARE(all.size(), 1000U);
        QVERIFY(splitRows(*data.table, 4).test != data.split.test);
    }

    void standardisesOnTheTrainingRows()
    {
        const Dataset data = makeDataset(example("orchard"), 0, mini().model.info());
        QVERIFY(data.training.features.colwise().mean().isZero(1e-4F));
        QVERIFY(std::abs(data.training.features.col(0).squaredNorm() / 320 - 1) < 0.01F);
        QVERIFY(data.test.features.allFinite());
    }

    void ordersCategoriesByTheirClassShares()
    {
        std::string text = "kind,class\n";
        for (int row = 0; row < 400; ++row)
            text += fmt::format("a,{}\nb,{}\n?,{}\n", row % 10 < 9 ? 1 : 0, row % 10 < 1 ? 1 : 0, row % 2);
        const FeatureEncoding feature =
            makeDataset(std::make_shared<const Table>(tableOf(text)), 0, mini().model.info()).encoding.features[0];
        QCOMPARE(feature.categories, (std::vector<std::string>{"b", "?", "a"}));
        QCOMPARE(feature.missingCode, 1);
    }

    void numbersAreWrittenShortAndReadBackExactly()
    {
        Random random(0, Stream::Sample);
        for (int trial = 0; trial < 2000; ++trial) {
            const double scale = random.logUniform(1e-6, 1e9);
            const FeatureEncoding feature{.mean = scale * random.uniform(-50, 50), .scale = scale};
            const auto encoded = static_cast<float>(random.normal());
            QVERIFY(feature.encode(parseBareNumber(feature.exactText(encoded), '.').value_or(0)) == encoded);
        }
        const FeatureEncoding length{.mean = 5.84, .scale = 0.83};
        COMPARE_TEXT(length.exactText(length.encode(5.1)), "5.1");
        COMPARE_TEXT(length.exactText(length.encode(0)), "0");
    }

    void keepsTheMostInformativeColumnsAndSaysWhich()
    {
        const Dataset data = makeDataset(example("orchard", 2000), 0, {{}, 8, 10, 0, {}});
        QCOMPARE(data.training.columns(), 8);
        VERIFY_MENTIONS(joined(data.notes), "9 features and the model takes 8");
        VERIFY_MENTIONS(joined(data.notes), "weight_g");
        QVERIFY(joined(data.notes).find("altitude_m") == std::string::npos);
    }

    void aColumnThatIsConstantAfterTheSplitIsNamed()
    {
        Table table = *example("moons");
        std::vector<double> flag(table.rows);
        flag[splitRows(table, 0).test[0]] = 1;
        table.columns[1].numbers = std::make_shared<const std::vector<double>>(flag);
        const Dataset data = makeDataset(std::make_shared<const Table>(table), 0, mini().model.info());
        QCOMPARE(data.training.columns(), 1);
        VERIFY_MENTIONS(joined(data.notes), "ignored: \"y\"");
    }

    void everyExampleCanBeDistilledAtEveryNoise()
    {
        for (const Example& shape : examples()) {
            for (const double noise : {0.0, 3.0}) {
                const Dataset data = makeDataset(std::make_shared<const Table>(makeExample(shape.name, {100, noise})),
                                                 0, mini().model.info());
                QCOMPARE(data.training.columns() + 1, std::ssize(data.table->columns));
            }
        }
    }

    void paintingMakesATableAndKeepsUnits()
    {
        Painting painting;
        painting.spray({0.2, 0.2, 0}, 0.05);
        VERIFY_MENTIONS(painting.lack(), "two classes");
        painting.spray({0.8, 0.8, 2}, 0.05);
        QVERIFY(painting.lack().empty());
        QCOMPARE(painting.table().classes(), (std::vector<std::string>{"A", "C"}));
        painting.erase(0.8, 0.8, 0.06);
        QCOMPARE(painting.dots().size(), 4U);

        const Dataset moons = makeDataset(example("moons"), 0, mini().model.info());
        QVERIFY(std::abs(Painting(moons).table().columns[1].numbers->at(17) - moons.table->columns[1].numbers->at(17)) <
                1e-9);
    }
};

const bool isDatasetTestRegistered = registerTest<DatasetTest>();

} // namespace icd::test

#include "dataset_test.moc"
