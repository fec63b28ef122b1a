#include "core/compare/benchmark/report.h"

#include "core/data/writing/csv_writer.h"

#include <fmt/ranges.h>

namespace icd {
namespace {

std::string fixed(double value, bool withSign = false)
{
    if (std::isnan(value))
        return "–";
    return withSign ? fmt::format("{:+.4f}", value) : decimalText(value);
}

std::string withInterval(double value, const Interval& interval, bool withSign = false)
{
    return fixed(value, withSign) +
           (std::isnan(interval.low)
                ? ""
                : fmt::format(" ({} to {})", fixed(interval.low, withSign), fixed(interval.high, withSign)));
}

/// Users' names must not become markup.
std::string markdownText(const std::string& text)
{
    std::string escaped;
    for (const char byte : printable(text, 1000))
        escaped += std::string_view("\\`*_[]<>|&~").find(byte) == std::string_view::npos ? std::string{byte}
                                                                                         : std::string{'\\', byte};
    return escaped;
}

std::string markdownTable(const TextGrid& grid)
{
    std::string text;
    for (const std::vector<std::string>& row : grid) {
        for (const std::string& cell : row)
            text += "| " + markdownText(cell) + " ";
        text += "|\n";
        if (&row == grid.data())
            text += fmt::format("|{}|\n", fmt::join(std::vector<std::string>(row.size(), "---"), "|"));
    }
    return text;
}

/// Errors in the labels' own units cannot be averaged over tables.
TextGrid numberStandingsGrid(const BenchmarkSummary& summary)
{
    TextGrid grid{{"Learner", "Tables", "Median R²", "Mean R²", "Mean R² less xgboost-tuned's", "Wins, ties, losses",
                   "Mean coverage"}};
    for (const auto& [learner, tables, medians, means, meanInterval, duel] : summary.standings)
        grid.push_back({learner, fmt::to_string(tables), fixed(medians.numbers().r2),
                        withInterval(means.numbers().r2, meanInterval),
                        duel ? withInterval(duel->meanGain, duel->gainInterval, true) : "",
                        duel ? fmt::format("{}, {}, {}", duel->wins, duel->ties, duel->losses) : "",
                        fixed(means.numbers().coverage)});
    return grid;
}

} // namespace

TextGrid standingsGrid(const BenchmarkSummary& summary)
{
    if (summary.task == Task::Regression)
        return numberStandingsGrid(summary);
    TextGrid grid{{"Learner", "Tables", "Median AUC", "Median F1", "Median accuracy", "Mean AUC", "Mean F1",
                   "Mean accuracy", "Mean AUC less xgboost-tuned's", "Wins, ties, losses", "Mean log loss"}};
    for (const auto& [learner, tables, medians, means, meanInterval, duel] : summary.standings) {
        grid.push_back({learner, fmt::to_string(tables), fixed(medians.classes().auc), fixed(medians.classes().f1),
                        fixed(medians.classes().accuracy), withInterval(means.classes().auc, meanInterval),
                        fixed(means.classes().f1), fixed(means.classes().accuracy),
                        duel ? withInterval(duel->meanGain, duel->gainInterval, true) : "",
                        duel ? fmt::format("{}, {}, {}", duel->wins, duel->ties, duel->losses) : "",
                        fixed(means.loss())});
    }
    return grid;
}

TextGrid tablesGrid(const BenchmarkResults& results)
{
    const std::vector<std::string> names = results.learnerNames();
    TextGrid grid{{"Table", "Training rows", "Model", "Points"}};
    grid[0].insert(grid[0].end(), names.begin(), names.end());
    for (const TableResult& table : results.tables) {
        grid.push_back({table.name, fmt::to_string(table.trainingRows), table.model, fmt::to_string(table.points)});
        for (const std::string& name : names)
            grid.back().push_back(
                fixed(table.resultOf(name) != nullptr ? table.resultOf(name)->scores.primary() : std::nan("")));
    }
    return grid;
}

std::string standingsNote(const BenchmarkSummary& summary)
{
    const bool hasPaper = std::ranges::any_of(summary.standings,
                                              [](const Standing& row) { return row.learner.starts_with(paperPrefix); });
    return fmt::format(
        "Scores are on test rows. Brackets hold 95% bootstrap intervals over the tables. {} within {} of "
        "xgboost-tuned's are ties.{}{}",
        Scores::none(summary.task).primaryName() + "s", tieWidth,
        summary.noise.empty()
            ? ""
            : fmt::format(" Left out of the wins, ties, losses and trends, as no better than chance: {}.",
                          listed(summary.noise)),
        hasPaper ? " The paper's rows are on its own splits, against its own tuned XGBoost." : "");
}

std::string summaryMarkdown(const BenchmarkResults& results, const BenchmarkSummary& summary)
{
    std::string text =
        fmt::format("# Benchmark of {}\n\nOptions: {}\n\n{}\n{}\n", counted(std::ssize(results.tables), "table"),
                    results.settings.empty() ? "the defaults" : markdownText(results.settings),
                    markdownTable(standingsGrid(summary)), markdownText(standingsNote(summary)));
    if (!summary.trends.empty())
        text +=
            "\n## Against default XGBoost, by size\n\n![The log ratio of AUCs against training rows](trend.svg)\n\n";
    for (const Trend& trend : summary.trends)
        text += "- " + trend.caption() + "\n";
    return text + "\n## " + Scores::none(summary.task).primaryName() + " on each table\n\n" +
           markdownTable(tablesGrid(results));
}

std::string summaryMarkdown(const BenchmarkResults& results)
{
    std::string text;
    for (const BenchmarkResults& part : results.byTask())
        text += (text.empty() ? "" : "\n") + summaryMarkdown(part, summarise(part));
    return text;
}

std::string scoresCsv(const BenchmarkResults& results)
{
    const auto exact = [](double value) { return std::isnan(value) ? "" : numberText(value); };

    std::string text = csvLine({"table", "training_rows", "features", "classes", "model", "points", "learner", "auc",
                                "f1", "accuracy", "seconds", "log_loss", "r2", "rmse", "mae", "coverage"});
    for (const TableResult& table : results.tables) {
        for (const auto& [learner, result] : table.learners) {
            if (!result)
                continue;
            const auto cell = [&scores = result->scores, exact](const char* key) { return exact(scores.named(key)); };
            text += csvLine({table.name, fmt::to_string(table.trainingRows), fmt::to_string(table.features),
                             fmt::to_string(table.classes), table.model, fmt::to_string(table.points), learner,
                             cell("auc"), cell("f1"), cell("accuracy"), exact(result->seconds), cell("log_loss"),
                             cell("r2"), cell("rmse"), cell("mae"), cell("coverage")});
        }
    }
    return text;
}

} // namespace icd
