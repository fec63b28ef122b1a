#include "core/pipeline/export/assessment.h"

namespace icd {

std::string Assessment::verdict() const
{
    return gainIntervals.low.primary() > 0    ? "better"
           : gainIntervals.high.primary() < 0 ? "worse"
                                              : "no clear difference";
}

std::string Assessment::verdictText() const
{
    if (!hasLearnt)
        return "This run gained nothing: these are real rows, unchanged.";
    if (std::isnan(gainIntervals.low.primary()))
        return "These rows could not be compared with random ones.";
    const char* opening = verdict() == "better"  ? "Better than"
                          : verdict() == "worse" ? "This run gained nothing: it is worse than"
                                                 : "No clear difference from";
    return fmt::format("{} as many random rows: {} differs by {} (95%: {} to {}).", opening, distilled.primaryName(),
                       decimalText(distilled.primary() - random.primary()), decimalText(gainIntervals.low.primary()),
                       decimalText(gainIntervals.high.primary()));
}

Notes Assessment::warnings(const std::vector<std::string>& classes) const
{
    Notes notes = neverPredicted(confusion, classes);
    if (const std::string text = verdictText(); !hasLearnt || verdict() == "worse")
        notes.insert(notes.begin(), {"no-gain", text.substr(0, text.size() - 1)});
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
