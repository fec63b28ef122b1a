#include "core/base/random.h"
#include "core/data/writing/export_paths.h"
#include "core/pipeline/saving/run_file.h"
#include "core/pipeline/update/joining.h"
#include "core/pipeline/update/parents.h"
#include "tests/support/testing.h"

namespace icd::test {
namespace {

struct Site {
    int rows = 400;
    double lowest = -3; ///< Of its x.
    double highest = 3;
    std::string third = {}; ///< If any, the class of its rows with a high z.
    std::vector<std::string> colours = {"red", "blue"};
    std::uint64_t seed = 0;
};

/// The rule for negative x is the opposite of that for positive x, so a site that sees one side knows half of it.
std::string siteCsv(const Site& site)
{
    Random random(site.seed, Stream::Sample);
    std::string text = "x,y,z,colour,class\n";
    for (int row = 0; row < site.rows; ++row) {
        const double x = random.uniform(site.lowest, site.highest);
        const double y = random.normal();
        const double z = random.normal();
        const std::string label = !site.third.empty() && z > 0.8 ? site.third : x * y > 0 ? "same" : "opposite";
        text += fmt::format("{},{},{},{},{}\n", decimalText(x), decimalText(y),
                            row % 10 == 0 && z < 0 ? "" : decimalText(z), site.colours[random.below(2)], label);
    }
    return text;
}

Request briefly(const std::string& source = {}, const std::vector<std::string>& parents = {})
{
    return {.source = source, .parents = parents, .points = 40, .steps = 50};
}

Result finishedExport(Run run)
{
    proceed(run);
    return exportRun(run);
}

double accuracyOf(const FittedContext& written, const Site& site)
{
    const FittedContext context = parseExport(written.files, "test");
    const LabelledRows queries = QueryReader(context.encoding).points(readSheet({"q", siteCsv(site)}, {}));
    return kernel().model.score(context.points, queries).classes().accuracy;
}

} // namespace

class UpdateTest : public QObject {
    Q_OBJECT

    std::string exported(const std::string& name, const std::string& csv, const ReadOptions& reading = {},
                         const Request& options = briefly())
    {
        writeExport(finishedExport(runOf(std::make_shared<const Table>(tableOf(csv, reading)), kernel(), options))
                        .written.files,
                    m_files.path(name));
        return m_files.path(name);
    }

    Run updateOf(const std::string& name, const std::string& csv) const
    {
        return startRun(briefly(m_files.write("new.csv", csv), {m_files.path(name)}), Device::cpu());
    }

    static Run mergeOf(const std::vector<std::string>& paths) { return startRun(briefly({}, paths), Device::cpu()); }

    Scratch m_files;

private slots:
    void initTestCase()
    {
        exported("west.csv", siteCsv({.highest = -0.5}));
        exported("east.csv", siteCsv({.lowest = 0.5, .colours = {"Red", "green"}, .seed = 1}));
    }

    void sitesWithDifferentRowsEachKeepTheirSay()
    {
        const Site west{.highest = -0.5, .seed = 2};
        const Site east{.lowest = 0.5, .seed = 3};
        QVERIFY(accuracyOf(readExport(m_files.path("west.csv")), east) < 0.6);
        for (const Result& made :
             {finishedExport(mergeOf({m_files.path("west.csv"), m_files.path("east.csv")})),
              finishedExport(updateOf("west.csv", siteCsv({.lowest = 0.5, .colours = {"Red", "green"}})))}) {
            QVERIFY(accuracyOf(made.written, west) > 0.88 && accuracyOf(made.written, east) > 0.88);
            const Json side = parseJson(made.written.files.sideFile);
            QCOMPARE(side["source_rows"].get<int>(), 800);
            QCOMPARE(side["features"][3]["categories"].size(), 3); // Red and red are one.
        }
    }

    void aMergeClaimsNoScoresOrDistancesThatItCouldNotMeasure()
    {
        const Json side = parseJson(
            finishedExport(mergeOf({m_files.path("west.csv"), m_files.path("east.csv")})).written.files.sideFile);
        QVERIFY(side["test"]["distilled"]["auc"].is_null() && side["closeness"].is_null());
    }

    void exportsThatPredictTheOppositeAreNotMerged()
    {
        const auto ruledBy = [&](const std::string& name, double sign, std::uint64_t seed) {
            Random random(seed, Stream::Sample);
            std::string csv = "x,y,z,class\n";
            for (int row = 0; row < 200; ++row) {
                const double x = random.normal();
                csv += fmt::format("{:.2f},{:.2f},{:.2f},{}\n", x, random.normal(), random.normal(), sign * x > 0);
            }
            return exported(name, csv, {}, {.points = 12, .steps = 10});
        };
        const std::string up = ruledBy("up.csv", 1, 0);
        VERIFY_MENTIONS(refusal([&] { mergeOf({up, ruledBy("down.csv", -1, 1)}); }), "predict the opposite");
        COMPARE_TEXT(refusal([&] { mergeOf({up, ruledBy("also-up.csv", 1, 2)}); }), "(nothing was thrown)");
    }

