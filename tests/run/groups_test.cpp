#include "core/base/random.h"
#include "core/serving/export/export.h"
#include "tests/support/testing.h"

#include <set>

namespace icd::test {
namespace {

/// Years of schooling follow from the degree, and a role from the sex. One row in ten smokes, and those mostly claim.
std::shared_ptr<const Table> censusTable()
{
    Random random(0, Stream::Sample);
    std::string text = "degree,years,sex,role,smoker,income,claims\n";
    for (int row = 0; row < 900; ++row) {
        const int degree = random.below(5);
        const bool isMale = random.chance(0.5);
        const bool smokes = random.chance(0.1);
        text += fmt::format("d{},{},{},{},{},{:.2f},{}\n", degree, 8 + 2 * degree, isMale ? "male" : "female",
                            random.chance(0.4) ? "single"
                            : isMale           ? "husband"
                                               : "wife",
                            smokes ? "yes" : "no", random.logUniform(1e4, 1e5),
                            random.chance(smokes ? 0.9 : 0.01 * degree) ? "yes" : "no");
    }
    return std::make_shared<const Table>(tableOf(text, {.columns = {.label = "claims"}}));
}

} // namespace

/// Each point is a typical member of a group of real rows, and says so.
class GroupsTest : public QObject {
    Q_OBJECT

private slots:
    void pointsAreCoherentAndDescribed_data()
    {
        QTest::addColumn<QString>("model");
        for (const char* model : {"vote", "kernel", "portable"})
            QTest::newRow(model) << model;
    }

    void pointsAreCoherentAndDescribed()
    {
        QFETCH(QString, model);
        Run run = runOf(censusTable(), model == "kernel" ? kernel() : vote(),
                        {.points = 16, .steps = 30, .portable = model == "portable"});
        proceed(run);
        const Result made = exportRun(run);
        QCOMPARE_GT(made.distilled.primary(), 0.85);
        const Table points = decodeRows(made.written.points, made.written.encoding);
        std::int64_t rows = 0;
        double claims = 0;
        for (int point = 0; point < points.rows; ++point) {
            const std::vector<std::string> cells = points.cells(point);
            COMPARE_TEXT(cells[1], numberText(8 + 2 * (cells[0][1] - '0')));
            QVERIFY(cells[3] != (cells[2] == "male" ? "wife" : "husband"));
            QCOMPARE(std::fmod((*points.columns[5].numbers)[point], 50), 0.0);
            const PointSummary& summary = made.summaries[point];
            QCOMPARE_GE(summary.rows, 5);
            VERIFY_MENTIONS(summary.text(), "smoker is ");
            rows += summary.rows;
            claims += static_cast<double>(summary.rows) * summary.outcome[1];
        }
        const Labels& real = run.data()->training.labels;
        QCOMPARE(rows, real.size());
        QCOMPARE(std::lround(claims), std::ranges::count(real.classes(), 1));
        if (model != "portable")
            return;
        const Sheet written = readSheet({"x", made.written.files.csv}, {});
        Eigen::Array2d weights = Eigen::Array2d::Zero();
        for (int point = 0; point < points.rows; ++point)
            weights[made.written.points.labels.stratum(point)] +=
                std::stod(written.columns[written.column("sample_weight")].cell(point));
        QCOMPARE_LT(std::abs(weights[1] / weights.sum() - claims / real.size()), 0.002);
    }

    void nearTwinsAreMerged()
    {
        Random random(0, Stream::Sample);
        std::string text = "a,b,c,y\n";
        for (int row = 0; row < 1200; ++row)
            text += fmt::format("{},{},{},{}\n", row % 2, row / 2 % 2, row / 4 % 2,
                                random.chance(0.2 + 0.1 * (row % 8)) ? "p" : "q");
        Run run = runOf(std::make_shared<const Table>(tableOf(text)), vote());
        proceed(run);
        std::set<std::string> different;
        const Result made = exportRun(run);
        for (const PointSummary& summary : made.summaries)
            different.insert(summary.description);
        QCOMPARE(different.size(), made.summaries.size());
    }

    void aChangedRowKeepsWhatItLearnt()
    {
        Run run = runOf(censusTable(), vote(), {.points = 8, .steps = 10});
        proceed(run);
        const FittedContext written = exportRun(run).written;
        ExportFiles edited = written.files;
        const std::size_t degree = edited.csv.find("\nd") + 2;
        edited.csv[degree] = edited.csv[degree] == '0' ? '1' : '0';
        QVERIFY(
            areEqual(parseExport(edited, "x").points.parameters.labelShifts, written.points.parameters.labelShifts));
    }
};

const bool isGroupsTestRegistered = registerTest<GroupsTest>();

} // namespace icd::test

#include "groups_test.moc"
