#include "core/benchmark/summary.h"

namespace icd {
namespace {

constexpr double chanceAuc = 0.55;

bool isNoise(const TableResult& table)
{
    std::vector<double> aucs;
    for (const auto& [name, result] : table.learners) {
        if (result && !name.starts_with(paperPrefix))
            aucs.push_back(result->scores.auc);
    }
    return mean(aucs) < chanceAuc;
}

std::optional<Duel> duelOf(const BenchmarkResults& results, const std::string& learner)
{
    const std::string rival = concat(learner.starts_with(paperPrefix) ? paperPrefix : "", "xgboost-tuned");
    Duel duel;
    std::vector<double> gains;
    for (const TableResult& table : results.tables) {
        if (learner == rival || table.resultOf(learner) == nullptr || table.resultOf(rival) == nullptr)
            continue;
        const double gain = gains.emplace_back(table.resultOf(learner)->scores.auc - table.resultOf(rival)->scores.auc);
        if (!isNoise(table)) // The margin keeps a difference of exactly 0.005, as rounded scores give, a tie.
            ++(std::abs(gain) <= tieWidth + 1e-9 ? duel.ties : gain > 0 ? duel.wins : duel.losses);
    }
    duel.aucGain = mean(gains);
    duel.aucGainInterval = bootstrapMean(gains);
    return gains.empty() ? std::nullopt : std::optional(duel);
}

Standing standingOf(const BenchmarkResults& results, const std::string& learner)
{
    const auto valuesOf = [&](double Scores::* score) {
        std::vector<double> values;
        for (const TableResult& table : results.tables) {
            if (const LearnerResult* result = table.resultOf(learner))
                values.push_back(result->scores.*score);
        }
        return values;
    };
    const std::vector<double> aucs = valuesOf(&Scores::auc);
    Standing standing{learner, static_cast<int>(aucs.size()), {}, {}, bootstrapMean(aucs), duelOf(results, learner)};
    for (const auto score : {&Scores::auc, &Scores::f1, &Scores::accuracy, &Scores::loss}) {
        standing.medians.*score = median(valuesOf(score));
        standing.means.*score = mean(valuesOf(score));
    }
    return standing;
}

Trend trendOf(const BenchmarkResults& results, const std::string& learner)
{
    Trend trend{learner, {}, {}, {}};
    for (const TableResult& table : results.tables) {
        const LearnerResult* own = table.resultOf(learner);
        const LearnerResult* trees = table.resultOf("xgboost");
        const double ratio =
            own != nullptr && trees != nullptr ? std::log(own->scores.auc / trees->scores.auc) : std::nan("");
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
    return concat(learner, ": slope ", numberText(line.slope, 2),
                  " for each tenfold of rows, p = ", numberText(line.pValue, 2));
}

BenchmarkSummary summarise(const BenchmarkResults& results)
{
    BenchmarkSummary summary;
    for (const std::string& learner : results.learnerNames())
        summary.standings.push_back(standingOf(results, learner));
    for (const char* learner : {"distilled", "random"}) {
        if (Trend trend = trendOf(results, learner); !trend.logRows.empty())
            summary.trends.push_back(std::move(trend));
    }
    for (const TableResult& table : results.tables) {
        if (isNoise(table))
            summary.noise.push_back(table.name);
    }
    return summary;
}

} // namespace icd