    void newRowsMayBringAClassOrLackOne()
    {
        const Site withThird{.highest = -0.5, .third = "tall", .seed = 4};
        const Run wider = updateOf("west.csv", siteCsv(withThird));
        QCOMPARE(wider.data()->encoding.strata, (std::vector<std::string>{"opposite", "same", "tall"}));

        std::string oneClass = "X,y,z,colour,class\n";
        for (int row = 1; row <= 12; ++row)
            oneClass += fmt::format("{},{},0,red,same\n", -0.2 * row - 0.5, -0.1 * row);
        const Run narrower = updateOf("west.csv", oneClass);
        QCOMPARE(narrower.data()->encoding.strata, (std::vector<std::string>{"opposite", "same"}));
        QCOMPARE(narrower.data()->training.size() + narrower.data()->validation.size() + narrower.data()->test.size(),
                 12);
        QVERIFY(accuracyOf(finishedExport(updateOf("west.csv", oneClass)).written, {.highest = -0.5, .seed = 5}) > 0.9);
    }

    void aSavedUpdateGoesOnAsIfItHadNeverStopped()
    {
        Run run = updateOf("west.csv", siteCsv({.rows = 100, .seed = 6}));
        stepOnce(run);
        saveRun(run.saved(), m_files.path("update.icdrun"));
        Run resumed(loadRun(m_files.path("update.icdrun")), kernel());
        COMPARE_TEXT(finishedExport(std::move(resumed)).written.files.csv,
                     finishedExport(std::move(run)).written.files.csv);
    }

    void aLabelIsCutWhereItWasBefore()
    {
        std::string old = "a,b,c,price\n";
        std::string dearer = old;
        for (int row = 0; row < 60; ++row) {
            old += fmt::format("{},{},{},{}\n", row % 7, row % 5, row * 0.5, row + 0.5);
            dearer += fmt::format("{},{},{},{}\n", row % 7, row % 5, row * 0.5, row + 20.5);
        }
        exported("cut.csv", old, {.columns = {.label = "price", .quantileClasses = 2}}, {.points = 8, .steps = 0});
        const Table table = *updateOf("cut.csv", dearer).data()->table;
        QCOMPARE(table.classEdges, std::vector{30.0});
        QCOMPARE(table.classSizes(), (std::vector{10, 50}));
    }

    void aCopulaKeepsSharesValuesAndCorrelations()
    {
        Random random(0, Stream::Sample);
        LabelledRows rows{Matrix(3000, 3), {std::vector<int>(3000), 2}};
        for (int row = 0; row < rows.size(); ++row) {
            const auto common = static_cast<float>(random.normal());
            setClass(rows, row, row % 4 == 0 ? 1 : 0);
            rows.features.row(row) << common, -common - 0.3F * static_cast<float>(random.normal()),
                static_cast<float>(rows.labels.stratum(row));
        }
        Encoding plain;
        plain.features.resize(3);
        const Copula copula = Copula::of(rows, plain, 1);
        QVERIFY(copula.fits(2, 3) && copula.shares(1) == 0.25F);
        Matrix drawn(2000, 3);
        for (auto row : drawn.rowwise())
            row = copula.draw(1, random);
        QVERIFY((drawn.col(2).array() == 1).all());
        QVERIFY(std::abs(drawn.col(0).squaredNorm() / 2000 - 1) < 0.15 &&
                drawn.col(0).dot(drawn.col(1)) / 2000 < -0.85);
        // A class of nine rows gives away one cell of each column.
        const Matrix few = Copula::of(rows.head(36), plain, 1).quantiles.bottomRows(32);
        QCOMPARE(few.col(0).minCoeff(), few.col(0).maxCoeff());
    }

    void anExportOfTheFirstReleaseCanBeUpdated()
    {
        const std::string fixtures = sourcePath("tests/run/fixtures/");

        const Result made =
            finishedExport(startRun(briefly(fixtures + "v1-source.csv", {fixtures + "v1.csv"}), Device::cpu()));
        QCOMPARE(parseJson(made.written.files.sideFile)["source_rows"].get<int>(), 400);
        QVERIFY(made.distilled.classes().auc > 0.8);
    }

    void whatDoesNotFitIsRefused()
    {
        const std::string west = m_files.path("west.csv");
        const auto renamed = [&](const std::string& from, const std::string& to) {
            std::string csv = siteCsv({.rows = 60});
            return exported("other.csv", csv.replace(csv.find(from), from.size(), to), {}, {.points = 8, .steps = 0});
        };
        VERIFY_MENTIONS(refusal([&] { mergeOf({west, west}); }), "the same export");
        VERIFY_MENTIONS(refusal([&] { mergeOf({west, renamed("class", "label")}); }), "their labels are");
        VERIFY_MENTIONS(refusal([&] { mergeOf({west, renamed("colour", "shade")}); }),
                        "only the second has the column");
        VERIFY_MENTIONS(refusal([&] { mergeOf({west, renamed("z,colour", "colour,z")}); }), "different kinds of value");
        VERIFY_MENTIONS(refusal([&] { mergeOf({west, m_files.write("plain.csv", siteCsv({}))}); }), "is not an export");
        VERIFY_MENTIONS(refusal([&] { updateOf("west.csv", "x,y,class\n1,2,same\n"); }), "lacks the columns");
        VERIFY_MENTIONS(refusal([&] { updateOf("west.csv", siteCsv({.rows = 2})); }), "too few rows");
    }
};

const bool isUpdateTestRegistered = registerTest<UpdateTest>();

} // namespace icd::test

#include "update_test.moc"
