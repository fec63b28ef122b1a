#include "core/base/metrics/scores.h"

#include <array>

namespace icd {

std::span<const Metric> metricsOf(Task task)
{
    using enum Metric::Unit;
    static constexpr std::array ofClasses{
        Metric{"auc", "AUC", Share, &ClassScores::auc}, Metric{"f1", "F1", Share, &ClassScores::f1},
        Metric{"accuracy", "accuracy", Share, &ClassScores::accuracy},
        Metric{"log_loss", "log loss", Other, &ClassScores::logLoss},
        Metric{"balanced_accuracy", "balanced", Share, &ClassScores::balancedAccuracy}};
    static constexpr std::array ofNumbers{Metric{"r2", "R²", Other, &NumberScores::r2},
                                          Metric{"rmse", "RMSE", Label, &NumberScores::rmse},
                                          Metric{"mae", "MAE", Label, &NumberScores::mae},
                                          Metric{"coverage", "coverage", Other, &NumberScores::coverage}};
    return task == Task::Regression ? std::span<const Metric>(ofNumbers) : ofClasses;
}

double Scores::operator[](const Metric& metric) const
{
    return std::visit([&]<typename Kind>(double Kind::* member) { return std::get<Kind>(m_scores).*member; },
                      metric.member);
}

void Scores::set(const Metric& metric, double value)
{
    std::visit([&]<typename Kind>(double Kind::* member) { std::get<Kind>(m_scores).*member = value; }, metric.member);
}

double Scores::named(std::string_view key) const
{
    for (const Metric& metric : metrics()) {
        if (metric.key == key)
            return (*this)[metric];
    }
    return undefinedScore;
}

Scores meanOf(const std::vector<Scores>& all)
{
    Scores mean = Scores::none(all[0].task());
    for (const Metric& metric : mean.metrics()) {
        double sum = 0;
        for (const Scores& scores : all)
            sum += scores[metric] / static_cast<double>(all.size());
        mean.set(metric, sum);
    }
    return mean;
}

Scores operator-(Scores first, const Scores& second)
{
    for (const Metric& metric : first.metrics())
        first.set(metric, first[metric] - second[metric]);
    return first;
}

} // namespace icd
