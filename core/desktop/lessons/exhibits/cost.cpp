#include "core/base/stopwatch.h"
#include "core/desktop/lessons/exhibit.h"
#include "core/desktop/lessons/models/classical_distiller.h"
#include "core/nn/tensors/allocation.h"

namespace icd {
namespace {

constexpr std::array innerStepChoices{1, 2, 5, 10, 20, 50, 100};
constexpr std::array pricedInnerSteps{1, 10, 25, 50, 100, 150, 200};
constexpr double raceRate = 0.03;
constexpr int raceSteps = 120;
constexpr int raceStride = 3;
constexpr int timedSteps = 5;

/// Both methods, from the same rows, with the same rate and batch.
struct Racers {
    Racers(const Material& material, int innerSteps)
        : icd(std::make_shared<Distiller>(material.startDistiller(raceRate, material.seed()))),
          classical(material.training(), icd->snapshot().context,
                    {innerSteps, raceRate, DistillSettings().batch, material.seed()})
    {
    }

    void step()
    {
        Stopwatch watch;
        classical.step();
        milliseconds[0].push_back(1000 * watch.seconds());
        watch.restart();
        icd->step();
        milliseconds[1].push_back(1000 * watch.seconds());
    }

    /// The median, which leaves out the steps that ICD spends on validation.
    double stepMilliseconds(int side) const
    {
        std::vector<double> sorted = milliseconds.at(side);
        std::ranges::sort(sorted);
        return sorted[sorted.size() / 2];
    }

    std::string times() const
    {
        return fmt::format("A classical step takes {} ms, and one of ICD {} ms.", decimalText(stepMilliseconds(0), 1),
                           decimalText(stepMilliseconds(1), 1));
    }

