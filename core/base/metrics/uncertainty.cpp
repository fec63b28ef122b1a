#include "core/base/metrics/uncertainty.h"

#include "core/base/folds.h"
#include "core/base/random.h"
#include "core/base/text.h"

namespace icd {
namespace {

constexpr int resamples = 200;
/// A larger test set is resampled in parts of this size, and the spread is scaled to the whole.
constexpr int mostResampledProbabilities = 2000;
constexpr int mostResampledNumbers = 10'000;

ScoreIntervals intervalsOf(const std::vector<Scores>& resampled, const Scores& whole, double narrowing)
{
    ScoreIntervals intervals{Scores::none(whole.task()), Scores::none(whole.task())};
    for (const Metric& metric : whole.metrics()) {
        std::vector<double> values(resampled.size());
        std::ranges::transform(resampled, values.begin(), [&](const Scores& scores) { return scores[metric]; });
        std::erase_if(values, [](double value) { return std::isnan(value); });
        std::ranges::sort(values);
        if (values.empty())
            continue;
        intervals.low.set(metric, std::lerp(whole[metric], values[values.size() / 40], narrowing));
        intervals.high.set(metric, std::lerp(whole[metric], values[values.size() - 1 - values.size() / 40], narrowing));
    }
    return intervals;
}

} // namespace

PairedScores comparePaired(const Answers& own, const std::vector<Answers>& others, const Labels& labels,
                           const StopToken& stop, const std::vector<int>& bundles)
{
    std::vector<Scores> ofOthers(others.size());
    std::ranges::transform(others, ofOthers.begin(), [&](const Answers& other) { return score(other, labels); });
    const Scores none = Scores::none(labels.task());
    PairedScores found{score(own, labels), meanOf(ofOthers), {none, none}, {none, none}, {none, none}};
    if (labels.size() == 0)
        return found;

    const std::vector<std::vector<int>> members = rowsOfBundles(bundles, labels.size());
    const auto all = static_cast<int>(members.size());
    const int size = std::min(
        all, std::max(200, own.isRegression() ? mostResampledNumbers
                                              : mostResampledProbabilities / static_cast<int>(own.outputs().cols())));
    Random random(0, Stream::Sample);
    std::array<std::vector<Scores>, 3> resampled; // Own, others and the gain.
    std::vector<int> rows;
    for (int resample = 0; resample < resamples; ++resample) {
        stop.check();
        rows.clear();
        for (int draw = 0; draw < size; ++draw)
            std::ranges::copy(members[random.below(all)], std::back_inserter(rows));
        const Labels drawn = labels.pick(rows);
        for (Scores& scores : ofOthers)
            scores = score(others[random.below(static_cast<int>(others.size()))].pick(rows), drawn);
        resampled[0].push_back(score(own.pick(rows), drawn));
        resampled[1].push_back(meanOf(ofOthers));
        resampled[2].push_back(resampled[0].back() - resampled[1].back());
    }
    const double narrowing = std::sqrt(static_cast<double>(size) / all);
    found.ownIntervals = intervalsOf(resampled[0], found.own, narrowing);
    found.othersIntervals = intervalsOf(resampled[1], found.others, narrowing);
    found.gainIntervals = intervalsOf(resampled[2], found.own - found.others, narrowing);
    // A perfect score is perfect in every resample, which says nothing of the rows that were not seen.
    for (ScoreIntervals* intervals : {&found.ownIntervals, &found.othersIntervals}) {
        for (const Metric& metric : none.metrics()) {
            if (metric.unit == Metric::Unit::Share && intervals->low[metric] > 1 - 1e-9)
                intervals->low.set(metric, intervalOfShare(1, all).first);
        }
    }
    return found;
}

std::pair<double, double> intervalOfShare(double share, double rows)
{
    constexpr double squaredQuantile = 3.8415;
    const double pull = squaredQuantile / rows;
    const double middle = (share + pull / 2) / (1 + pull);
    const double reach = std::sqrt(pull * share * (1 - share) + pull * pull / 4) / (1 + pull);
    return {middle - reach, middle + reach};
}

Notes neverPredicted(const Eigen::MatrixXi& confusion, const std::vector<std::string>& classes)
{
    std::vector<std::string> names;
    for (int label = 0; label < confusion.cols(); ++label) {
        if (confusion.col(label).sum() == 0 && confusion.row(label).sum() > 0)
            names.push_back(classes[label]);
    }
    if (names.empty())
        return {};
    return {{"never-predicted", "Classes that have labelled rows, but are never predicted: " + listed(names, 20),
             "to find such rows, give that class a threshold or a higher cost"}};
}

} // namespace icd
