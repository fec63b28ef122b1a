#include "core/serving/export/parameters_json.h"
#include "core/serving/predict/vote_formula.h"
#include "tests/app/programs.h"
#include "widgets/page/web_page.h"

namespace icd::test {
namespace {

/// Along the context's curves, of which the script knows nothing.
Json scriptRowsOf(const LabelledRows& rows, const Context& context)
{
    Json list = matrixToJson(alongCurves(rows.features, context.parameters.curves));
    for (int row = 0; row < rows.size(); ++row)
        list[row].push_back(rows.labels.stratum(row));
    return list;
}

Json scriptVoteOf(const Context& context)
{
    const VoteFormula formula(context);
    Matrix ofPoints(context.size(), formula.votes.cols() + voteHeads);
    ofPoints << formula.votes, formula.masses;
    Json grids = Json::array();
    for (const PlaceGrid& grid : context.parameters.grids)
        grids.push_back({{"knots", grid.knots}, {"first", grid.first}, {"spacing", grid.spacing}});
    return {{"offsets", matrixToJson(context.parameters.classOffsets)[0]},
            {"grids", grids},
            {"parts",
             {matrixToJson(formula.cells), matrixToJson(ofPoints), matrixToJson(context.parameters.columnWeights)}}};
}

} // namespace

/// Holds the page's own vote to the engine's. tests/python/test_playground.py tries the page in browsers.
class PlaygroundTest : public QObject {
    Q_OBJECT

    Scratch m_files;

private slots:
    void theScriptPredictsAndLearnsAsTheEngineDoes()
    {
        const Dataset data = makeDataset(example("imbalanced", 600), 0, vote().model.info());
        DistillSettings settings = defaultVoteSettings(16);
        settings.randomStart = true;
        Distiller distiller(vote().model, {data.training, data.validation}, settings);
        const Context start = distiller.snapshot().context;
        for (int step = 0; step < 3; ++step)
            distiller.step();
        const Context later = distiller.snapshot().context;
        const Context plain(data.training.head(12));
        const Json question{{"start", scriptVoteOf(start)},
                            {"later", scriptVoteOf(later)},
                            {"training", scriptRowsOf(data.training, start)},
                            {"test", scriptRowsOf(data.test, start)},
                            {"plain", scriptRowsOf(plain, plain)},
                            {"plainTest", scriptRowsOf(data.test, plain)}};
        const Outcome outcome =
            run("node", {ICD_SOURCE_DIR "/tests/widgets/playground_answer.js",
                         QString::fromStdString(m_files.write("question.json", jsonText(question)))});
        QVERIFY2(outcome.status == 0, outcome.errors.c_str());
        const Json answer = parseJson(outcome.output.toStdString());
        const auto sharesOf = [&](const Context& context) {
            return vote().model.prepare(context).answers(data.test.features).probabilities();
        };
        for (const char* way : {"predicted", "onGrid"})
            QCOMPARE_LT(largestDifference(icd::matrixFrom(answer[way], 3), sharesOf(later)), 1e-5F);
        QCOMPARE_LT(largestDifference(icd::matrixFrom(answer["plain"], 3), sharesOf(plain)), 1e-5F);
        const Matrix gradient = vote().model.gradient(later, data.test);
        QCOMPARE_LT(largestDifference(icd::matrixFrom(answer["gradient"], 2), gradient),
                    1e-3F * gradient.cwiseAbs().maxCoeff());
        QCOMPARE_GT(largestDifference(sharesOf(start), sharesOf(later)), 0.3F);
        QCOMPARE_LT(largestDifference(icd::matrixFrom(answer["learnt"], 3), sharesOf(later)),
                    0.01F); // 60 updates, in floats there.
        QCOMPARE_LT(largestDifference(icd::matrixFrom(answer["cells"], 2), VoteFormula(later).cells), 0.01F);
    }

    /// If this fails, run: icd-explorer --playground docs/playground.html
    void theManualsCopyIsCurrent()
    {
        const std::string page = readFile(sourcePath("docs/playground.html"), 1'000'000);
        QVERIFY(page.find(pageScript().toStdString()) != std::string::npos);
        QVERIFY(page.find(readFile(sourcePath("resources/page/page.css"), 1'000'000)) != std::string::npos);
        const QString frame = QString::fromStdString(readFile(sourcePath("resources/page/page.html"), 1'000'000));
        for (const QString& piece : frame.split(QRegularExpression("%[1-5]")))
            QVERIFY(page.find(piece.toStdString()) != std::string::npos);
    }

    void aDemonstrationGainsOverItsWholeLength()
    {
        Run run = runOf(example("double-moons", 2000), mini(), {.randomStart = true, .minGroup = 1});
        QVERIFY(run.isWarmingUp());
        proceed(run, {.seesEveryStep = true});
        const auto scoresAt = [&](int step) { return run.test(run.history().at(step)->context).classes(); };
        const int steps = run.history().last()->step;
        QCOMPARE_LT(scoresAt(steps / 10).accuracy, 0.96);
        QCOMPARE_LT(scoresAt(steps).logLoss, 0.7 * scoresAt(steps / 4).logLoss);
        QCOMPARE_GE(run.test(run.best().context).classes().accuracy, 0.98);
    }
};

const bool isPlaygroundTestRegistered = registerTest<PlaygroundTest>();

} // namespace icd::test

#include "playground_test.moc"
