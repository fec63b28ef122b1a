#include "core/pipeline/export/assessment.h"

namespace icd {
namespace {

constexpr int leastTestRows = 10;
constexpr int leastMinorityRows = 5; ///< Outside the largest class: an AUC rests on those.
constexpr double slightGain = 0.1;   ///< In AUC or R². If the interval allows more, no gain has not been shown.

bool areEnoughToTest(const Labels& labels)
{
    std::vector<int> sizes(labels.strataCount());
    for (const int stratum : labels.strata())
        ++sizes[stratum];
    return labels.size() >= leastTestRows &&
           (labels.task() == Task::Regression || labels.size() - std::ranges::max(sizes) >= leastMinorityRows);
}

std::string againstRandomRows(const Assessment& found)
{
    if (!found.hasLearnt)
        return "This run gained nothing: these are real rows, unchanged";
    const char* opening = found.verdict() == "better"  ? "Better than"
                          : found.verdict() == "worse" ? "This run gained nothing: it is worse than"
                                                       : "No clear difference from";
    return fmt::format("{} as many random rows: {} differs by {} (95%: {} to {})", opening,
                       found.distilled.primaryName(), decimalText(found.distilled.primary() - found.random.primary()),
                       decimalText(found.gainIntervals.low.primary()), decimalText(found.gainIntervals.high.primary()));
}

} // namespace

std::string Assessment::verdict() const
{
    return hasEnoughRows && gainIntervals.low.primary() > 0    ? "better"
           : hasEnoughRows && gainIntervals.high.primary() < 0 ? "worse"
                                                               : "no clear difference";
}

std::string Assessment::verdictText() const
{
    if (!hasLearnt)
        return againstRandomRows(*this) + ".";
    if (std::isnan(distilled.primary()) || (hasEnoughRows && std::isnan(gainIntervals.low.primary())))
        return "These rows could not be compared with random ones.";
    const auto [guess, chance] = distilled.isRegression() ? std::pair("the mean", 0.0) : std::pair("guessing", 0.5);
    const std::string undecided =
        fmt::format("There are too few rows to tell whether these predict better than {}", guess);
    if (!hasEnoughRows)
        return undecided + ".";
    const double low = distilledIntervals.low.primary();
    const double high = distilledIntervals.high.primary();
    const std::string figures = fmt::format("{} is {} (95%: {} to {}).", distilled.primaryName(),
                                            decimalText(distilled.primary()), decimalText(low), decimalText(high));
    if (low > chance)
        return fmt::format("These rows predict better than {}: {} {}.", guess, figures, againstRandomRows(*this));
    return high < chance + slightGain ? fmt::format("These rows predict no better than {}: {}", guess, figures)
                                      : fmt::format("{}: {}", undecided, figures);
}

Notes Assessment::warnings(const std::vector<std::string>& classes) const
{
    Notes notes = neverPredicted(confusion, classes);
    if (!hasLearnt || verdict() == "worse")
        notes.insert(notes.begin(), {"no-gain", againstRandomRows(*this)});
    if (isOfAllRows)
        notes.push_back(
            {"all-rows", "These points learnt from every row, so the scores come from the earlier run, on the split"});
    return notes;
}

Assessment assess(const Run& run, const Context& points, const StopToken& stop)
{
    Assessment found;
    const Dataset& data = *run.data();
    found.distilled = found.random = found.unrounded = Scores::none(points.task());
    found.distilledIntervals = found.randomIntervals = found.gainIntervals = {found.distilled, found.distilled};
    found.hasEnoughRows = areEnoughToTest(data.test.labels);

    try {
        const auto answersOf = [&](const Context& context) {
            return run.model().model.prepare(context, stop).answers(data.test.features, stop);
        };
        const Answers own = answersOf(points);
        found.distilled = score(own, data.test.labels);
        if (!points.isRegression())
            found.confusion = confusion(own.probabilities(), data.test.labels.classes());
        // Large contexts are dear to read, and their draws differ little.
        const int draws =
            points.size() * (points.size() + 4.0 * points.columns() * points.labels.strataCount()) > 5e7 ? 1 : 5;
        std::vector<Answers> others(draws);
        for (int draw = 0; draw < draws; ++draw)
            others[draw] = answersOf(run.randomRowsFor(points, draw, stop));
        const PairedScores paired = comparePaired(own, others, data.test.labels, stop);
        found.draws = draws;
        found.random = paired.others;
        found.distilledIntervals = paired.ownIntervals;
        found.randomIntervals = paired.othersIntervals;
        found.gainIntervals = paired.gainIntervals;
        const Context& unrounded = run.distiller().bestUnrounded().context;
        found.unrounded = points == unrounded ? found.distilled : run.test(unrounded, stop);
        found.closeness = closenessOf(points.features, data, stop);
        found.isWhole = true;
        return found;
    } catch (const Cancelled&) {
        return found;
    }
}

Notes allNotes(const Run& run, const Assessment& assessment)
{
    Notes notes = assessment.warnings(run.data()->encoding.classes());
    append(notes, run.notes());
    append(notes, run.model().notes());
    append(notes, run.closingNotes());
    notes.push_back(assessment.closeness.note());
    return notes;
}

} // namespace icd
