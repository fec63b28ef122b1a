#include "core/base/random.h"
#include "core/serving/export/export.h"
#include "tests/support/testing.h"

namespace icd::test {

/// Dates, amounts, splits and queries give right results with no options.
class RightDefaultsTest : public QObject {
    Q_OBJECT

    using CellsOf = std::function<std::string(int row, double u, Random& random)>;
    static constexpr int firstDay = 18'000;

    /// Two uniform columns, and then those of `header`.
    static std::string csvBy(const std::string& header, const CellsOf& cellsOf, int rows = 500, int first = 0)
    {
        Random random(first, Stream::Sample);
        std::string text = "u,v," + header + "\n";
        for (int row = first; row < first + rows; ++row) {
            const double u = random.uniform();
            const double v = random.uniform();
            text += fmt::format("{:.3f},{:.3f},{}\n", u, v, cellsOf(row, u, random));
        }
        return text;
    }

    static std::string dayText(int row) { return quantityText(firstDay + row, ValueKind::Date); }

    static Result distilled(const std::string& csv, int steps = 40)
    {
        Run run =
            runOf(std::make_shared<const Table>(tableOf(csv)), vote(), {.points = 24, .steps = steps, .allRows = true});
        proceed(run);
        return exportRun(run);
    }

    /// [rows, 4]: the prediction, the ends of its interval, and the truth.
    static Eigen::ArrayXXd numbersFor(const Result& made, const std::string& csv)
    {
        const FittedContext read = parseExport(made.written.files, "few.csv");
        const Matrix outputs = vote()
                                   .model.prepare(read.points)
                                   .answers(QueryReader(read.encoding).features(readSheet({"q", csv})))
                                   .outputs();
        const FeatureEncoding label = read.encoding.predictedLabel();
        Eigen::ArrayXXd found(outputs.rows(), 4);
        found.leftCols(3) = outputs.leftCols(3).cast<double>().array() * label.scale + label.mean;
        const Sheet sheet = readSheet({"q", csv});
        for (int row = 0; row < sheet.rows; ++row)
            found(row, 3) = std::stod(sheet.columns.back().cell(row));
        return found;
    }

    static std::string driftIn(const Result& made, const std::string& csv)
    {
        QueryReader reader(made.written.encoding);
        reader.watchForDrift(made.written.points.features);
        reader.features(readSheet({"q", csv}, {.header = true}));
        Notes notes = reader.notes();
        std::erase_if(notes, [](const Note& note) { return note.code != "drift"; });
        return joined(notes);
    }

    static std::string bySlope(int /*row*/, double u, Random& random)
    {
        return random.chance(0.5 * u) ? "bad" : "good";
    }

private slots:
    void aWeekendIsLearntFromItsDate()
    {
        const auto visitors = [](int row, double, Random& random) {
            return fmt::format("{},{:.1f}", dayText(row),
                               (partOf(firstDay + row, DatePart::Weekday) > 4 ? 300 : 100) + 10 * random.normal());
        };
        const Result made = distilled(csvBy("day,target", visitors));
        QVERIFY(made.written.files.csv.starts_with("u,v,day,target\n"));
        const Eigen::ArrayXXd later = numbersFor(made, csvBy("day,target", visitors, 60, 500));
        QCOMPARE_LT((later.col(0) - later.col(3)).abs().mean(), 25);
    }

    void aSteadyTrendGoesOn()
    {
        const auto sales = [](int row, double u, Random& random) {
            return fmt::format("{},{:.1f}", dayText(row), 100 + 0.6 * row + 20 * u + 5 * random.normal());
        };
        const Result made = distilled(csvBy("day,target", sales));
        const std::string next = csvBy("day,target", sales, 60, 500);
        const Eigen::ArrayXXd later = numbersFor(made, next);
        QCOMPARE_GE((later.col(1) <= later.col(3) && later.col(3) <= later.col(2)).count(), 42);
        QCOMPARE_LT(std::abs((later.col(0) - later.col(3)).mean()), 8);
        COMPARE_TEXT(driftIn(made, next), "");
    }

    void manyDecadesAreLearntInProportion()
    {
        const std::string csv = csvBy("w,target", [](int row, double u, Random& random) {
            return fmt::format("{},{:.4g}", row * 37 % 11, std::pow(10, 5 * u) * std::exp(0.15 * random.normal()));
        });
        const Eigen::ArrayXXd found = numbersFor(distilled(csv), csv);
        QCOMPARE_LT((found.col(0) / found.col(3)).log().abs().mean(), std::log(1.5));
    }

