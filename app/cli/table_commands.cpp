#include "app/cli/actions.h"
#include "app/cli/commands/table_report.h"
#include "app/common/terminal.h"
#include "core/base/metrics/scores_json.h"
#include "core/base/platform/process.h"
#include "core/data/examples/examples.h"
#include "core/data/writing/export_paths.h"
#include "core/data/writing/table_writer.h"
#include "core/pipeline/export/later_audit.h"
#include "core/pipeline/saving/run_file.h"
#include "core/serving/export/decision_text.h"
#include "core/serving/export/export.h"
#include "core/user_data/attempt.h"

#include <iostream>

namespace icd::cli {
namespace {

void inspectRun(const std::string& path, const Arguments& arguments)
{
    const SavedRun run = loadRun(path);
    const Schedule& schedule = run.distiller.now.schedule;
    const Snapshot& best = run.history.best();
    const bool isFinished = schedule.phase == Phase::Finished;
    const Scores validation = best.validation.value_or(Scores());
    const Json described{
        {"source", run.data->table->name}, {"model", run.model.name},       {"recipe", recipeName(run.settings.recipe)},
        {"seed", run.settings.seed},       {"points", best.context.size()}, {"step", schedule.step},
        {"best_step", best.step},          {"finished", isFinished},        {"validation", toJson(validation)},
        {"request", toJson(run.request)}};
    printTableReport(*run.data->table, arguments, {{"run", described}},
                     fmt::format("A saved run of {} for {}, by the {} recipe. It {} at step {}, and its best, step {}, "
                                 "has a validation {} of {}.\nIt holds all of {}: ",
                                 counted(best.context.size(), "point"), printable(run.model.name),
                                 recipeName(run.settings.recipe), isFinished ? "ended" : "stopped", schedule.step,
                                 best.step, validation.primaryName(), decimalText(validation.primary()),
                                 printable(run.data->table->name)));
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
    std::cout << fmt::format(
        "An attempt at {}, of {} (challenge {}).\nIts {}, of at most {}, score an accuracy of {} on {}.\n",
        inQuotes(attempt.card), inQuotes(attempt.lesson), attempt.fingerprint(),
        counted(attempt.points.size(), "point"), attempt.mostPoints, decimalText(scores.classes().accuracy),
        counted(attempt.test.size(), "test row"));
    if (reached && attempt.goal)
        std::cout << fmt::format("The goal of {}{} reached.\n", decimalText(*attempt.goal),
                                 *reached ? " is" : " is not");
}

void inspectExport(const std::string& path, const Arguments& arguments)
{
    FittedContext rows;
    try {
        rows = readExport(path);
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
        const auto isMissing = [](double value) { return std::isnan(value); };
        column.missing = static_cast<int>(column.codes ? std::ranges::count(*column.codes, column.missingCode)
                                                       : std::ranges::count_if(*column.numbers, isMissing));
    }
    // Whoever gives a reading option asks how the file would be read as a table.
    if (!arguments.has("against") &&
        std::ranges::any_of(readingOptions(), [&](const Option& option) { return arguments.has(option.name); }))
        table = readWithProgress(path, readOptionsOf(arguments));

    const Json side = parseJson(rows.files.sideFile);
    Json described{{"side_file", sideFilePath(path)}, {"points", rows.points.size()}};
    for (const char* key :
         {"version", "model", "request", "settings", "step", "source_rows", "test", "closeness", "decision"})
        described[key] = side.value(key, Json());
    const Audit audit = arguments.has("against") ? auditAgainst(rows, arguments.text("against"), arguments.text("test"),
                                                                readOptionsOf(arguments), catchInterrupts())
                                                 : auditIn(side);
    described["audit"] = toJson(audit);
    const auto numberAt = [&](const std::string& place) {
        const Json::json_pointer pointer(place);
        return side.contains(pointer) && side[pointer].is_number() ? side[pointer].get<double>() : std::nan("");
    };
    std::string preface =
        fmt::format("An export of {} for {}", counted(rows.points.size(), "point"), printable(rows.model.name));
    if (const double sourceRows = numberAt("/source_rows"); !std::isnan(sourceRows))
        preface += fmt::format(", distilled from {} rows", numberText(sourceRows, 17));
    const Scores kind = Scores::none(rows.points.task());
    if (const double primary = numberAt(fmt::format("/test/distilled/{}", kind.metrics().front().key));
        !std::isnan(primary))
        preface += fmt::format(". Its test {} was {}, and that of as many random rows {}", kind.primaryName(),
                               decimalText(primary),
                               decimalText(numberAt(fmt::format("/test/random/{}", kind.metrics().front().key))));
    if (!rows.decision.isPlain())
        preface += ". It predicts " + ruleText(rows.decision, encoding.classes());
    printTableReport(table, arguments, {{"export", described}},
                     preface + ".\n" + sentence(audit.note()) +
                         (audit.minGroup == 0 && !arguments.has("against") ? " --against TABLE measures it.\n" : "\n"));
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
    const std::string out = arguments.text("out");
    if (out.empty())
        throw usageError("Writing a table needs --out", "see --help");
    writeTable(makeExample(arguments.operands()[0], settings), out);
}

} // namespace icd::cli