    std::shared_ptr<Distiller> icd;
    ClassicalDistiller classical;
    std::array<std::vector<double>, 2> milliseconds;
};

std::vector<Series> bothMethods()
{
    return {{"classical"}, {"ICD", {Ink::Accent}}};
}

/// The paper's Figure 2: a chain of T trainings above, and one forward pass below.
Sketch loopsDiagram(int innerSteps, int reached)
{
    Sketch sketch;
    const auto loop = [&](float top, const std::string& title, const std::string& back) {
        const float y = top - 0.17F;
        sketch.boxes.push_back({{0, 1, top - 0.08F, top}, title});
        sketch.lines.push_back({{0.16F, y}, {0.195F, y}, {}, 1.5F, true});
        sketch.lines.push_back({{0.805F, y}, {0.86F, y}, {}, 1.5F, true});
        sketch.boxes.push_back({Sketch::around({0.08F, y}, 0.15F, 0.1F), "points", {Ink::Faint, 0.15F}, true});
        sketch.boxes.push_back({Sketch::around({0.93F, y}, 0.13F, 0.1F), "loss", {Ink::Faint, 0.15F}, true});
        sketch.lines.push_back({{0.93F, y - 0.05F}, {0.93F, y - 0.12F}, {Ink::Accent}, 2});
        sketch.lines.push_back({{0.93F, y - 0.12F}, {0.08F, y - 0.12F}, {Ink::Accent}, 2});
        sketch.lines.push_back({{0.08F, y - 0.12F}, {0.08F, y - 0.055F}, {Ink::Accent}, 2, true});
        sketch.boxes.push_back({{0, 1, y - 0.2F, y - 0.13F}, back});
        return y;
    };
    const float upper = loop(0.97F, fmt::format("Classical: train a network, T = {}", innerSteps),
                             "the gradient goes back through every step");
    const float width = 0.6F / static_cast<float>(innerSteps);
    for (int step = 0; step < innerSteps; ++step)
        sketch.boxes.push_back(
            {Sketch::around({0.2F + width * (static_cast<float>(step) + 0.5F), upper}, 0.8F * width, 0.1F),
             innerSteps <= 10 ? fmt::to_string(step + 1) : "",
             {Ink::Accent, step < reached ? 0.5F : 0},
             true});
    const float lower = loop(0.45F, "ICD: nothing to train", "the gradient goes back through one pass");
    sketch.boxes.push_back({Sketch::around({0.5F, lower}, 0.6F, 0.1F), "frozen network", {Ink::Accent, 0.5F}, true});
    return sketch;
}

Reel trainStudent(Material& material, const Choices& choices)
{
    const int innerSteps = innerStepChoices.at(choices.options[0]);
    const auto slide = [&material, innerSteps, racers = Racers(material, innerSteps)](int reached) {
        return Slide{fmt::format("inner step {} of {}", reached, innerSteps),
                     fmt::format("The small network has trained for {} on the points, which have yet to move.",
                                 counted(reached, "step")),
                     {material.stageOf("The network", racers.classical.student(reached), racers.classical.points())},
                     loopsDiagram(innerSteps, reached)};
    };
    return {innerSteps + 1, std::max(1.0, innerSteps / 5.0), slide};
}

Reel race(Material& material, const Choices& choices)
{
    const int innerSteps = innerStepChoices.at(choices.options[0]);
    const auto slide = [&material, innerSteps, racers = Racers(material, innerSteps),
                        chart = Chart{"seconds of computing", "test accuracy", bothMethods()}](int index) mutable {
        for (int step = 0; step < raceStride && index > 0; ++step)
            racers.step();
        const Context context = racers.icd->snapshot().context;
        const std::array both{racers.classical.student(innerSteps), predictionOf(material.mini().prepare(context))};
        for (std::size_t side = 0; side < both.size(); ++side) {
            const std::vector<double>& times = racers.milliseconds.at(side);
            chart.series[side].add(std::reduce(times.begin(), times.end()) / 1000,
                                   material.testAccuracy(both.at(side)));
        }
        return Slide{
            fmt::format("step {} of {}", index * raceStride, raceSteps),
            index == 0 ? "Both start from the same random rows." : racers.times(),
            {material.stageOf(fmt::format("Classical, T = {}", innerSteps), both[0], racers.classical.points()),
             material.stageOf("ICD", both[1], context)},
            {},
            {chart}};
    };
    return {raceSteps / raceStride + 1, 8, slide};
}

Reel priceSteps(Material& material, const Choices& /*choices*/)
{
    const Chart::Range across = std::pair(0, 1.04 * pricedInnerSteps.back());
    const std::vector<Chart> empty{{"T, the steps of the inner loop", "time (ms)", bothMethods(), across},
                                   {"T, the steps of the inner loop", "memory (MB)", bothMethods(), across}};
    const auto slide = [&material, charts = empty](int index) mutable {
        const int innerSteps = pricedInnerSteps.at(index);
        Racers racers(material, innerSteps);
        for (int step = 0; step < timedSteps; ++step)
            racers.step();
        const std::array bytes{peakTensorBytes([&] { racers.classical.step(); }),
                               peakTensorBytes([&] { racers.icd->step(); })};
        for (const int side : {0, 1}) {
            charts[0].series[side].add(innerSteps, racers.stepMilliseconds(side));
            charts[1].series[side].add(innerSteps, static_cast<double>(bytes.at(side)) / 1e6);
        }
        Slide made{fmt::format("T = {}", innerSteps),
                   fmt::format("{} They hold {} and {} MB.", racers.times(),
                               decimalText(charts[1].series[0].y.back(), 1),
                               decimalText(charts[1].series[1].y.back(), 1)),
                   {},
                   {},
                   charts};
        for (Chart& chart : made.charts) {
            chart.yRange = {0, chart.range(1).second};
            for (const Series& line : std::vector(chart.series))
                chart.series.push_back({{}, line.ink, Series::Style::Dots, line.x, line.y});
        }
        return made;
    };
    return {static_cast<int>(pricedInnerSteps.size()), 1, slide};
}

} // namespace

Exhibits costExhibits()
{
    const Dial innerSteps = sliderOver(
        "T", "How many steps the small network trains for, within each step of the points.", innerStepChoices, 3);
    return {{"inner-loop", trainStudent, {innerSteps}}, {"step-costs", priceSteps}, {"race", race, {innerSteps}}};
}

} // namespace icd
