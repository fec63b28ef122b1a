// icd-engine-benchmark maps|length|paths|peak [MODEL]: the engine's figures that `icd speed` does not give.

#include "core/base/metrics/statistics.h"
#include "core/base/stopwatch.h"
#include "core/data/examples/examples.h"
#include "core/desktop/session/analysis.h"
#include "core/distill/speed.h"
#include "core/nn/tensors/allocation.h"
#include "core/pipeline/pipeline.h"
#include "core/simd/path.h"
#include "tests/timing/product_peak.h"

#include <iostream>
#include <map>

namespace {

using namespace icd;

/// Compares both kinds of map with the model's answer at each of 512 × 512 pixels, before and after a run.
void measureMaps(const NamedModel& model)
{
    constexpr int pixels = 512;
    for (const char* shape : {"moons", "double-moons", "spirals", "checkerboard"}) {
        Run run = startRun({}, {std::make_shared<const Table>(makeExample(shape))}, model);
        proceed(run);
        const Overview overview = makeOverview(*run.data());
        const Plane plane = overview.firstPlane;
        const Region region = fittedRegion(overview, plane);
        Matrix positions(pixels * pixels, 2);
        for (int pixel = 0; pixel < positions.rows(); ++pixel) {
            const auto [y, x] = std::div(pixel, pixels);
            positions(pixel, 0) = region.left + region.width() * static_cast<float>(x) / pixels;
            positions(pixel, 1) = region.bottom + region.height() * static_cast<float>(y) / pixels;
        }
        for (const SnapshotPtr& snapshot : {run.history().at(0), run.history().last()}) {
            const Predict context = predictionOf(model.model.prepare(snapshot->context));
            const Stopwatch everyPixel;
            const std::vector<int> truth = predictedClasses(context(plane.lift(positions), {}).probabilities());
            const double everyPixelSeconds = everyPixel.seconds();
            std::cout << shape << ", step " << snapshot->step << ": every pixel " << everyPixelSeconds << " s";
            for (const MapDetail& detail : {sharpMap, MapDetail{liveMap.side, 1000}}) {
                DecisionMap map;
                std::vector<double> timings;
                for (int attempt = 0; attempt < 9; ++attempt) {
                    const Stopwatch watch;
                    map = mapOf(context, plane, region, detail, {});
                    timings.push_back(watch.seconds());
                }
                int wrong = 0;
                for (int pixel = 0; pixel < positions.rows(); ++pixel)
                    wrong += map.classAt(positions(pixel, 0), positions(pixel, 1)) != truth[pixel] ? 1 : 0;
                std::cout << (detail.side == sharpMap.side ? "; paused " : "; live ") << map.queries << " queries, "
                          << everyPixelSeconds / median(timings) << " times as fast, "
                          << 100.0 * wrong / pixels / pixels << "% wrong";
            }
            std::cout << '\n' << std::flush;
        }
    }
}

/// The mean step, validation included, for tables of three lengths.
void measureLength(const NamedModel& model)
{
    for (const int rows : {10'000, 100'000, 1'000'000}) {
        const Context training = gaussianRows(rows / 10 * 8, 20, 2, 0);
        const Context validation = gaussianRows(rows / 10, 20, 2, 1);
        Distiller distiller(model.model, {training, validation}, {.points = 1000, .batch = 1024, .patience = 0});
        constexpr int steps = 60;
        std::vector<double> timings;
        const Stopwatch total;
        for (int step = 0; step < steps; ++step) {
            const Stopwatch watch;
            distiller.step();
            timings.push_back(watch.seconds());
        }
        std::cout << rows << " rows: a step takes " << 1000 * median(timings) << " ms, or "
                  << 1000 * total.seconds() / steps << " ms with its share of validation\n";
    }
}

void measurePaths(const NamedModel& model)
{
    for (const fused::Path path : fused::availablePaths()) {
        const fused::PathChoice choice(path);
        std::cout << fused::pathName(path) << ": a step takes " << 1000 * measureSpeed(model.model, {}).stepSeconds
                  << " ms\n";
    }
}

void measurePeak(const NamedModel& /*model*/)
{
    std::cout << test::measureProductPeak() / 1e9 << " GFLOP/s on " << computeThreads() << " threads\n";
}

} // namespace

int main(int argc, char** argv)
{
    const std::map<std::string, void (*)(const NamedModel&)> benchmarks{
        {"maps", measureMaps}, {"length", measureLength}, {"paths", measurePaths}, {"peak", measurePeak}};
    try {
        tuneAllocation();
        prepareComputeThread(0);
        benchmarks.at(argc > 1 ? argv[1] : "")(openModel(argc > 2 ? argv[2] : "kernel", Device::cpu()));
        return 0;
    } catch (const std::exception& error) {
        std::cerr << "Name one of maps, length, paths or peak. " << error.what() << '\n';
        return 2;
    }
}
