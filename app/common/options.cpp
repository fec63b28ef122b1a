#include "app/common/options.h"

#include "core/nn/tensors/device.h"

namespace icd::cli {
namespace {

std::optional<char> separatorOf(const Arguments& arguments)
{
    static const std::map<std::string, char> named{
        {"comma", ','}, {"semicolon", ';'}, {"tab", '\t'}, {"bar", '|'}, {"space", ' '}};
    if (!arguments.has("separator"))
        return {};
    const std::string given = arguments.text("separator");
    if (named.contains(given))
        return named.at(given);
    if (given.size() != 1 || given == "\"")
        throw usageError("--separator takes comma, semicolon, tab, bar, space or one character, not " +
                         inQuotes(given));
    return given[0];
}

} // namespace

Option jsonOption()
{
    return {"json", "Print the result as one JSON object."};
}

Option modelOption()
{
    return {"model",
            "vote, mini, kernel, tabpfn-v1, tabpfn-v2, tabpfn-v2-original, or the path of a weight file. Default: "
            "auto, which distils with "
            "vote, or for up to two features with mini.",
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

OptionList readingOptions()
{
    return {{"label", "The column to predict, by name or position. Default: a guess, which is printed.", "NAME"},
            {"numeric", "Read this column as numbers or dates. Repeatable.", "NAME"},
            {"categorical", "Read this column as categories. Repeatable.", "NAME"},
            {"ignore", "Do not use this column. Repeatable.", "NAME"},
            {"weight", "The column that says how much each row counts. Default: one that is named or declared so.",
             "COLUMN"},
            {"task",
             "classification or regression. Default: classes, unless a numeric label has too many values.",
             "TASK",
             {"classification", "regression"}},
            {"bins", "Cut a numeric label into this many quantile classes.", "N"},
            {"min-class-rows", "Leave out the classes that have fewer rows.", "N"},
            {"missing", "One more spelling of a missing value. Repeatable.", "TEXT"},
            {"not-missing", "A spelling that is a real category. Repeatable.", "TEXT"},
            {"keep-spellings", "Do not merge classes or categories that are spelt almost alike."},
            {"dates", "dmy or mdy: which comes first in a date such as 01/02/2024.", "ORDER", {"dmy", "mdy"}},
            {"decimal", "point or comma.", "MARK", {"point", "comma"}},
            {"separator", "comma, semicolon, tab, bar, space, or any one character.", "S"},
            {"quote", "double or single: which quotes stand around cells.", "KIND", {"double", "single"}},
            {"sheet", "The sheet of a workbook, or the table of a ZIP archive, by name or position.", "NAME"},
            {"encoding", "Such as UTF-8, UTF-16LE or windows-1252.", "NAME"},
            {"header", "yes or no: whether the table starts with a row of names.", "ANSWER", {"yes", "no"}},
            {"skip-lines", "How many lines stand above the table.", "N"},
            {"skip-bad-rows", "Leave out rows with the wrong number of cells."}};
}

ReadOptions readOptionsOf(const Arguments& arguments)
{
    ReadOptions options;
    Dialect& dialect = options.dialect;
    dialect.encoding = arguments.text("encoding");
    dialect.separator = separatorOf(arguments);
    dialect.skipLines = arguments.number("skip-lines", 0, 10'000);
    dialect.header = arguments.either("header", "yes", true, false);
    dialect.decimalMark = arguments.either("decimal", "point", '.', ',');
    dialect.quote = arguments.either("quote", "double", '"', '\'');
    dialect.sheet = arguments.text("sheet");
    dialect.skipBadRows = arguments.has("skip-bad-rows");

    ColumnChoices& columns = options.columns;
    if (arguments.has("label"))
        columns.label = arguments.text("label");
    columns.giveRole(arguments.texts("numeric"), Role::Numeric);
    columns.giveRole(arguments.texts("categorical"), Role::Categorical);
    columns.giveRole(arguments.texts("ignore"), Role::Ignored);
    columns.dateOrder = arguments.either("dates", "dmy", DateOrder::DayFirst, DateOrder::MonthFirst);
    columns.weight = arguments.text("weight");
    columns.missing = arguments.texts("missing");
    columns.notMissing = arguments.texts("not-missing");
    columns.keepSpellings = arguments.has("keep-spellings");
    columns.task = arguments.either("task", "classification", Task::Classification, Task::Regression);
    columns.quantileClasses = arguments.number("bins", 2, 99).value_or(0);
    columns.minClassRows = arguments.number("min-class-rows", 1, std::numeric_limits<int>::max()).value_or(0);
    return options;
}

} // namespace icd::cli
