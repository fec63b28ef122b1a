#include "core/compare/baselines/learner.h"
#include "core/data/examples/examples.h"
#include "core/desktop/lessons/exhibit.h"
#include "core/desktop/session/analysis.h"
#include "core/nn/catalogue/catalogue.h"
#include "core/pipeline/pipeline.h"

namespace icd {
namespace {

constexpr int curveSteps = 200;
constexpr int curveStepsPerSlide = 4;
constexpr std::array curvePoints{3, 5, 8, 16};

Reel distilCurve(Material& material, const Choices& choices)
{
    const Request request{.points = curvePoints.at(choices.options[0]), .steps = curveSteps, .seed = material.seed()};
    const NamedModel kernel = openModel("kernel", Device::cpu());
    RunSetup setup =
        startRun(request, {std::make_shared<const Table>(makeExample("sine", {.rows = 1000}))}, kernel).setup();
    setup.teacher = std::make_shared<const Teacher>(); // None, so that the first slide comes at once.
    const auto run = std::make_shared<Run>(setup, kernel);
    const StagePicture rows = stageOfRows(run->data()->encoding, run->data()->training, run->data()->test);
    const Chart empty{"step", "test R²", {{{}, {Ink::Accent}}}, std::pair(0, curveSteps)};
    const auto slide = [run, rows, chart = empty](int index) mutable {
        const int step = index * curveStepsPerSlide;
        while (run->history().last()->step < step && !run->isFinished())
            run->step();
        const Overview& overview = *rows.info->overview;
        const SnapshotPtr snapshot = run->history().last();
        const Model& model = run->model().model;
        const Context points = model.withIntervals(snapshot->context, run->data()->validation);
        const NumberScores scores = run->test(points).numbers();
        ViewRequest view;
        view.plane = Plane::ofColumns(0, 0, 1);
        view.region = rows.region;
        StagePicture picture = rows;
        picture.isMadeUp = true;
        picture.history = std::make_shared<const History>(run->history());
        picture.pane = {fmt::format("Step {} · test R² {}", step, decimalText(scores.r2)), snapshot,
                        std::make_shared<const DecisionMap>(
                            mapOfView(predictionOf(model.prepare(points)), overview, view, {}, liveMap, {}))};
        chart.series[0].add(step, scores.r2);
        return Slide{fmt::format("step {} of {}", step, curveSteps),
                     fmt::format("R² started at {}, and is now {}. The band holds {}% of the test rows.",
                                 decimalText(chart.series[0].y.front()), decimalText(scores.r2),
                                 decimalText(100 * scores.coverage, 0)),
                     {picture},
                     {},
                     {chart}};
    };
    return {curveSteps / curveStepsPerSlide + 1, 12, slide};
}

} // namespace

Exhibits regressionExhibits()
{
    return {{"regression", distilCurve, {sliderOver("Points", "How many points stand for the wave.", curvePoints, 2)}}};
}

} // namespace icd
