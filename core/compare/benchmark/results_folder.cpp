#include "core/compare/benchmark/results_folder.h"

#include "core/base/platform/files.h"
#include "core/compare/benchmark/report.h"
#include "core/compare/benchmark/trend_svg.h"

namespace icd {
namespace {

constexpr const char* tablesFolder = "tables";

std::string settingsPhrase(const std::string& settings)
{
    return settings.empty() ? "the default options" : printable(settings, 300);
}

} // namespace

ResultsFolder::ResultsFolder(const std::string& path, std::string settings)
    : m_path(path), m_settings(std::move(settings))
{
    std::error_code failure;
    std::filesystem::create_directories(m_path / tablesFolder, failure);
    if (failure)
        throw InputError("cannot-write", fmt::format("Cannot make the folder {} ({})", path, failure.message()),
                         "choose another");
    readTables(m_path);
}

std::optional<TableResult> ResultsFolder::find(const std::string& name) const
{
    return std::filesystem::exists(fileOf(name)) ? std::optional(readResults(fileOf(name)).tables[0]) : std::nullopt;
}

void ResultsFolder::add(TableResult table) const
{
    if (std::optional<TableResult> stored = find(table.name)) {
        if (stored->sha256 != table.sha256 || stored->modelSha256 != table.modelSha256 ||
            stored->guardsAgainstLeaks != table.guardsAgainstLeaks || stored->splitVersion != table.splitVersion ||
            stored->trainingRows != table.trainingRows)
            throw InputError(
                "results-conflict",
                fmt::format("{} is from another version of the table, the split or the model", fileOf(table.name)),
                "delete it, or choose another --out");
        table.learners.merge(stored->learners);
    }
    writeFile(fileOf(table.name), resultsText({m_settings, {table}}));
}

void ResultsFolder::merge(const std::string& otherFolder) const
{
    const std::vector<TableResult> tables = readTables(otherFolder);
    if (tables.empty())
        throw InputError("no-results", fmt::format("{} holds no results to merge", otherFolder),
                         "name the --out folder of another icd benchmark");
    for (const TableResult& table : tables)
        add(table);
}

BenchmarkResults ResultsFolder::collect() const
{
    BenchmarkResults results{m_settings, readTables(m_path)};
    std::ranges::sort(results.tables, {}, &TableResult::name);
    return results;
}

void ResultsFolder::writeReports(const BenchmarkResults& results) const
{
    const BenchmarkSummary summary = summarise(results.byTask().front());
    writeFile((m_path / "results.json").string(), resultsText(results));
    writeFile((m_path / "scores.csv").string(), scoresCsv(results));
    writeFile((m_path / "summary.md").string(), summaryMarkdown(results));
    if (!summary.trends.empty())
        writeFile((m_path / "trend.svg").string(), trendSvg(summary.trends));
}

std::string ResultsFolder::fileOf(const std::string& name) const
{
    return (m_path / tablesFolder / (name + ".json")).string();
}

std::vector<TableResult> ResultsFolder::readTables(const std::filesystem::path& folder) const
{
    std::vector<TableResult> tables;
    std::error_code absent;
    for (const auto& file : std::filesystem::directory_iterator(folder / tablesFolder, absent)) {
        if (file.path().extension() != ".json" || file.path().filename().string().starts_with('.'))
            continue;
        const BenchmarkResults stored = readResults(file.path().string());
        if (stored.settings != m_settings)
            throw InputError("results-conflict",
                             fmt::format("{} holds results made with {}, not with {}", folder.string(),
                                         settingsPhrase(stored.settings), settingsPhrase(m_settings)),
                             "give the same options, or use another folder");
        tables.push_back(stored.tables[0]);
    }
    return tables;
}

} // namespace icd
