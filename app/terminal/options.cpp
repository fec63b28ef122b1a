#include "app/terminal/options.h"

#include "core/tensors/device.h"

namespace icd::cli {

Option jsonOption()
{
    return {"json", "Print the result as one JSON object."};
}

Option modelOption()
{
    return {"model",
            "mini, kernel, tabpfn-v1, tabpfn-v2, or the path of a weight file. Default: auto, which is mini for up to "
            "two features and otherwise kernel.",
            "M"};
}

Option recipeOption()
{
    return {"recipe", "best, the default, or paper: the method exactly as published.", "NAME"};
}

Option seedOption()
{
    return {"seed", "Decides everything that is random. Default: 0.", "N"};
}

std::uint64_t seedOf(const Arguments& arguments)
{
    return arguments.number("seed", 0, std::numeric_limits<int>::max()).value_or(0);
}

OptionList computeOptions()
{
    return {
        {"device", "auto, cpu, cuda, or a card such as cuda:1. Default: auto, which takes a GPU if one works.", "D"},
        {"threads", "How many processor threads to use. Default: 0, which is one per core.", "N"}};
}

int threadsOf(const Arguments& arguments)
{
    return arguments.number("threads", 0, maxThreads).value_or(0);
}

OptionList pretrainOptions()
{
    return OptionList{{"out", "Where to write the weights, once a minute and at the end.", "FILE"},
                      {"minutes", "How long to train. Default: 45.", "N"},
                      {"from", "Go on from this weight file, instead of from nothing.", "FILE"},
                      seedOption()} +
           computeOptions();
}

OptionList speedCaseOptions()
{
    return {{"points", "Default: 1000.", "N"},
            {"queries", "Default: 1024.", "N"},
            {"features", "Default: 20.", "N"},
            {"classes", "Default: 2.", "N"},
            recipeOption(),
            {"reference-size", "Take a built-in architecture with fresh weights, at its reference size."}};
}

OptionList readingOptions()
{
    return {
        {"label", "The column to predict, by name or position. Default: a guess, which is printed.", "NAME"},
        {"numeric", "Read this column as numbers or dates. Repeatable.", "NAME"},
        {"categorical", "Read this column as categories. Repeatable.", "NAME"},
        {"ignore", "Do not use this column. Repeatable.", "NAME"},
        {"task", "classification or regression. Default: classes, unless a numeric label has too many values.", "TASK"},
        {"bins", "Cut a numeric label into this many quantile classes.", "N"},
        {"min-class-rows", "Leave out the classes that have fewer rows.", "N"},
        {"missing", "One more spelling of a missing value. Repeatable.", "TEXT"},
        {"not-missing", "A spelling that is a real category. Repeatable.", "TEXT"},
        {"keep-spellings", "Do not merge classes or categories that are spelt almost alike."},
        {"dates", "dmy or mdy: which comes first in a date such as 01/02/2024.", "ORDER"},
        {"decimal", "point or comma.", "MARK"},
        {"separator", "comma, semicolon, tab, bar, space, or any one character.", "S"},
        {"quote", "double or single: which quotes stand around cells.", "KIND"},
        {"sheet", "The sheet of a workbook, or the table of a ZIP archive, by name or position.", "NAME"},
        {"encoding", "Such as UTF-8, UTF-16LE or windows-1252.", "NAME"},
        {"header", "yes or no: whether the table starts with a row of names.", "ANSWER"},
        {"skip-lines", "How many lines stand above the table.", "N"},
        {"skip-bad-rows", "Leave out rows with the wrong number of cells."}};
}

ReadOptions readOptionsOf(const Arguments& arguments)
{
    ReadOptions options;
    Dialect& dialect = options.dialect;
    dialect.encoding = arguments.text("encoding");
    const std::string separator = arguments.text("separator");
    dialect.separator =
        separator.size() == 1 && separator != "\""
            ? separator[0]
            : arguments.choice<char>("separator",
                                     {{"comma", ','}, {"semicolon", ';'}, {"tab", '\t'}, {"bar", '|'}, {"space", ' '}});
    dialect.skipLines = arguments.number("skip-lines", 0, 10'000);
    dialect.header = arguments.choice<bool>("header", {{"yes", true}, {"no", false}});
    dialect.decimalMark = arguments.choice<char>("decimal", {{"point", '.'}, {"comma", ','}});
    dialect.quote = arguments.choice<char>("quote", {{"double", '"'}, {"single", '\''}});
    dialect.sheet = arguments.text("sheet");
    dialect.skipBadRows = arguments.has("skip-bad-rows");

    ColumnChoices& columns = options.columns;
    if (arguments.has("label"))
        columns.label = arguments.text("label");
    columns.giveRole(arguments.texts("numeric"), Role::Numeric);
    columns.giveRole(arguments.texts("categorical"), Role::Categorical);
    columns.giveRole(arguments.texts("ignore"), Role::Ignored);
    columns.dateOrder =
        arguments.choice<DateOrder>("dates", {{"dmy", DateOrder::DayFirst}, {"mdy", DateOrder::MonthFirst}});
    columns.missing = arguments.texts("missing");
    columns.notMissing = arguments.texts("not-missing");
    columns.keepSpellings = arguments.has("keep-spellings");
    columns.task =
        arguments.choice<Task>("task", {{"classification", Task::Classification}, {"regression", Task::Regression}});
    columns.quantileClasses = arguments.number("bins", 2, 99).value_or(0);
    columns.minClassRows = arguments.number("min-class-rows", 1, std::numeric_limits<int>::max()).value_or(0);
    return options;
}

} // namespace icd::cli
