#include "core/compare/benchmark/summary.h"

namespace icd {
namespace {

constexpr double chanceAuc = 0.55;
constexpr double chanceR2 = 0.02;

bool isNoise(const TableResult& table)
{
    std::vector<double> primaries;
    for (const auto& [name, result] : table.learners) {
        if (result && !name.starts_with(paperPrefix))
            primaries.push_back(result->scores.primary());
    }
    return mean(primaries) < (table.classes == 0 ? chanceR2 : chanceAuc);
}

std::optional<Duel> duelOf(const BenchmarkResults& results, const std::string& learner)
{
    const std::string baseline = fmt::format("{}xgboost-tuned", learner.starts_with(paperPrefix) ? paperPrefix : "");
    Duel duel;
    std::vector<double> gains;
    for (const TableResult& table : results.tables) {
        if (learner == baseline || table.resultOf(learner) == nullptr || table.resultOf(baseline) == nullptr)
            continue;
        const double gain =
            gains.emplace_back(table.resultOf(learner)->scores.primary() - table.resultOf(baseline)->scores.primary());
        if (!isNoise(table)) // The margin keeps a difference of exactly 0.005, as rounded scores give, a tie.
            ++(std::abs(gain) <= tieWidth + 1e-9 ? duel.ties : gain > 0 ? duel.wins : duel.losses);
    }
    duel.meanGain = mean(gains);
    duel.gainInterval = bootstrapMean(gains);
    return gains.empty() ? std::nullopt : std::optional(duel);
}

Standing standingOf(const BenchmarkResults& results, const std::string& learner)
{
    const auto valuesOf = [&](const Metric& metric) {
        std::vector<double> values;
        for (const TableResult& table : results.tables) {
            if (const LearnerResult* result = table.resultOf(learner))
                values.push_back(result->scores.named(metric.key));
        }
        return values;
    };
    const Scores none = Scores::none(results.task());
    const std::vector<double> primaries = valuesOf(none.metrics().front());
    Standing standing{learner, static_cast<int>(primaries.size()), none,
                      none,    bootstrapMean(primaries),           duelOf(results, learner)};
    for (const Metric& metric : none.metrics()) {
        standing.medians.set(metric, median(valuesOf(metric)));
        standing.means.set(metric, mean(valuesOf(metric)));
    }
    return standing;
}

Trend trendOf(const BenchmarkResults& results, const std::string& learner)
{
    Trend trend{learner, {}, {}, {}};
    for (const TableResult& table : results.tables) {
        const LearnerResult* own = table.resultOf(learner);
        const LearnerResult* trees = table.resultOf("xgboost");
        const double ratio = own != nullptr && trees != nullptr
                                 ? std::log(own->scores.primary() / trees->scores.primary())
                                 : std::nan("");
        if (std::isfinite(ratio) && !isNoise(table)) {
            trend.logRows.push_back(std::log10(table.trainingRows));
            trend.logRatios.push_back(ratio);
        }
    }
    trend.line = fitLine(trend.logRows, trend.logRatios);
    return trend;
}

} // namespace

std::string Trend::caption() const
{
    if (std::isnan(line.pValue))
        return learner + ": too few tables for a trend";
    return fmt::format("{}: slope {} for each tenfold of rows, p = {}", learner, numberText(line.slope, 2),
                       numberText(line.pValue, 2));
}

BenchmarkSummary summarise(const BenchmarkResults& results)
{
    BenchmarkSummary summary;
    summary.task = results.task();
    for (const std::string& learner : results.learnerNames())
        summary.standings.push_back(standingOf(results, learner));
    for (const char* learner : {"distilled", "random"}) {
        if (Trend trend = trendOf(results, learner); !trend.logRows.empty() && summary.task == Task::Classification)
            summary.trends.push_back(std::move(trend));
    }
    for (const TableResult& table : results.tables) {
        if (isNoise(table))
            summary.noise.push_back(table.name);
    }
    return summary;
}

} // namespace icd
