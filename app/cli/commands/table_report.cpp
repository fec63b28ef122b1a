#include "app/cli/commands/table_report.h"

#include "app/common/progress_line.h"
#include "app/common/terminal.h"
#include "core/base/platform/process.h"
#include "core/data/reading/formats.h"

#include <iostream>

namespace icd::cli {
namespace {

Json reportAsJson(const Table& table)
{
    const std::vector<int> sizes = table.classSizes();
    Json classes = Json::object();
    for (std::size_t code = 0; code < sizes.size() && !table.isRegression(); ++code)
        classes[table.classes()[code]] = sizes[code];
    const std::vector<std::string> summaries = table.columnSummaries();
    Json columns;
    for (std::size_t index = 0; const Column& column : table.columns) {
        columns.push_back({{"name", column.name},
                           {"role", roleName(column.role)},
                           {"missing", column.missing},
                           {"values", summaries[index++]}});
    }
    return {{"rows", table.rows},
            {"label", table.label().name},
            {"task", taskName(table.isRegression() ? Task::Regression : Task::Classification)},
            {"classes", classes},
            {"columns", columns}};
}

std::string padded(const std::string& text, int width)
{
    return fmt::format("{:<{}}", printable(text, 40) + " ", width);
}

void printReport(const Table& table)
{
    std::cout << fmt::format("{} and {}; the label is {}.\n\n{}{}{}values\n", counted(table.rows, "row"),
                             counted(std::ssize(table.columns), "column"), inQuotes(table.label().name),
                             padded("column", 26), padded("role", 13), padded("missing", 9));
    const std::vector<std::string> summaries = table.columnSummaries();
    for (std::size_t index = 0; const Column& column : table.columns)
        std::cout << padded(column.name, 26) << padded(roleName(column.role), 13)
                  << padded(numberText(column.missing), 9) << summaries[index++] << '\n';
    constexpr std::size_t mostShown = 30;
    const std::vector<int> sizes = table.classSizes();
    std::cout << '\n' << padded(table.isRegression() ? "label, for regression" : "class", 26) << "rows\n";
    for (std::size_t code = 0; code < std::min(sizes.size(), mostShown); ++code)
        std::cout << padded(table.classes()[code], 26) << sizes[code] << '\n';
    if (sizes.size() > mostShown)
        std::cout << "and " << sizes.size() - mostShown << " more\n";
}

} // namespace

Table readWithProgress(const std::string& path, const ReadOptions& options)
{
    return readTable({path}, options, ProgressLine("Reading").reporter(), catchInterrupts());
}

void printTableReport(const Table& table, const Arguments& arguments, const Json& more, const std::string& preface)
{
    if (arguments.has("json")) {
        Json report = reportAsJson(table);
        report.update(more);
        printJson(report, table.notes);
    } else {
        std::cout << preface;
        printReport(table);
    }
    std::cout.flush();
    printNotes(table.notes);
}

} // namespace icd::cli
