#include "app/cli/commands.h"
#include "app/terminal/progress_line.h"
#include "app/terminal/terminal.h"
#include "core/examples/examples.h"
#include "core/export/csv_writer.h"
#include "core/platform/files.h"
#include "core/platform/process.h"
#include "core/reading/formats.h"

#include <fmt/format.h>
#include <iostream>

namespace icd::cli {
namespace {

Json reportAsJson(const Table& table)
{
    const std::vector<int> sizes = table.classSizes();
    Json classes;
    for (std::size_t code = 0; code < sizes.size(); ++code)
        classes[table.classes()[code]] = sizes[code];
    Json columns;
    for (const Column& column : table.columns) {
        columns.push_back({{"name", column.name},
                           {"role", roleName(column.role)},
                           {"missing", column.missing},
                           {"values", column.summary()}});
    }
    return {{"rows", table.rows}, {"label", table.label().name}, {"classes", classes}, {"columns", columns}};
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
    for (const Column& column : table.columns)
        std::cout << padded(column.name, 26) << padded(roleName(column.role), 13)
                  << padded(numberText(column.missing), 9) << column.summary() << '\n';
    constexpr std::size_t mostShown = 30;
    const std::vector<int> sizes = table.classSizes();
    std::cout << '\n' << padded("class", 26) << "rows\n";
    for (std::size_t code = 0; code < std::min(sizes.size(), mostShown); ++code)
        std::cout << padded(table.classes()[code], 26) << sizes[code] << '\n';
    if (sizes.size() > mostShown)
        std::cout << "and " << sizes.size() - mostShown << " more\n";
}

void inspect(const Arguments& arguments)
{
    const Table table = readTable({arguments.operands()[0]}, readOptionsOf(arguments),
                                  ProgressLine("Reading").reporter(), catchInterrupts());
    if (arguments.has("json"))
        printJson(reportAsJson(table), table.notes);
    else
        printReport(table);
    std::cout.flush();
    printNotes(table.notes);
}

void writeExample(const Arguments& arguments)
{
    if (arguments.operands().empty()) {
        for (const Example& example : examples())
            std::cout << padded(std::string(example.name), 15) << example.summary << '\n';
        return;
    }
    const ExampleSettings usual;
    const ExampleSettings settings{arguments.number("rows", 100, 10'000'000).value_or(usual.rows),
                                   arguments.number("noise", 0.0, 10.0).value_or(usual.noise), seedOf(arguments)};
    const std::string out = arguments.requiredText("out");
    writeFile(out, csvText(makeExample(arguments.operands()[0], settings)));
}

} // namespace

Command inspectCommand()
{
    return {"inspect", "DATA [OPTIONS]", "Show how a file is read.", {1}, OptionList{jsonOption()} + readingOptions(),
            inspect};
}

Command exampleCommand()
{
    const OptionList options{{"out", "Where to write the table.", "OUT.csv"},
                             {"rows", "Default: 2000.", "N"},
                             {"noise", "Relative to what suits the shape. Default: 1.", "X"},
                             seedOption()};
    return {"example",   "[NAME --out OUT.csv [OPTIONS]]", "List the gallery's tables, or write one.", {0, 1}, options,
            writeExample};
}

} // namespace icd::cli
