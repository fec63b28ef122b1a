#include "app/cli/actions.h"
#include "app/cli/running.h"
#include "core/base/metrics/scores_json.h"
#include "core/base/platform/files.h"
#include "core/compare/baselines/comparison.h"
#include "core/compare/benchmark/paper_scores.h"
#include "core/compare/benchmark/report.h"
#include "core/compare/benchmark/results_folder.h"

#include <fmt/ranges.h>
#include <iostream>
#include <set>
#include <sstream>

namespace icd::cli {
namespace {

/// In their usual order, each once.
std::vector<std::string> learnersOf(const Arguments& arguments)
{
    std::set<std::string> wanted;
    for (const std::string& list : arguments.texts("learners")) {
        std::istringstream words(list + ',');
        for (std::string name; std::getline(words >> std::ws, name, ',');)
            wanted.insert(learnerNamed(name.substr(0, name.find_last_not_of(' ') + 1)).name);
    }
    std::vector<std::string> names;
    for (const Learner& learner : learners()) {
        if (wanted.empty() ? learner.kind != Learner::Kind::Costly : wanted.contains(learner.name))
            names.push_back(learner.name);
    }
    return names;
}

using TakeResult = std::function<void(const Learner&, const std::optional<LearnerResult>&)>;

void compareWithProgress(Run& run, const std::vector<std::string>& names, const TakeResult& take, const StopToken& stop)
{
    for (const std::string& name : names) {
        const Learner& learner = learnerNamed(name);
        // Every learner that stands on a few rows is to have as many.
        if (run.settings().choosesPoints && !run.settings().growsAndPrunes())
            prepare(run, TerminalMonitor(stop));
        if (learner.kind == Learner::Kind::Distilled || run.settings().growsAndPrunes())
            proceed(run, TerminalMonitor(stop));
        const std::optional<LearnerResult> result =
            compareWith(learner, run, ProgressLine("Trying " + learner.title).ticking(stop));
        take(learner, result);
    }
}

/// The options that decide a benchmark's scores, in a fixed order. The recipe is named even if it is the default.
std::string settingsOf(const Arguments& arguments)
{
    std::string words = fmt::format("--recipe {}", recipeName(recipeOf(arguments)));
    for (const Option& option : distillationOptions() + readingOptions()) {
        if (option.valueName.empty()) {
            words += arguments.has(option.name) ? " --" + option.name : "";
        } else if (option.name != "recipe") {
            for (const std::string& value : arguments.texts(option.name))
                words += fmt::format(" --{} {}", option.name, value);
        }
    }
    return words;
}

/// Paths by name. With `--part K/N`, every Nth from the Kth on.
std::map<std::string, std::string> tablesOf(const Arguments& arguments)
{
    int share = 0;
    int shares = 0;
    char slash = 0;
    std::istringstream part(arguments.text("part", "1/1"));
    part >> share >> slash >> shares;
    if (slash != '/' || !part.eof() || share < 1 || share > shares)
        throw InputError("usage", "--part takes K/N, such as 1/2 for the first of two shares of the tables");

    const std::string folder = arguments.operands()[0];
    std::map<std::string, std::string> tables;
    std::error_code absent;
    for (const std::filesystem::directory_entry& entry : std::filesystem::directory_iterator(folder, absent)) {
        const std::filesystem::path& file = entry.path();
        const std::string lower = asciiLower(file.filename().string());
        const std::string name = file.filename().string().substr(0, lower.rfind(".csv"));
        const bool isTable =
            isPlainFile(file) && (lower.ends_with(".csv") || lower.ends_with(".csv.gz")) && !lower.starts_with('.');
        if (isTable && file.filename() != paperScoresName && !tables.emplace(name, file.string()).second)
            throw InputError("repeated-table", fmt::format("{} has two tables called {}", folder, inQuotes(name)),
                             "keep one");
    }
    if (tables.empty())
        throw InputError("no-tables", fmt::format("{} is not a folder with .csv or .csv.gz tables in it", folder),
                         "check the path");
    std::erase_if(tables, [&, place = 0](const auto&) mutable { return place++ % shares != share - 1; });
    return tables;
}

/// Does what is not yet stored, and stores each learner's result as it comes. False if the table cannot be used.
bool benchmarkTable(const std::string& name, const std::string& path, std::vector<std::string> names, Request request,
                    const Supplied& supplied, Device device, const ResultsFolder& folder, const StopToken& stop)
{
    const std::string sha256 = sha256OfFile(path);
    const std::optional<TableResult> stored = folder.find(name);
    const auto weights = [&] { return (supplied.model ? *supplied.model : openModel(stored->model, device)).sha256; };
    if (stored && stored->sha256 == sha256 && stored->modelSha256 == weights())
        std::erase_if(names, [&](const std::string& learner) { return stored->learners.contains(learner); });
    if (names.empty())
        return true;
    request.source = path;
    if (stored && !supplied.model && findEntry(stored->model) != nullptr) // It may be an earlier release's choice.
        request.model = stored->model;
    request.split.ignoresRepeats = stored && !stored->guardsAgainstLeaks;
    std::optional<Run> run;
    try {
        run.emplace(startWithProgress(request, device, stop, supplied));
    } catch (const InputError& unusable) {
        printNotes({{unusable.note().code, fmt::format("{} is left out. {}", printable(name), unusable.note().cause),
                     unusable.note().remedy}});
        return false;
    }
    for (const Note& note : run->notes())
        printNotes({{note.code, fmt::format("{}: {}", printable(name), note.cause), note.remedy}});
    const LabelledRows& training = run->data()->training;
    TableResult table{name,
                      sha256,
                      run->model().name,
                      run->model().sha256,
                      training.size(),
                      training.columns(),
                      training.labels.classCount(),
                      run->points()};
    table.guardsAgainstLeaks = run->data()->crossFits;
    const Dataset& data = *run->data();
    const bool hasBundles = !data.group.empty() || std::ranges::count(data.notes, "repeated-rows", &Note::code) > 0;
    const bool hasRoundStrata = !data.encoding.classEdges.empty();
    table.splitVersion = (data.order.empty() ? hasBundles || hasRoundStrata : request.split.order.empty()) ? 2 : 1;
    folder.add(table); // Any conflict with what is stored shows now, before the work.
    const auto take = [&](const Learner& learner, const std::optional<LearnerResult>& result) {
        table.learners[learner.name] = result;
        table.points = run->points();
        folder.add(table);
        if (result)
            remarks() << fmt::format("{}, {}: {} {}\n", printable(name), learner.name, result->scores.primaryName(),
                                     numberText(result->scores.primary(), 4));
    };
    compareWithProgress(*run, names, take, stop);
    return true;
}

} // namespace

void compareLearners(const Arguments& arguments)
{
    const std::vector<std::string> names = learnersOf(arguments);
    Request request = requestOf(arguments);
    request.source = arguments.operands()[0];
    request.allRows = false;
    const Device device = startComputing(arguments);
    const StopToken stop = catchInterrupts();
    Run run = startWithProgress(request, device, stop);
    printNotes(run.notes());
    printNotes(run.model().notes());

    const bool asJson = arguments.has("json");
    if (!asJson)
        std::cout << scoresHeading(run.data()->training.task(), "seconds") << std::flush;
    Json results = Json::object();
    const auto take = [&](const Learner& learner, const std::optional<LearnerResult>& result) {
        if (!result)
            printNotes({{"learner-left-out", fmt::format("{} is left out, since {}", learner.name, learner.limit)}});
        else if (asJson)
            results[learner.name] = toJson(*result);
        else
            std::cout << scoresRow(learner.name, result->scores, numberText(result->seconds, 2)) << std::flush;
    };
    compareWithProgress(run, names, take, stop);
    const Dataset& data = *run.data();
    if (asJson)
        printJson({{"learners", results},
                   {"rows", data.table->rows},
                   {"features", data.training.columns()},
                   {"classes", data.training.labels.classCount()},
                   {"task", taskName(data.encoding.task())},
                   {"points", run.points()},
                   {"model", run.model().name}},
                  run.notes());
    else
        std::cout << fmt::format("\nScores are on {} test rows. Contexts have {} points. The distilled one goes to {}, "
                                 "and the others to {}.\n",
                                 data.test.size(), run.points(), run.model().title, run.baselineModel().title);
}

void benchmark(const Arguments& arguments)
{
    const std::string out = arguments.text("out");
    const std::vector<std::string> names = learnersOf(arguments);
    const std::map<std::string, std::string> tables = tablesOf(arguments);
    if (out == standardStream)
        throw InputError("usage", "The results are a folder, so they cannot go to standard output",
                         "give --out a name");
    if (areSameFile(out, arguments.operands()[0]))
        throw InputError("usage", "--out names the folder of tables, where scores.csv would be taken for one",
                         "choose another");
    Request request = requestOf(arguments);
    request.allRows = false;
    const Device device = startComputing(arguments);
    Supplied supplied;
    if (request.model != automaticModel)
        supplied.model = openModel(request.model, device);
    const ResultsFolder folder(out, settingsOf(arguments));
    for (const std::string& other : arguments.texts("merge"))
        folder.merge(other);

    const StopToken stop = catchInterrupts();
    std::vector<std::string> unusable;
    for (const auto& [name, path] : tables) {
        if (!benchmarkTable(name, path, names, request, supplied, device, folder, stop))
            unusable.push_back(name);
    }
    BenchmarkResults results = folder.collect();
    if (!results.tables.empty()) {
        if (const auto paper = std::filesystem::path(arguments.operands()[0]) / paperScoresName; exists(paper))
            addPaperScores(paper.string(), results);
        folder.writeReports(results);
        if (arguments.has("json"))
            printJson(parseJson(resultsText(results)));
        else
            std::cout << summaryMarkdown(results);
    }
    if (!unusable.empty())
        throw InputError("tables-left-out", fmt::format("The results lack {}", listed(unusable)),
                         "mend what the notes say, and run this again");
}

} // namespace icd::cli
