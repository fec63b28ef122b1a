#include "core/compare/sweep.h"

#include "core/base/metrics/statistics.h"
#include "core/pipeline/pipeline.h"

namespace icd {

std::vector<int> doublingSizes(int classes, int most)
{
    std::vector<int> sizes{classes};
    while (2 * sizes.back() <= most)
        sizes.push_back(2 * sizes.back());
    return sizes;
}

void sweep(const Run& base, const SweepSettings& settings, const std::function<void(const SweepResult&)>& report,
           const StopToken& stop)
{
    std::optional<Run> last; // The sizes of one seed share its teacher.
    for (int offset = 0; offset < settings.seeds; ++offset) {
        for (const int points : settings.points) {
            Request request = base.request();
            request.points = points;
            request.steps = settings.steps;
            request.seed += offset;
            request.allRows = false;
            last = restartRun(last ? *last : base, request, stop);
            Run& run = *last;
            proceed(run, {.stop = stop});
            const Context& best = run.best().context;
            const LabelledRows& validation = run.data()->validation;
            report({points, run.model().model.score(best, validation, stop),
                    run.baselineModel().model.score(run.randomRowsFor(best), validation, stop), run.test(best, stop)});
        }
    }
}

std::vector<Spread> summarise(const std::vector<SweepResult>& results, Scores SweepResult::* context,
                              const Metric& metric)
{
    std::map<int, std::vector<double>> valuesAt;
    for (const SweepResult& result : results)
        valuesAt[result.points].push_back((result.*context)[metric]);
    std::vector<Spread> spreads;
    for (const auto& [points, values] : valuesAt) {
        const auto [low, high] = std::ranges::minmax(values);
        spreads.push_back({points, mean(values), low, high});
    }
    return spreads;
}

int fewestPoints(const std::vector<Spread>& spreads, double tolerance)
{
    const auto best = std::ranges::max_element(spreads, {}, &Spread::mean);
    const auto first =
        std::ranges::find_if(spreads, [&](const Spread& spread) { return spread.mean >= best->mean - tolerance; });
    return first == spreads.end() ? 0 : first->points;
}

} // namespace icd
