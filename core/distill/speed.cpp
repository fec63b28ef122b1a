#include "core/distill/speed.h"

#include "core/base/random.h"
#include "core/base/stopwatch.h"
#include "core/distill/distiller.h"

#include <algorithm>

namespace icd {
namespace {

/// One warm-up, then at least three timings, and more of a quick job.
double medianSeconds(const std::function<void()>& job)
{
    job();
    std::vector<double> timings;
    const Stopwatch total;
    while (timings.size() < 3 || (timings.size() < 200 && total.seconds() < 2)) {
        const Stopwatch once;
        job();
        timings.push_back(once.seconds());
    }
    std::ranges::sort(timings);
    return timings[timings.size() / 2];
}

} // namespace

LabelledRows gaussianRows(int rows, int columns, int classes, std::uint64_t seed)
{
    Random random(seed, Stream::Sample);
    LabelledRows drawn{Matrix(rows, columns), std::vector<int>(rows), classes};
    for (float& cell : drawn.features.reshaped())
        cell = static_cast<float>(random.normal());
    for (int row = 0; row < rows; ++row)
        drawn.labels[row] = row % classes;
    return drawn;
}

Speed measureSpeed(const Model& model, const SpeedCase& size, const StopToken& stop)
{
    model.checkFits(size.points, size.features, size.classes);
    const DistillSettings settings{.points = size.points, .steps = maxSteps, .batch = size.queries, .patience = 0};
    checkSettings(settings, size.classes);
    const LabelledRows training = gaussianRows(size.points + size.queries, size.features, size.classes, 0);
    // Every tenth step is validated, which the median leaves out.
    Distiller distiller(model, {training, training.head(size.classes)}, settings, stop);
    const double stepSeconds = medianSeconds([&] {
        distiller.step(stop);
        distiller.snapshot(); // Waits for a GPU.
    });

    const LabelledRows context = training.head(size.points);
    const Matrix queries = training.features.bottomRows(size.queries);
    return {stepSeconds, medianSeconds([&] { model.prepare(context, stop).probabilities(queries, stop); })};
}

Disagreement measureDisagreement(const Model& reference, const Model& other, const SpeedCase& size)
{
    const LabelledRows context = gaussianRows(size.points, size.features, size.classes, 1);
    const LabelledRows queries = gaussianRows(size.queries, size.features, size.classes, 2);
    const auto largest = [](const Matrix& values) { return values.cwiseAbs().maxCoeff<Eigen::PropagateNaN>(); };
    const Matrix gradient = reference.gradient(context, queries);
    return {largest(reference.prepare(context).probabilities(queries.features) -
                    other.prepare(context).probabilities(queries.features)),
            largest(gradient - other.gradient(context, queries)) / largest(gradient)};
}

} // namespace icd
