#include "app/cli/commands.h"
#include "app/cli/terminal.h"
#include "core/export/side_file.h"
#include "core/export/csv_writer.h"
#include "core/examples/examples.h"
#include "core/platform/files.h"
#include "core/interpreting/interpret.h"

#include <QJsonArray>
#include <iostream>

namespace icd::cli {
namespace {

QJsonObject reportAsJson(const Table& table)
{
    const std::vector<int> sizes = table.classSizes();
    QVariantMap classes; // A QJsonObject would take quadratic time to fill, and a numeric label has many values.
    for (std::size_t code = 0; code < sizes.size(); ++code)
        classes[QString::fromStdString(table.classes()[code])] = sizes[code];
    QJsonArray columns;
    for (const Column& column : table.columns) {
        columns.append(QJsonObject{{"name", QString::fromStdString(column.name)},
                                   {"role", QString::fromStdString(roleName(column.role))},
                                   {"missing", column.missing},
                                   {"values", QString::fromStdString(column.summary())}});
    }
    return {{"rows", table.rows},
            {"label", QString::fromStdString(table.label().name)},
            {"classes", QJsonObject::fromVariantMap(classes)},
            {"columns", columns},
            {"notes", toJson(table.notes)}};
}

std::string padded(const std::string& text, int width)
{
    return QString::fromStdString(printable(text, 40) + " ").leftJustified(width).toStdString();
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
                                  ProgressLine().reporter("Reading"), catchInterrupts());
    if (arguments.has("json"))
        printJson(reportAsJson(table));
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
