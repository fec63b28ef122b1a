#include "app/cli/distill_report.h"

#include "app/common/computing.h"
#include "app/common/terminal.h"
#include "core/base/metrics/scores_json.h"
#include "core/data/writing/export_paths.h"

#include "core/serving/export/decision_text.h"
#include <ostream>

namespace icd::cli {
namespace {

std::string portabilityTable(const std::vector<ServedLearner>& served)
{
    if (served.empty())
        return portabilitySentence(served);
    std::string table =
        "\nOther learners, trained on the written file:\n" +
        scoresHeading(served[0].random.task(), served[0].random.primaryName() + " on as many random rows");
    for (const ServedLearner& learner : served)
        table += scoresRow(learner.title, learner.distilled, decimalText(learner.random.primary()));
    return table;
}

std::string largestGroups(const std::vector<PointSummary>& summaries)
{
    std::vector<int> order = indices(static_cast<int>(summaries.size()));
    std::ranges::stable_sort(order, std::greater(), [&](int point) { return summaries[point].rows; });
    order.resize(std::min<std::size_t>(5, order.size()));
    std::string text;
    for (const int point : order)
        text += fmt::format("  {:>3}  {}.\n", point + 1, summaries[point].text());
    return text.empty() ? "" : "The points with the largest groups:\n" + text + "\n";
}

} // namespace

void printResult(const Run& run, const Result& made, const Service& service, const Arguments& arguments)
{
    const auto& [transfer, served] = service;
    const Dataset& data = *run.data();
    const Schedule& schedule = run.distiller().schedule();
    // The paper's recipe has no annealing of its own, so its steps are reported without ours.
    const bool anneals = run.settings().isBest();
    const Snapshot& unrounded = run.distiller().bestUnrounded();
    const Snapshot& best = run.best().twin ? (anneals ? run.distiller().best() : unrounded)
                           : anneals || run.best().step != run.distiller().best().step ? run.best()
                                                                                       : unrounded;
    const int steps = schedule.step - (anneals ? 0 : schedule.annealingSteps);
    if (arguments.has("json")) {
        Json test = testToJson(made, data.encoding.classes());
        test["unrounded"] = toJson(made.unrounded);
        test["xgboost_on_distilled"] = toJson(transfer.distilled);
        test["xgboost_on_random"] = toJson(transfer.random);
        test["other_learners"] = toJson(served);
        printJson({{"rows", data.table->rows},
                   {"source_rows", data.sourceRows()},
                   {"features", data.training.columns()},
                   {"classes", data.training.labels.classCount()},
                   {"task", taskName(data.encoding.task())},
                   {"points", made.written.points.size()},
                   {"model", run.model().name},
                   {"device", deviceName(run.model().model.device())},
                   {"recipe", recipeName(run.settings().recipe)},
                   {"steps", steps},
                   {"best_step", best.step},
                   {"settling_steps", schedule.annealingSteps},
                   {"seconds", run.seconds()},
                   {"all_rows", made.isOfAllRows},
                   {"cut_by_clock", schedule.hurried},
                   {"validation", Json{{"distilled", toJson(run.best().validation.value_or(Scores()))},
                                       {"unrounded", toJson(unrounded.validation.value_or(Scores()))}}},
                   {"closeness", toJson(made.closeness)},
                   {"fidelity", toJson(made.fidelity)},
                   {"decision", decisionToJson(made.written.decision, data.encoding.classes())},
                   {"audit", toJson(made.audit)},
                   {"point_summaries", toJson(made.summaries, data.encoding)},
                   {"test", test}},
                  made.written.notes);
        return;
    }
    summary(arguments.text("out"))
        << made.verdictText() << '\n'
        << (made.fidelity && run.request().namesTeacher() ? made.fidelity->text() + '\n' : "")
        << fmt::format("Distilled {} rows into {} with {} on {}: step {} of {} was the best, in {}.\n\n",
                       data.sourceRows(), made.written.points.size(), run.model().title,
                       deviceText(run.model().model.device(), arguments), best.step, steps, durationText(run.seconds()))
        << largestGroups(made.summaries) << scoresHeading(data.training.task())
        << scoresRow(made.isOfOthers ? "points like these" : "the written file", made.distilled)
        << intervalRows(made.distilledIntervals)
        << (schedule.annealingSteps > 0 && !anneals ? scoresRow("categories unrounded", made.unrounded) : "")
        << scoresRow("as many random rows", made.random) << intervalRows(made.randomIntervals) << "\n"
        << recallLine(made.confusion, data.encoding.classes())
        << (run.settings().portable ? portabilityTable(served) : transfer.sentence())
        << fmt::format("\n{} Wrote {} and {}.\n", made.basisText(), arguments.text("out"),
                       sideFilePath(arguments.text("out")));
}

} // namespace icd::cli
