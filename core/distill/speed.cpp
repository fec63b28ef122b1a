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

Context gaussianRows(int rows, int columns, int classes, std::uint64_t seed)
{
    Random random(seed, Stream::Sample);
    Matrix features(rows, columns);
    for (float& cell : features.reshaped())
        cell = static_cast<float>(random.normal());
    std::vector<int> labels = indices(rows);
    for (int& label : labels)
        label %= classes;
    return Context({std::move(features), {std::move(labels), classes}});
}

double stepSeconds(const Model& model, const SpeedCase& size, const StopToken& stop)
{
    model.checkFits(size.points, size.features, size.classes);
    const DistillSettings settings{.points = size.points,
                                   .steps = maxSteps,
                                   .batch = size.queries,
                                   .patience = 0,
                                   .recipe = model.info().isVote() ? Recipe::Best : size.recipe,
                                   .forVote = model.info().isVote()};
    checkSettings(settings, {{}, {{}, size.classes}});
    const Context training = gaussianRows(size.points + size.queries, size.features, size.classes, 0);
    // Every tenth step is validated, which the median leaves out.
    Distiller distiller(model, {training, training.head(size.classes)}, settings, stop);

    return medianSeconds([&] {
        distiller.step(stop);
        waitFor(model.device());
    });
}

double predictSeconds(const Model& model, const SpeedCase& size, const StopToken& stop)
{
    const Context context = gaussianRows(size.points, size.features, size.classes, 1);
    const Matrix queries = gaussianRows(size.queries, size.features, size.classes, 2).features;
    return medianSeconds([&] { model.prepare(context, stop).answers(queries, stop); });
}

Speed measureSpeed(const Model& model, const SpeedCase& size, const StopToken& stop)
{
    return {stepSeconds(model, size, stop), predictSeconds(model, size, stop)};
}

CaseOutputs outputsOfCase(const Model& model, const SpeedCase& size)
{
    const Context context = gaussianRows(size.points, size.features, size.classes, 1);
    const Context queries = gaussianRows(size.queries, size.features, size.classes, 2);
    return {model.prepare(context).answers(queries.features).probabilities(), model.gradient(context, queries)};
}

Disagreement disagreementOf(const CaseOutputs& expected, const CaseOutputs& found)
{
    const auto largest = [](const Matrix& values) { return values.cwiseAbs().maxCoeff<Eigen::PropagateNaN>(); };
    return {largest(expected.probabilities - found.probabilities),
            largest(expected.gradient - found.gradient) / largest(expected.gradient)};
}

} // namespace icd