    void aHeavyTailKeepsItsTotal()
    {
        const auto claim = [](int row, double u, Random& random) {
            return fmt::format("{},{:.0f}", row * 37 % 11,
                               random.chance(0.3 * u) ? 500 * std::exp(1.5 * random.normal()) : 0);
        };
        const std::string csv = csvBy("w,target", claim, 1500);
        const Eigen::ArrayXXd found = numbersFor(distilled(csv), csv);
        QCOMPARE_LT(std::abs(found.col(0).sum() / found.col(3).sum() - 1), 0.2);
    }

    void intervalsWidenBeyondTheTrainingRows()
    {
        const Result made = distilled(csvBy("w,target", [](int row, double u, Random& random) {
            return fmt::format("{},{:.2f}", row * 37 % 11, 50 * u + random.normal());
        }));
        const Eigen::ArrayXXd found = numbersFor(made, "u,v,w,target\n0.9,0.5,3,45\n6,0.5,3,300\n");
        QVERIFY(found(1, 0) > found(0, 0) && found(1, 1) < 300 && 300 < found(1, 2));
    }

    void subjectsAndTimeAreHeldOutUnasked()
    {
        const auto splitOf = [](const std::string& csv, bool isRandom) {
            const Run run = runOf(std::make_shared<const Table>(tableOf(csv)), vote(),
                                  {.split = {.isRandom = isRandom}, .points = 8});
            return run.data()->group + "/" + run.data()->order;
        };
        const std::string visits = csvBy("patient,class", [](int row, double, Random&) {
            return fmt::format("p{},{}", row / 8, row / 8 * 37 % 11 < 5);
        });
        COMPARE_TEXT(splitOf(visits, false), "patient/");
        COMPARE_TEXT(splitOf(visits, true), "/");
        const auto spells = [](int row, double, Random&) {
            return fmt::format("{},{}", dayText(row), row / 20 % 2 == 0);
        };
        COMPARE_TEXT(splitOf(csvBy("day,class", spells), false), "/day");
    }

    void aLeakLeadsTheVerdict()
    {
        const auto leaking = [](int row, double u, Random& random) {
            const std::string label = bySlope(row, u, random);
            return (label == "bad" ? "sent," : "none,") + label;
        };
        const Result made = distilled(csvBy("letter,class", leaking), 10);
        QVERIFY2(made.verdictText().starts_with("\"letter\" gives the label away"), made.verdictText().c_str());
        QCOMPARE_LT(made.withoutLeaks.value().primary(), 0.9);
        VERIFY_MENTIONS(made.verdictText(), "with it, and about");
    }

    void oneImpossibleQueryIsNoticed()
    {
        const Result made =
            distilled(csvBy("age,class",
                            [](int row, double u, Random& random) {
                                return fmt::format("{},{}", 20 + random.below(50), bySlope(row, u, random));
                            }),
                      0);
        COMPARE_TEXT(driftIn(made, "u,v,age\n0.5,0.5,85\n"), "");
        VERIFY_MENTIONS(driftIn(made, "u,v,age\n0.5,0.5,-5\n"), "age");
        VERIFY_MENTIONS(driftIn(made, "u,v,age\n300,0.5,40\n"), "300");
        VERIFY_MENTIONS(driftIn(made, "u,v,age\nNA,NA,NA\n"), "blank");
        COMPARE_TEXT(made.written.encoding.classes().at(made.written.rarerClass()), "bad");
    }

    void otherUnitsAndTheSameRowsAreRefused()
    {
        const Scratch files;
        const auto weighed = [](double unit, int first) {
            return csvBy(
                "mass,class",
                [&](int row, double u, Random& random) {
                    return fmt::format("{:.1f},{}", unit * (70 + 9 * random.normal()), bySlope(row, u, random));
                },
                300, first);
        };
        writeExport(distilled(weighed(1, 0), 0).written.files, files.path("old.csv"));
        const auto updating = [&](const std::string& csv) {
            return refusal([&] {
                startRun({.source = files.write("new.csv", csv), .parents = {files.path("old.csv")}, .points = 8},
                         Device::cpu());
            });
        };
        VERIFY_MENTIONS(updating(weighed(1000, 1)), "different units");
        VERIFY_MENTIONS(updating(weighed(1, 0)), "already learnt");
        COMPARE_TEXT(updating(weighed(1, 1)), "(nothing was thrown)");
    }
};

const bool isRightDefaultsTestRegistered = registerTest<RightDefaultsTest>();

} // namespace icd::test

#include "right_defaults_test.moc"
