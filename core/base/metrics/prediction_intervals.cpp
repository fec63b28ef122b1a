#include "core/base/metrics/prediction_intervals.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <numbers>

namespace icd {
namespace {

constexpr int mostErrorQuantiles = 199;

/// Beyond the outer values, the tails fall off as those of a logistic law of the same spread.
float quantileAt(const std::vector<float>& sorted, double share)
{
    const auto logit = [](double below) { return std::log(below / (1 - below)); };
    constexpr double unitTail = std::numbers::sqrt3 / std::numbers::pi;
    if (sorted.size() < 3)
        return static_cast<float>(unitTail * logit(share));
    const auto count = static_cast<double>(sorted.size());
    const double place = std::clamp(share * (count + 1) - 1, 0.0, count - 1);
    const auto below = std::min(static_cast<std::size_t>(place), sorted.size() - 2);
    const double tail = (sorted.back() - sorted.front()) / (2 * std::log(count));
    return static_cast<float>(std::lerp(sorted[below], sorted[below + 1], place - static_cast<double>(below)) +
                              tail * (logit(share) - logit((place + 1) / (count + 1))));
}

} // namespace

double checkedInterval(double share)
{
    if (std::isnan(share) || share < 0.01 || share > 0.999)
        throw InputError("bad-interval", fmt::format("An interval holds a share from 0.01 to 0.999, not {}", share),
                         "for 90%, give 0.9");
    return share;
}

std::vector<float> errorQuantilesOf(const Answers& answers, const Labels& labels)
{
    const Eigen::VectorXf errors =
        (labels.numberColumn() - answers.numbers()).cwiseQuotient(answers.numbers(PredictedSpread));
    if (!errors.allFinite())
        return {};
    std::vector<float> sorted(errors.begin(), errors.end());
    std::ranges::sort(sorted);
    if (sorted.size() <= mostErrorQuantiles)
        return sorted;
    std::vector<float> quantiles(mostErrorQuantiles);
    for (int index = 0; index < mostErrorQuantiles; ++index)
        quantiles[index] = quantileAt(sorted, (index + 1.0) / (mostErrorQuantiles + 1));
    std::ranges::sort(quantiles); // Rounding can swap two that are equal.
    return quantiles;
}

std::vector<float> pooledQuantiles(const std::vector<float>& quantiles, int count)
{
    const Eigen::Map<const Eigen::ArrayXf> own(quantiles.data(), std::ssize(quantiles));
    const Eigen::Index width = std::min<Eigen::Index>(count, (own.size() - 1) / 2);
    if (width < 2)
        return quantiles;
    std::vector<float> pooled = quantiles;
    const Eigen::Index last = own.size() - 1;
    for (Eigen::Index place = width; place <= last - width; ++place)
        pooled[place] = own.segment(place - width / 2, width / 2 * 2 + 1).mean();
    // The expected order statistics of an exponential tail that has the same mean.
    const float above = std::max(0.0F, own.tail(width).mean() - pooled[last - width]);
    const float below = std::max(0.0F, pooled[width] - own.head(width).mean());
    for (Eigen::Index rank = width; rank > 0; --rank) {
        pooled[last + 1 - rank] = pooled[last - rank] + above / static_cast<float>(rank);
        pooled[rank - 1] = pooled[rank] - below / static_cast<float>(rank);
    }
    std::ranges::sort(pooled); // Rounding can swap two that are equal.
    return pooled;
}

std::pair<float, float> reachOf(const std::vector<float>& quantiles, double share)
{
    return {std::min(0.0F, quantileAt(quantiles, (1 - share) / 2)),
            std::max(0.0F, quantileAt(quantiles, (1 + share) / 2))};
}

Notes notesOnInterval(const std::vector<float>& quantiles, double share)
{
    const auto count = static_cast<double>(quantiles.size());
    const double supported = (count - 1) / (count + 1);
    if (quantiles.empty() || share <= supported + 1e-9)
        return {};
    return {{"interval-unsupported",
             fmt::format("The intervals rest on {}, too few for more than {}%, so they may hold much less than {:g}%",
                         counted(std::ssize(quantiles), "held-out error"), std::floor(100 * supported), 100 * share),
             quantiles.size() < mostErrorQuantiles ? "ask for a smaller share, or distil more rows"
                                                   : "ask for a smaller share"}};
}

Scores scoreAndFitIntervals(const Answers& answers, const Labels& labels, ContextParameters& parameters)
{
    if (!answers.isRegression())
        return score(answers, labels);
    parameters.errorQuantiles = errorQuantilesOf(answers, labels);
    return score(Answers::ofNumbers(answers.numbers()), labels);
}

} // namespace icd
