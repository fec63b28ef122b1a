#include "core/base/json.h"
#include "core/data/table/bands.h"
#include "core/distill/speed.h"
#include "core/learners/ensemble/gaussian_process.h"
#include "core/nn/model/number_readout.h"
#include "core/pipeline/saving/run_file.h"
#include "core/serving/export/export.h"
#include "tests/support/testing.h"

#include <set>

namespace icd::test {
namespace {

using Doses = std::function<double(double x, double noise, int row)>;

/// Three columns, of which only the first tells anything.
std::string dosesCsv(int rows, const Doses& dose)
{
    Random random(1, Stream::Shapes);
    std::string csv = "x,u,v,dose\n";
    for (int row = 0; row < rows; ++row) {
        const double x = random.uniform(-2, 2);
        const double label = dose(x, random.normal(), row);
        csv += fmt::format("{},{},{},{}\n", decimalText(x), decimalText(random.normal()), random.below(5),
                           numberText(label, 14));
    }
    return csv;
}

Table dosesTable(int rows, const Doses& dose, const std::optional<Task>& task = {})
{
    return tableOf(dosesCsv(rows, dose), {.columns = {.label = "dose", .task = task}});
}

Run finishedRun(std::shared_ptr<const Table> table, const Request& options)
{
    Run run = runOf(std::move(table), kernel(), options);
    proceed(run);
    return run;
}

bool hasNote(const Notes& notes, const std::string& code)
{
    return std::ranges::count(notes, code, &Note::code) > 0;
}

Matrix testAnswers(const Run& run, const Context& points, double interval = usualInterval)
{
    return kernel().model.prepare(points).answers(run.data()->test.features, {}, interval).outputs();
}

} // namespace

class RegressionTest : public QObject {
    Q_OBJECT

private slots:
    void onlyALabelThatCannotBeClassesIsGuessedToBeANumber()
    {
        const auto cycling = [](int values) { return [values](double, double, int row) { return row % values; }; };
        QVERIFY(!dosesTable(600, cycling(5)).isRegression());
        QVERIFY(!hasNote(dosesTable(600, cycling(5)).notes, "numeric-label"));
        QVERIFY(!dosesTable(750, cycling(250)).isRegression());
        VERIFY_MENTIONS(joined(dosesTable(600, cycling(20)).notes), "--task regression");
        QVERIFY(dosesTable(753, cycling(251)).isRegression());
        QVERIFY(dosesTable(599, cycling(200)).isRegression()); // One value is in only two rows.
        QVERIFY(dosesTable(600, cycling(5), Task::Regression).isRegression());
        QVERIFY(!dosesTable(600, cycling(600), Task::Classification).isRegression());

        VERIFY_MENTIONS(refusal([&] { dosesTable(50, cycling(1), Task::Regression); }), "never varies");
        VERIFY_MENTIONS(refusal([] { tableOf(lettersCsv(2), {.columns = {.task = Task::Regression}}); }),
                        "is not numeric");
        VERIFY_MENTIONS(
            refusal([] { tableOf(lettersCsv(2), {.columns = {.quantileClasses = 3, .task = Task::Regression}}); }),
            "--bins");
        VERIFY_MENTIONS(refusal([] { runOf(example("sine"), mini(), {}); }), "only classes");
    }

    void aLabelIsReadAsPeopleWriteIt()
    {
        std::string csv = "size;price\n";
        for (int row = 0; row < 40; ++row)
            csv += fmt::format("{};{}\n", row % 7, row == 3 ? "n/a" : fmt::format("1.{},50 €", 100 + row));
        const Table table = tableOf(csv, {.columns = {.label = "price"}});
        QCOMPARE(table.rows, 39);
        QCOMPARE(table.label().numbers->at(3), 1104.5);
        QVERIFY(hasNote(table.notes, "unlabelled-rows") && !hasNote(table.notes, "missing-numbers"));
    }

    void bandsAndKnotsRiseWhateverTheValues()
    {
        Random random(0, Stream::Shapes);
        for (int trial = 0; trial < 300; ++trial) {
            std::vector<double> values{-1, 1};
            const double zeros = random.uniform();
            const double size = std::pow(10, random.uniform(-6, 6));
            for (int count = random.below(200); count > 0; --count)
                values.push_back(random.chance(zeros) ? 0 : size * std::pow(random.normal(), 3));
            const std::vector<double> edges = bandEdgesOf(values);
            std::set<int> bands;
            for (const double value : values)
                bands.insert(bandOf(value, edges));
            QVERIFY(!edges.empty() && bands.size() == edges.size() + 1);

            const std::vector<float> knots = knotsAmong({values.begin(), values.end()}, 5);
            QVERIFY(std::ranges::adjacent_find(knots, std::greater_equal()) == knots.end());
            QCOMPARE(knots.front(), static_cast<float>(std::ranges::min(values)));
            QCOMPARE(knots.back(), static_cast<float>(std::ranges::max(values)));
        }
    }

    void scoresAreInTheLabelsUnits()
    {
        const Labels labels({-1, 0, 1, 2}, LabelScale{10});
        const Scores scores =
            score(Answers::ofNumbers(Matrix{{-1, -2, 0}, {1, 0.5F, 2}, {1, 1, 1}, {0, -1, 1}}), labels);
        QCOMPARE(scores.numbers().r2, 0.0);
        QCOMPARE(scores.numbers().rmse, 10 * std::sqrt(1.25));
        QCOMPARE(scores.numbers().mae, 7.5);
        QCOMPARE(scores.numbers().coverage, 0.5);
    }

