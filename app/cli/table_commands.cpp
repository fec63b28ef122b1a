#include "app/cli/actions.h"
#include "app/commands/table_report.h"
#include "core/examples/examples.h"
#include "core/export/decision_text.h"
#include "core/export/paths.h"
#include "core/metrics/scores_json.h"
#include "core/run/run_file.h"
#include "core/writing/table_writer.h"

#include "core/lessons/attempt.h"
#include <fmt/format.h>
#include <iostream>

namespace icd::cli {
namespace {

void inspectRun(const std::string& path, const Arguments& arguments)
{
    const SavedRun run = loadRun(path);
    const Schedule& schedule = run.distiller.now.schedule;
    const Snapshot& best = run.distiller.bestSettled ? *run.distiller.bestSettled : run.distiller.bestUnrounded;
    const bool isFinished = schedule.phase == Phase::Finished;
    const Scores validation = best.validation.value_or(Scores());
    const Json described{
        {"source", run.data->table->name}, {"model", run.model.name},       {"recipe", run.settings.recipe.name()},
        {"seed", run.settings.seed},       {"points", best.context.size()}, {"step", schedule.step},
        {"best_step", best.step},          {"finished", isFinished},        {"validation", toJson(validation)}};
    printTableReport(
        *run.data->table, arguments, {{"run", described}},
        concat("A saved run of ", counted(best.context.size(), "point"), " for ", printable(run.model.name),
               ", by the ", run.settings.recipe.name(), " recipe. It ", isFinished ? "ended" : "stopped", " at step ",
               schedule.step, ", and its best, step ", best.step, ", has a validation ", validation.chiefName(), " of ",
               decimalText(validation.chief()), ".\nIt holds all of ", printable(run.data->table->name), ": "));
}

void inspectAttempt(const std::string& path, const Arguments& arguments)
{
    const ChallengeAttempt attempt = loadAttempt(path);
    const Scores scores = attempt.score();
    const std::optional<bool> reached = attempt.reachesGoal(scores);
    if (arguments.has("json")) {
        printJson({{"attempt",
                    {{"lesson", attempt.lesson},
                     {"card", attempt.card},
                     {"challenge", attempt.fingerprint()},
                     {"points", attempt.points.size()},
                     {"most_points", attempt.mostPoints},
                     {"test", toJson(scores)},
                     {"goal", attempt.goal ? Json(*attempt.goal) : Json()},
                     {"reached", reached ? Json(*reached) : Json()}}}});
        return;
    }
    std::cout << concat("An attempt at ", inQuotes(attempt.card), ", of ", inQuotes(attempt.lesson), " (challenge ",
                        attempt.fingerprint(), ").\nIts ", counted(attempt.points.size(), "point"), ", of at most ",
                        attempt.mostPoints, ", score an accuracy of ", decimalText(scores.accuracy), " on ",
                        counted(attempt.test.size(), "test row"), ".\n");
    if (reached && attempt.goal)
        std::cout << concat("The goal of ", decimalText(*attempt.goal), *reached ? " is" : " is not", " reached.\n");
}

void inspectExport(const std::string& path, const Arguments& arguments)
{
    ContextRows rows;
    try {
        rows = readExportRows(path);
    } catch (const InputError& fault) { // It may still be a table, and looking at that is how one finds the fault.
        Table plain = readWithProgress(path, readOptionsOf(arguments));
        plain.notes.push_back(fault.note());
        printTableReport(plain, arguments);
        return;
    }
    const Encoding& encoding = rows.encoding;
    Table table = decodeRows(rows.points, encoding);
    table.notes = rows.notes;
    for (Column& column : table.columns) {
        const auto isGap = [](double value) { return std::isnan(value); };
        column.missing = static_cast<int>(column.codes ? std::ranges::count(*column.codes, column.missingCode)
                                                       : std::ranges::count_if(*column.numbers, isGap));
    }
    // Whoever gives a reading option asks how the file would be read as a table.
    if (std::ranges::any_of(readingOptions(), [&](const Option& option) { return arguments.has(option.name); }))
        table = readWithProgress(path, readOptionsOf(arguments));

    const Json side = parseJson(rows.files.sideFile);
    Json described{{"side_file", sideFilePath(path)}, {"points", rows.points.size()}};
    for (const char* key : {"version", "model", "settings", "step", "source_rows", "test", "closeness", "decision"})
        described[key] = side.value(key, Json());
    const auto numberAt = [&](const std::string& place) {
        const Json::json_pointer pointer(place);
        return side.contains(pointer) && side[pointer].is_number() ? side[pointer].get<double>() : std::nan("");
    };
    std::string preface =
        concat("An export of ", counted(rows.points.size(), "point"), " for ", printable(rows.model.name));
    if (const double sourceRows = numberAt("/source_rows"); !std::isnan(sourceRows))
        preface += concat(", distilled from ", numberText(sourceRows, 17), " rows");
    const Scores kind = Scores::none(rows.points.isNumeric());
    if (const double chief = numberAt(concat("/test/distilled/", kind.keys().front().name)); !std::isnan(chief))
        preface +=
            concat(". Its test ", kind.chiefName(), " was ", decimalText(chief), ", and that of as many random rows ",
                   decimalText(numberAt(concat("/test/random/", kind.keys().front().name))));
    if (!rows.decision.isPlain())
        preface += ". It predicts " + ruleText(rows.decision, encoding.classes);
    printTableReport(table, arguments, {{"export", described}}, preface + ".\n");
}

} // namespace

void inspect(const Arguments& arguments)
{
    const std::string& path = arguments.operands()[0];
    if (isRunFile(path))
        inspectRun(path, arguments);
    else if (path.ends_with(attemptFileSuffix))
        inspectAttempt(path, arguments);
    else if (hasOwnSideFile(path))
        inspectExport(path, arguments);
    else
        printTableReport(readWithProgress(path, readOptionsOf(arguments)), arguments);
}

void writeExample(const Arguments& arguments)
{
    if (arguments.operands().empty()) {
        for (const Example& example : examples())
            std::cout << fmt::format("{:<14} {}\n", example.name, example.summary);
        return;
    }
    const ExampleSettings usual;
    const ExampleSettings settings{arguments.number("rows", 100, 10'000'000).value_or(usual.rows),
                                   arguments.number("noise", 0.0, 10.0).value_or(usual.noise), seedOf(arguments)};
    const std::string out = arguments.requiredText("out");
    writeTable(makeExample(arguments.operands()[0], settings), out);
}

} // namespace icd::cli
