#include "library/conversions.h"

#include "core/data/interpreting/memory_source.h"

namespace icd {
namespace {

/// Such as "`minClassRows` = 3".
std::string asMember(const Choice& choice)
{
    if (choice.setting == Setting::Download)
        return asFlag(choice);
    if (choice.setting == Setting::HoldOut)
        return "`allRows` = false";
    std::string name = settingName(choice.setting);
    for (std::size_t hyphen = 0; (hyphen = name.find('-')) != std::string::npos;)
        name.replace(hyphen, 2, 1, static_cast<char>(name[hyphen + 1] - 'a' + 'A'));
    static const std::map<std::string, std::string> literals{{"comma", "','"},
                                                             {"point", "'.'"},
                                                             {"yes", "true"},
                                                             {"dmy", "\"dmy\""},
                                                             {"mdy", "\"mdy\""},
                                                             {"cpu", "\"cpu\""},
                                                             {"regression", "\"regression\""}};
    const std::string value = literals.contains(choice.value) ? literals.at(choice.value) : choice.value;
    return fmt::format("`{}{}{}`", name, value.empty() ? "" : " = ", value);
}

void requireOption(bool isValid, const std::string& cause)
{
    if (!isValid)
        throw InputError("usage", cause);
}

} // namespace

std::unique_ptr<Source> sourceOf(const v2::Columns& columns, const std::string& name)
{
    std::vector<BorrowedColumn> borrowed;
    for (const v2::Column& column : columns) {
        if (const auto* texts = std::get_if<std::vector<std::string>>(&column.cells)) {
            borrowed.push_back({column.name, ValueKind::Category, {}, *texts});
        } else if (const auto* dates = std::get_if<v2::Dates>(&column.cells)) {

            borrowed.push_back({column.name, kindOfDates(dates->days), dates->days});
        } else {
            borrowed.push_back({column.name, ValueKind::Number, std::get<std::vector<double>>(column.cells)});
        }
    }
    return memorySource(name, std::move(borrowed));
}

v2::Columns publicColumns(const LabelledRows& points, const Encoding& encoding)
{
    v2::Columns columns;
    for (const Column& column : decodeRows(points, encoding).columns) {
        if (column.kind == ValueKind::Category) {
            std::vector<std::string> texts(points.size());
            std::ranges::transform(*column.codes, texts.begin(), [&](int code) { return column.categories[code]; });
            columns.push_back({column.name, std::move(texts)});
        } else if (column.kind != ValueKind::Number) {
            columns.push_back({column.name, v2::Dates{*column.numbers}});
        } else if (column.role != Role::Ignored) {
            columns.push_back({column.name, *column.numbers});
        }
    }
    return columns;
}

ReadOptions readOptionsOf(const v2::Reading& reading)
{
    requireOption(reading.dates.empty() || reading.dates == "dmy" || reading.dates == "mdy",
                  R"(`dates` takes "dmy" or "mdy")");
    requireOption(reading.decimal.value_or('.') == '.' || reading.decimal == ',', "`decimal` takes '.' or ','");
    requireOption(reading.quote.value_or('"') == '"' || reading.quote == '\'',
                  "`quote` takes a single or a double one");
    requireOption(reading.separator != '"', "`separator` cannot be a quote");
    requireOption(reading.bins == 0 || (reading.bins >= 2 && reading.bins <= 99), "`bins` must be 0, or from 2 to 99");
    requireOption(reading.skipLines.value_or(0) >= 0 && reading.minClassRows >= 0,
                  "`skipLines` and `minClassRows` cannot be negative");
    ReadOptions options{{reading.encoding, reading.separator, reading.skipLines, reading.header, reading.decimal,
                         reading.skipBadRows, reading.quote, reading.sheet},
                        {.missing = reading.missing,
                         .notMissing = reading.notMissing,
                         .keepSpellings = reading.keepSpellings,
                         .quantileClasses = reading.bins,
                         .minClassRows = reading.minClassRows,
                         .weight = reading.weight}};
    for (const Task task : {Task::Classification, Task::Regression}) {
        if (reading.task == taskName(task))
            options.columns.task = task;
    }
    requireOption(reading.task.empty() || options.columns.task, R"(`task` takes "classification" or "regression")");
    if (!reading.label.empty())
        options.columns.label = reading.label;
    if (!reading.dates.empty())
        options.columns.dateOrder = reading.dates == "dmy" ? DateOrder::DayFirst : DateOrder::MonthFirst;
    options.columns.giveRole(reading.numeric, Role::Numeric);
    options.columns.giveRole(reading.categorical, Role::Categorical);
    options.columns.giveRole(reading.ignore, Role::Ignored);
    return options;
}

Request requestOf(const v2::Options& options, const std::string& source)
{
    if (options.seed < 0)
        throw InputError("bad-seed", "The seed must be 0 or more");
    Request request{.source = source,
                    .reading = readOptionsOf(options.reading),
                    .split = {.group = options.group, .order = options.order, .isRandom = options.randomSplit},
                    .parents = options.from,
                    .model = options.model,
                    .points = options.points,
                    .steps = options.steps,
                    .batch = options.batch,
                    .patience = options.patience,
                    .rate = options.rate,
                    .seed = static_cast<std::uint64_t>(options.seed),
                    .minutes = options.minutes,
                    .recipe = recipeNamed(options.recipe),
                    .realistic = options.realistic,
                    .portable = options.portable,
                    .free = options.free,
                    .allRows = options.allRows,
                    .noCopies = options.noCopies,
                    .minGroup = options.minGroup,
                    .teacher = options.teacher,
                    .answers = options.answers};
    if (options.split)
        request.split.rows = {options.split->training, options.split->validation, options.split->test};
    return request;
}

v2::Note publicNote(const Note& note, Wording wording)
{
    return {note.code, sentence(note, wording == nullptr ? asMember : wording), note.column, note.line};
}

std::vector<v2::Note> publicNotes(const Notes& notes, Wording wording)
{
    std::vector<v2::Note> converted(notes.size());
    std::ranges::transform(notes, converted.begin(), [&](const Note& note) { return publicNote(note, wording); });
    return converted;
}

} // namespace icd