    void theProcessFindsTheColumnThatMatters()
    {
        const Context rows = gaussianRows(400, 6, 2, 0);
        const Eigen::VectorXf truth = (2 * rows.features.col(3).array()).sin();
        const Eigen::VectorXf answers = processMeans(fitProcessShape(rows.features, truth.head(300), 0, {}),
                                                     rows.features, truth.head(300), Eigen::VectorXf::Ones(300), {});
        QCOMPARE_LT((answers - truth).tail(100).squaredNorm() / 100, 0.01F);
    }

    void eightPointsLearnTheWaveAndItsNoise()
    {
        const Run run = finishedRun(example("sine", 6000), {});
        const Result made = exportRun(run);
        QCOMPARE(made.written.points.size(), 8);
        QCOMPARE_GT(made.distilled.numbers().r2, 0.91); // The noise leaves about 0.93.
        COMPARE_TEXT(made.verdict(), "better");
        for (const double interval : {0.5, 0.9}) {
            const Matrix answers = testAnswers(run, made.written.points, interval);
            QCOMPARE_LT(
                std::abs(score(Answers::ofNumbers(answers), run.data()->test.labels).numbers().coverage - interval),
                0.06);
            QVERIFY((answers.col(LowerEnd).array() <= answers.col(PredictedValue).array()).all());
            QVERIFY((answers.col(UpperEnd).array() >= answers.col(PredictedValue).array()).all());
        }
        const Eigen::VectorXf starts = run.history().at(0)->context.labels.numberColumn();
        QCOMPARE_GT((made.written.points.labels.numberColumn() - starts).cwiseAbs().maxCoeff(), 0.1F);
    }

    void awkwardLabelsNeedNoPreparing_data()
    {
        QTest::addColumn<int>("kind");
        for (int kind = 0;
             const char* name : {"skewed", "negative and skewed", "mostly zeros", "far from zero", "tiny"})
            QTest::newRow(name) << kind++;
    }

    void awkwardLabelsNeedNoPreparing()
    {
        QFETCH(const int, kind);
        const auto dose = [kind](double x, double noise, int) {
            const double z = x + 0.05 * noise;
            return std::array{std::exp(2 * z), -std::exp(2 * z), std::max(0.0, z - 1), 1e9 + z, 1e-12 * z}.at(kind);
        };
        const auto table = std::make_shared<const Table>(dosesTable(500, dose));
        const Run run = finishedRun(table, {.points = 16, .steps = 80});
        const Result made = exportRun(run);
        QCOMPARE_GT(made.distilled.numbers().r2, 0.9);
        const Table written = decodeRows(parseExport(made.written.files, "few.csv").points, run.data()->encoding);
        const auto [least, greatest] = std::ranges::minmax(*table->label().numbers);
        for (const double value : *written.label().numbers)
            QVERIFY(value >= least && value <= greatest);
    }

    void aMistypedLabelSpoilsNothing()
    {
        const auto table = std::make_shared<const Table>(
            dosesTable(500, [](double x, double noise, int row) { return row % 100 == 7 ? 8765 : x + 0.05 * noise; }));
        const Run run = finishedRun(table, {.points = 16, .steps = 80});
        QVERIFY(hasNote(run.notes(), "label-outliers"));
        const Matrix answers = testAnswers(run, run.best().context);
        const Encoding& encoding = run.data()->encoding;
        double error = 0;
        for (int row = 0; row < answers.rows(); ++row)
            error += std::abs(encoding.predictedLabel().decode(answers(row, PredictedValue)) -
                              encoding.features[0].decode(run.data()->test.features(row, 0)));
        QCOMPARE_LT(error / static_cast<double>(answers.rows()), 0.2);
    }

    void anExportPredictsWhatItsRunDid()
    {
        const Scratch scratch;
        const Run run = finishedRun(example("rents"), {.points = 12, .steps = 30});
        const Result made = exportRun(run);
        for (const char* name : {"few.csv", "few.xlsx", "few.csv.gz"}) {
            writeExport(made.written.files, scratch.path(name));
            QVERIFY2(readExport(scratch.path(name)).points == made.written.points, name);
        }
        Json side = parseJson(made.written.files.sideFile);
        QCOMPARE(side["version"].get<int>(), 4); // An earlier release must not take the labels for classes.
        for (const char* key : {"label_knots", "readout", "error_quantiles"}) {
            Json damaged = side;
            damaged["tuning"][key].push_back(damaged["tuning"][key][0]);
            VERIFY_MENTIONS(refusal([&] { parseExport({made.written.files.csv, jsonText(damaged)}, "few.csv"); }),
                            "is damaged");
        }
        VERIFY_MENTIONS(refusal([&] {
                            parseExport({made.written.files.csv + "50,2,3,1,no,centre,\n", made.written.files.sideFile},
                                        "few.csv");
                        }),
                        "Row 13 of few.csv has no number");
    }

    void aSavedRunGoesOnAsIfItHadNotStopped()
    {
        const Scratch scratch;
        Run run = runOf(example("rents", 200), kernel(), {.points = 10, .steps = 30});
        proceed(run,
                {.afterStep = [&](const Run&) { return run.distiller().schedule().step < 13; }, .seesEveryStep = true});
        saveRun(run.saved(), scratch.path("half.icdrun"));
        Run resumed(loadRun(scratch.path("half.icdrun")), kernel());
        for (Run* each : {&run, &resumed})
            proceed(*each);
        COMPARE_TEXT(exportRun(resumed).written.files.sideFile, exportRun(run).written.files.sideFile);
    }
};

const bool isRegressionTestRegistered = registerTest<RegressionTest>();

} // namespace icd::test

#include "regression_test.moc"
