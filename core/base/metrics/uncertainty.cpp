#include "core/base/metrics/uncertainty.h"

#include "core/base/random.h"
#include "core/base/text.h"

namespace icd {
namespace {

constexpr int resamples = 200;
/// A larger test set is resampled in parts of this size, and the spread is scaled to the whole.
constexpr int mostResampledProbabilities = 2000;
constexpr int mostResampledNumbers = 10'000;

Scores meanOf(const std::vector<Scores>& all)
{
    Scores mean = Scores::none(all[0].isOfNumbers);
    for (const auto& [key, member] : mean.keys()) {
        mean.*member = 0;
        for (const Scores& scores : all)
            mean.*member += scores.*member / static_cast<double>(all.size());
    }
    return mean;
}

Scores difference(Scores first, const Scores& second)
{
    for (const auto& [key, member] : first.keys())
        first.*member -= second.*member;
    return first;
}

ScoreIntervals intervalsOf(const std::vector<Scores>& resampled, const Scores& whole, double narrowing)
{
    ScoreIntervals intervals{Scores::none(whole.isOfNumbers), Scores::none(whole.isOfNumbers)};
    for (const auto& [key, member] : whole.keys()) {
        std::vector<double> values(resampled.size());
        std::ranges::transform(resampled, values.begin(), member);
        std::erase_if(values, [](double value) { return std::isnan(value); });
        std::ranges::sort(values);
        if (values.empty())
            continue;
        intervals.low.*member = std::lerp(whole.*member, values[values.size() / 40], narrowing);
        intervals.high.*member = std::lerp(whole.*member, values[values.size() - 1 - values.size() / 40], narrowing);
    }
    return intervals;
}

} // namespace

PairedScores comparePaired(const Matrix& own, const std::vector<Matrix>& others, const LabelledRows& labelled,
                           const StopToken& stop)
{
    std::vector<Scores> ofOthers(others.size());
    std::ranges::transform(others, ofOthers.begin(), [&](const Matrix& other) { return score(other, labelled); });
    const Scores none = Scores::none(labelled.isNumeric());
    PairedScores found{score(own, labelled), meanOf(ofOthers), {none, none}, {none, none}, {none, none}};
    if (labelled.size() == 0)
        return found;

    const int all = labelled.size();
    LabelledRows truth = labelled;
    truth.features.resize(all, 0);
    const int size =
        std::min(all, std::max(200, labelled.isNumeric() ? mostResampledNumbers
                                                         : mostResampledProbabilities / static_cast<int>(own.cols())));
    Random random(0, Stream::Sample);
    std::array<std::vector<Scores>, 3> resampled; // Own, others and the gain.
    std::vector<int> rows(size);
    for (int resample = 0; resample < resamples; ++resample) {
        stop.check();
        std::ranges::generate(rows, [&] { return random.below(all); });
        const LabelledRows drawn = truth.pick(rows);
        for (Scores& scores : ofOthers)
            scores = score(others[random.below(static_cast<int>(others.size()))](rows, Eigen::indexing::all), drawn);
        resampled[0].push_back(score(own(rows, Eigen::indexing::all), drawn));
        resampled[1].push_back(meanOf(ofOthers));
        resampled[2].push_back(difference(resampled[0].back(), resampled[1].back()));
    }
    const double narrowing = std::sqrt(static_cast<double>(size) / all);
    found.ownIntervals = intervalsOf(resampled[0], found.own, narrowing);
    found.othersIntervals = intervalsOf(resampled[1], found.others, narrowing);
    found.gainIntervals = intervalsOf(resampled[2], difference(found.own, found.others), narrowing);
    // A perfect score is perfect in every resample, which says nothing of the rows that were not seen.
    for (ScoreIntervals* intervals : {&found.ownIntervals, &found.othersIntervals}) {
        for (const auto member : {&Scores::auc, &Scores::f1, &Scores::accuracy, &Scores::balancedAccuracy}) {
            if (intervals->low.*member > 1 - 1e-9)
                intervals->low.*member = intervalOfShare(1, all).first;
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
