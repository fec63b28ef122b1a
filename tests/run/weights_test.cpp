#include "core/pipeline/saving/run_file.h"
#include "tests/app/programs.h"

namespace icd::test {
namespace {

/// Every combination has a row of each outcome, so that only the counts tell which is usual.
std::string talliesCsv(const std::string& counts)
{
    std::string text = fmt::format("plant,shift,line,{},result\n", counts);
    for (int combination = 0; combination < 108; ++combination) {
        const int plant = combination % 6;
        const int passes = plant < 3 ? 180 : 20;
        for (const bool isPass : {true, false})
            text += fmt::format("p{},s{},l{},{},{}\n", plant, combination / 6 % 3, combination / 18,
                                isPass ? passes : 200 - passes, isPass ? "pass" : "fail");
    }
    return text;
}

} // namespace

/// How much each row counts, from the file to the scores.
class WeightsTest : public QObject {
    Q_OBJECT

private slots:
    void aWeightIsAsManyCopiesInEveryScore()
    {
        Random random(0, Stream::Sample);
        const Matrix outputs = Matrix::NullaryExpr(40, 3, [&] { return static_cast<float>(random.uniform()); });
        std::vector<int> classes(40);
        std::vector<float> weights(40);
        std::vector<int> copies;
        for (int row = 0; row < 40; ++row) {
            classes[row] = row % 3;
            weights[row] = static_cast<float>(1 + random.below(4));
            copies.insert(copies.end(), static_cast<std::size_t>(weights[row]), row);
        }
        for (Labels labels : {Labels(classes, 3), Labels({classes.begin(), classes.end()}, LabelScale())}) {
            const Answers answers(labels.task(), outputs);
            const Scores repeated = score(answers.pick(copies), labels.pick(copies));
            labels.setWeights(weights);
            for (const Metric& metric : repeated.metrics())
                QCOMPARE_LT(std::abs(score(answers, labels)[metric] - repeated[metric]), 1e-9);
        }
    }

    void talliesAreLearntAndScoredByTheirCounts()
    {
        for (const std::string column : {"sample_weight", "n"}) {
            Request request{.points = 12, .steps = 30, .allRows = true};
            request.reading.columns.weight = column == "n" ? column : "";
            Run run =
                runOf(std::make_shared<const Table>(tableOf(talliesCsv(column), request.reading)), vote(), request);
            proceed(run);
            const Result made = exportRun(run);
            QCOMPARE(run.data()->training.columns(), 3);
            QCOMPARE_LT(std::abs(made.distilled.classes().accuracy - 0.9), 0.02);
            QCOMPARE_GT(made.teacher.value().classes().accuracy, 0.88);
            const Matrix shares =
                vote().model.prepare(made.written.points).answers(run.data()->test.features).probabilities();
            QCOMPARE_LT((shares.rowwise().maxCoeff().array() - 0.9F).abs().mean(), 0.05F);
            const Scratch files;
            saveRun(run.saved(), files.path("r.icdrun"));
            QVERIFY(loadRun(files.path("r.icdrun")).data->training == run.data()->training);
        }
    }

    void declaredWeightsAreUsed()
    {
        const std::string arff =
            "@relation r\n@attribute a real\n@attribute class {x,y}\n@data\n1,x,{3}\n2,y\n{0 5,1 y}, {0.5}\n4,x,{0}\n";
        const std::string orange =
            "a\tn\tclass\ncontinuous\tcontinuous\tdiscrete\n\tweight\tclass\n1\t3\tx\n2\t1\ty\n5\t0.5\ty\n4\t0\tx\n";
        for (const std::string& text : {arff, orange}) {
            const Table table = tableOf(text);
            QCOMPARE(table.label().name, "class");
            QCOMPARE(*table.columns.at(table.weightColumn).numbers, (std::vector<double>{3, 1, 0.5}));
            QCOMPARE(table.countFeatures(), 1);
        }
    }

    void aMassIsNoWeightAndABadWeightIsNamed()
    {
        for (const std::string name : {"weight", "sample weight"})
            QCOMPARE(tableOf(talliesCsv(name)).weightColumn, -1);
        QCOMPARE(tableOf(talliesCsv("sample_weight"), {.columns = {.roles = {{"sample_weight", Role::Numeric}}}})
                     .weightColumn,
                 -1);
        for (const std::string cell : {"-1", "", "many"})
            VERIFY_MENTIONS(refusal([&] { tableOf(talliesCsv("Survey weight") + "p0,s0,l0," + cell + ",pass\n"); }),
                            "row 217");
    }
};

const bool isWeightsTestRegistered = registerTest<WeightsTest>();

} // namespace icd::test

#include "weights_test.moc"
