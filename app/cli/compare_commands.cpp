#include "app/cli/commands.h"
#include "app/cli/run_arguments.h"
#include "core/benchmark/paper_scores.h"
#include "core/benchmark/report.h"
#include "core/benchmark/results_folder.h"
#include "core/rivals/comparison.h"
#include "core/export/side_file.h"
#include "core/platform/files.h"

#include <QDir>
#include <QJsonArray>
#include <QRegularExpression>
#include <iostream>

namespace icd::cli {
namespace {

QCommandLineOption learnersOption()
{
    QStringList names;
    for (const Learner& learner : learners())
        names << QString::fromStdString(learner.name);
    return {"learners", "Some of " + names.join(", ") + ", joined by commas. Default: all.", "LIST"};
}

/// In their usual order, each once.
std::vector<std::string> learnersOf(const Arguments& arguments)
{
    QStringList wanted;
    for (const std::string& list : arguments.texts("learners")) {
        for (const QString& name : QString::fromStdString(list).split(','))
            wanted << QString::fromStdString(learnerNamed(name.trimmed().toStdString()).name);
    }
    std::vector<std::string> names;
    for (const Learner& learner : learners()) {
        if (wanted.isEmpty() || wanted.contains(QString::fromStdString(learner.name)))
            names.push_back(learner.name);
    }
    return names;
}

using TakeResult = std::function<void(const Learner&, const std::optional<LearnerResult>&)>;

void compareWithProgress(Run& run, const std::vector<std::string>& names, const TakeResult& take, const StopToken& stop)
{
    std::optional<ProgressLine> progress;
    const auto finished = [&](const Learner& learner, const std::optional<LearnerResult>& result) {
        progress.reset();
        take(learner, result);
    };
    compare(run, names, {[&] { showProgress(progress ? *progress : progress.emplace(), run); }, finished}, stop);
}

void compareLearners(const Arguments& arguments)
{
    const std::vector<std::string> names = learnersOf(arguments);
    const RunStarter starter(arguments, startComputing(arguments));
    const StopToken stop = catchInterrupts();
    Run run = starter.start(arguments.operands()[0], stop);
    printNotes(run.notes());
    printNotes({run.model().attribution()});

    const bool asJson = arguments.has("json");
    if (!asJson)
        std::cout << scoresHeading("seconds") << std::flush;
    QJsonObject results;
    const auto take = [&](const Learner& learner, const std::optional<LearnerResult>& result) {
        if (!result)
            printNotes({concat(learner.name, " is left out, since ", learner.limit, ".")});
        else if (asJson)
            results[QString::fromStdString(learner.name)] = toJson(*result);
        else
            std::cout << scoresRow(learner.name, result->scores, numberText(result->seconds, 2)) << std::flush;
    };
    compareWithProgress(run, names, take, stop);
    const Dataset& data = *run.data();
    if (asJson)
        printJson({{"learners", results},
                   {"rows", data.table->rows},
                   {"features", data.training.columns()},
                   {"classes", data.training.classes},
                   {"points", run.settings().points},
                   {"model", QString::fromStdString(run.model().name)},
                   {"notes", toJson(run.notes())}});
    else
        std::cout << concat("\nScores are on ", data.test.size(), " test rows. Contexts go to ", run.model().title,
                            ", and have ", run.settings().points, " points.\n");
}

/// The options that decide a benchmark's scores, in a fixed order. The recipe is named even if it is the default.
std::string settingsOf(const Arguments& arguments)
{
    QStringList words{"--recipe", recipeOf(arguments).name()};
    for (const QCommandLineOption& option : distillationOptions() + readingOptions()) {
        const QString name = option.names().last();
        if (name == "recipe")
            continue;
        if (arguments.has(name) && option.valueName().isEmpty())
            words << "--" + name;
        for (const std::string& value : option.valueName().isEmpty() ? Notes() : arguments.texts(name))
            words << "--" + name << QString::fromStdString(value);
    }
    return words.join(' ').toStdString();
}

/// Paths by name. With `--part K/N`, every Nth from the Kth on.
std::map<std::string, std::string> tablesOf(const Arguments& arguments)
{
    const QRegularExpressionMatch part =
        QRegularExpression(R"(^(\d{1,6})/(\d{1,6})$)").match(QString::fromStdString(arguments.text("part", "1/1")));
    const int share = part.captured(1).toInt();
    const int shares = part.captured(2).toInt();
    if (share < 1 || share > shares)
        throw InputError("--part takes K/N, such as 1/2 for the first of two shares of the tables.");

    const std::string folder = arguments.operands()[0];
    std::map<std::string, std::string> tables;
    for (const QFileInfo& file :
         QDir(QString::fromStdString(folder)).entryInfoList({"*.csv", "*.csv.gz"}, QDir::Files)) {
        const std::string name =
            file.fileName().left(file.fileName().lastIndexOf(".csv", -1, Qt::CaseInsensitive)).toStdString();
        if (file.fileName() != paperScoresName && !tables.emplace(name, file.filePath().toStdString()).second)
            throw InputError(concat(folder, " has two tables called ", inQuotes(name), "; keep one."));
    }
    if (tables.empty())
        throw InputError(folder + " is not a folder with .csv or .csv.gz tables in it; check the path.");
    std::erase_if(tables, [&, place = 0](const auto&) mutable { return place++ % shares != share - 1; });
    return tables;
}

/// Does what is not yet stored, and stores each learner's result as it comes. False if the table cannot be used.
bool benchmarkTable(const std::string& name, const std::string& path, std::vector<std::string> names,
                    const RunStarter& starter, const ResultsFolder& folder, const StopToken& stop)
{
    const std::string sha256 = sha256OfFile(path);
    if (const std::optional<TableResult> stored = folder.find(name);
        stored && stored->sha256 == sha256 && stored->modelSha256 == starter.weightsFor(stored->model))
        std::erase_if(names, [&](const std::string& learner) { return stored->learners.contains(learner); });
    if (names.empty())
        return true;
    std::optional<Run> run;
    try {
        run.emplace(starter.start(path, stop));
    } catch (const InputError& unusable) {
        printNotes({concat(printable(name), " is left out. ", unusable.what())});
        return false;
    }
    for (const std::string& note : run->notes())
        printNotes({concat(printable(name), ": ", note)});
    const LabelledRows& training = run->data()->training;
    TableResult table{name,
                      sha256,
                      run->model().name,
                      run->model().sha256,
                      training.size(),
                      training.columns(),
                      training.classes,
                      run->settings().points};
    folder.add(table); // Any conflict with what is stored shows now, before the work.
    const auto take = [&](const Learner& learner, const std::optional<LearnerResult>& result) {
        table.learners[learner.name] = result;
        folder.add(table);
        if (result)
            std::cerr << concat(printable(name), ", ", learner.name, ": AUC ", numberText(result->scores.auc, 4), "\n");
    };
    compareWithProgress(*run, names, take, stop);
    return true;
}

void benchmark(const Arguments& arguments)
{
    const std::string out = arguments.requiredText("out");
    const std::vector<std::string> names = learnersOf(arguments);
    const std::map<std::string, std::string> tables = tablesOf(arguments);
    if (areSameFile(out, arguments.operands()[0]))
        throw InputError("--out names the folder of tables, where scores.csv would be taken for one; choose another.");
    const RunStarter starter(arguments, startComputing(arguments));
    const ResultsFolder folder(out, settingsOf(arguments));
    for (const std::string& other : arguments.texts("merge"))
        folder.merge(other);

    const StopToken stop = catchInterrupts();
    std::vector<std::string> unusable;
    for (const auto& [name, path] : tables) {
        if (!benchmarkTable(name, path, names, starter, folder, stop))
            unusable.push_back(name);
    }
    BenchmarkResults results = folder.collect();
    if (!results.tables.empty()) {
        if (const auto paper = std::filesystem::path(arguments.operands()[0]) / paperScoresName; exists(paper))
            addPaperScores(paper, results);
        const BenchmarkSummary summary = summarise(results);
        folder.writeReports(results, summary);
        std::cout << (arguments.has("json") ? resultsText(results) : summaryMarkdown(results, summary));
    }
    if (!unusable.empty())
        throw InputError(
            concat("The results lack ", listed(unusable), "; mend what the notes say, and run this again."));
}

} // namespace

Command compareCommand()
{
    return {"compare",
            "DATA [OPTIONS]",
            "Score the distilled rows, other contexts and XGBoost on one split.",
            {1},
            OptionList{learnersOption(), jsonOption()} + distillationOptions() + computeOptions() + readingOptions(),
            compareLearners};
}

Command benchmarkCommand()
{
    const OptionList own{{"out", "Where to keep the results. What is there already is not done again.", "DIR"},
                         {"part", "Take only the Kth of N shares of the tables.", "K/N"},
                         {"merge", "First take in the results of another --out folder. Repeatable.", "DIR"},
                         learnersOption(),
                         jsonOption()};
    return {"benchmark",
            "FOLDER --out DIR [OPTIONS]",
            "Compare on every table of a folder, and sum the results up.",
            {1},
            own + distillationOptions() + computeOptions() + readingOptions(),
            benchmark};
}

} // namespace icd::cli
