#include "app/commands/table_report.h"

#include "app/terminal/progress_line.h"
#include "app/terminal/terminal.h"
#include "core/platform/process.h"
#include "core/reading/formats.h"

#include <fmt/format.h>
#include <iostream>

namespace icd::cli {
namespace {

Json reportAsJson(const Table& table)
{
    const std::vector<int> sizes = table.classSizes();
    Json classes = Json::object();
    for (std::size_t code = 0; code < sizes.size() && !table.hasNumericLabel(); ++code)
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
            {"task", taskName(table.hasNumericLabel() ? Task::Regression : Task::Classification)},
            {"classes", classes},
            {"columns", columns}};
}

std::string padded(const std::string& text, int width)
{
    return fmt::format("{:<{}}", printable(text, 40) + " ", width);
}

void printReport(const Table& table)
{
    std::cout << concat(counted(table.rows, "row"), " and ", counted(std::ssize(table.columns), "column"),
                        "; the label is ", inQuotes(table.label().name), ".\n\n", padded("column", 26),
                        padded("role", 13), padded("missing", 9), "values\n");
    const std::vector<std::string> summaries = table.columnSummaries();
    for (std::size_t index = 0; const Column& column : table.columns)
        std::cout << padded(column.name, 26) << padded(roleName(column.role), 13)
                  << padded(numberText(column.missing), 9) << summaries[index++] << '\n';
    constexpr std::size_t mostShown = 30;
    const std::vector<int> sizes = table.classSizes();
    std::cout << '\n' << padded(table.hasNumericLabel() ? "label, for regression" : "class", 26) << "rows\n";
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
