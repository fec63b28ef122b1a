#include "core/pipeline/export/assessment.h"

#include "core/base/folds.h"
#include "core/serving/export/decision_text.h"

namespace icd {
namespace {

constexpr int leastTestRows = 10;
constexpr int leastCrossValidatedRows = 30; ///< The folds share what they learn from, so their rows tell less.
constexpr int leastMinorityRows = 5;        ///< Outside the largest class: an AUC rests on those.
constexpr double slightGain = 0.1;          ///< In AUC or R². If the interval allows more, no gain has not been shown.

bool areEnoughToTest(const HeldOutAnswers& answers)
{
    const Labels& labels = answers.labels;
    std::vector<int> sizes(labels.strataCount());
    for (const int stratum : labels.strata())
        ++sizes[stratum];
    return std::ssize(rowsOfBundles(answers.bundles, labels.size())) >=
               (answers.folds > 0 ? leastCrossValidatedRows : leastTestRows) &&
           (labels.task() == Task::Regression || labels.size() - std::ranges::max(sizes) >= leastMinorityRows);
}

std::string againstRandomRows(const Assessment& found)
{
    if (!found.hasLearnt)
        return "This run gained nothing: these are the starting points, unchanged";
    const char* opening = found.verdict() == "better"  ? "Better than"
                          : found.verdict() == "worse" ? "This run gained nothing: it is worse than"
                                                       : "No clear difference from";
    return fmt::format("{} as many random rows: {} differs by {} (95%: {} to {})", opening,
                       found.distilled.primaryName(), decimalText(found.distilled.primary() - found.random.primary()),
                       decimalText(found.gainIntervals.low.primary()), decimalText(found.gainIntervals.high.primary()));
}

std::string againstTeacher(const Assessment& found)
{
    if (!found.teacher || std::isnan(found.teacher->primary()))
        return "";
    const double lack = found.teacher->primary() - found.distilled.primary();
    return fmt::format(" That is {} the teacher, which needs the whole table and has {}.",
                       lack < 0.0005 ? "as good as" : decimalText(lack) + " below",
                       decimalText(found.teacher->primary()));
}

} // namespace

bool Assessment::canSpareLeaks() const
{
    return withoutLeaks && withoutLeaks->primary() > distilled.primary() - tieWidth;
}

std::string Assessment::verdict() const
{
    return hasEnoughRows && gainIntervals.low.primary() > 0    ? "better"
           : hasEnoughRows && gainIntervals.high.primary() < 0 ? "worse"
                                                               : "no clear difference";
}

std::string Assessment::verdictText() const
{
    if (!withoutLeaks)
        return plainVerdictText();
    const auto [verb, pronoun] = leaks.size() > 1 ? std::pair("give", "them") : std::pair("gives", "it");
    const std::string without = decimalText(withoutLeaks->primary());
    if (canSpareLeaks())
        return fmt::format("{} {} the label away, but the other columns are as good: {} is about {} without {}. {}",
                           listed(leaks), verb, distilled.primaryName(), without, pronoun, plainVerdictText());
    return fmt::format("{} {} the label away: {} is {} with {}, and about {} without. {}", listed(leaks), verb,
                       distilled.primaryName(), decimalText(distilled.primary()), pronoun, without, plainVerdictText());
}

std::string Assessment::plainVerdictText() const
{
    if (!hasLearnt)
        return againstRandomRows(*this) + ".";
    if (std::isnan(distilled.primary()) || (hasEnoughRows && std::isnan(distilledIntervals.low.primary())))
        return "These rows could not be scored.";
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
        return fmt::format("These rows predict better than {}: {}{}{}", guess, figures, againstTeacher(*this),
                           draws > 0 ? " " + againstRandomRows(*this) + "." : "");
    return high < chance + slightGain ? fmt::format("These rows predict no better than {}: {}", guess, figures)
                                      : fmt::format("{}: {}", undecided, figures);
}

std::string Assessment::basisText() const
{
    if (folds > 0)
        return fmt::format("Scores are cross-validated: {} briefer runs each held out a part of {}.", folds,
                           counted(scoredRows, "row"));
    return fmt::format("Scores are on {}{}.", counted(scoredRows, "test row"),
                       isOfOthers ? ", from before the points learnt those too" : "");
}

Notes Assessment::warnings(const Dataset& data) const
{
    Eigen::MatrixXi findable = confusion; // No threshold would find a veiled class, which has a note of its own.
    if (findable.size() > 0)
        findable(data.veiledClasses, Eigen::indexing::all).setZero();
    Notes notes = neverPredicted(findable, data.encoding.classes());
    if (!hasLearnt || verdict() == "worse")
        notes.insert(notes.begin(), {"no-gain", againstRandomRows(*this)});
    if (fidelity && fidelity->teacherSawTestRows)
        notes.push_back({"teacher-saw-test-rows",
                         "The teacher was fitted beforehand. If that was to this table, it has seen the test rows, "
                         "which flatters its scores and the points'",
                         "score the export on rows that the teacher never saw"});
    if (isOfOthers)
        notes.push_back({"all-rows",
                         "These points learnt from every row, so the scores are those of points that did not",
                         {"{} keeps the scored rows out", {Setting::HoldOut}}});
    return notes;
}

Assessment unmeasured(Task task)
{
    Assessment found;
    found.distilled = found.random = found.unrounded = Scores::none(task);
    found.distilledIntervals = found.randomIntervals = found.gainIntervals = {found.distilled, found.distilled};
    return found;
}

void assess(Assessment& found, const HeldOutAnswers& answers, const StopToken& stop)
{
    const Labels& labels = answers.labels;
    found.hasEnoughRows = areEnoughToTest(answers);
    found.scoredRows = labels.size();
    found.folds = answers.folds;
    found.answers = std::make_shared<const HeldOutAnswers>(answers);
    found.teacher = answers.teacher;
    found.audit.noteAttack(answers.attack);
    found.distilled = score(answers.own, labels);
    if (!answers.own.isRegression())
        found.confusion = confusion(answers.own.probabilities(), labels.classes());
    const PairedScores paired = comparePaired(
        answers.own, answers.random.empty() ? std::vector{answers.own} : answers.random, labels, stop, answers.bundles);
    found.distilledIntervals = paired.ownIntervals;
    found.draws = static_cast<int>(answers.random.size());
    if (found.draws > 0)
        std::tie(found.random, found.randomIntervals, found.gainIntervals) =
            std::tie(paired.others, paired.othersIntervals, paired.gainIntervals);
}

Notes allNotes(const Run& run, const Assessment& assessment)
{
    Notes notes = assessment.warnings(*run.data());
    append(notes, run.notes());
    append(notes, run.model().notes());
    append(notes, run.closingNotes());
    append(notes, notesOn(run.decision(), run.data()->encoding.classes()));
    notes.push_back(assessment.audit.note());
    return notes;
}

} // namespace icd
