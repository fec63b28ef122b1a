#include "core/compare/sweep.h"

#include "core/base/metrics/statistics.h"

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
    for (int offset = 0; offset < settings.seeds; ++offset) {
        for (const int points : settings.points) {
            const RunOptions options{.points = points,
                                     .steps = settings.steps,
                                     .rate = base.settings().rate,
                                     .seed = base.settings().seed + offset,
                                     .recipe = base.settings().recipe,
                                     .realistic = base.settings().realistic,
                                     .rule = {base.data()->group, base.data()->order}};
            Run run(base.data()->table, base.model(), options, stop);
            run.finish(stop);
            const LabelledRows& best = run.distiller().best().context;
            const auto validate = [&](const LabelledRows& context) {
                return run.model().model.score(context, run.data()->validation, stop);
            };
            report({points, validate(best), validate(run.randomRowsFor(best)), run.test(best, stop)});
        }
    }
}

std::vector<Spread> summarise(const std::vector<SweepResult>& results, Scores SweepResult::* context,
                              double Scores::* score)
{
    std::map<int, std::vector<double>> valuesAt;
    for (const SweepResult& result : results)
        valuesAt[result.points].push_back(result.*context.*score);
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
