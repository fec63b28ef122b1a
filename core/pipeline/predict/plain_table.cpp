#include "core/pipeline/predict/plain_table.h"

#include "core/base/platform/files.h"
#include "core/data/encoding/fitting.h"
#include "core/data/interpreting/interpret.h"
#include "core/data/interpreting/label_reading.h"
#include "core/data/interpreting/numbers.h"
#include "core/data/reading/formats.h"
#include "core/data/writing/export_paths.h"

namespace icd {
namespace {

/// Whether the classes are numbers that hardly repeat, and no run of codes.
bool areMeasurements(const std::vector<std::string>& classes, int rows)
{
    const std::optional<double> least = parseBareNumber(classes.front(), '.');
    const std::optional<double> greatest = parseBareNumber(classes.back(), '.');
    const auto count = static_cast<double>(classes.size());
    const auto hasFraction = [](const std::string& name) { return name.find('.') != std::string::npos; };
    return least && greatest && count > 4 && 3 * count > rows &&
           (*greatest - *least > 1.5 * count || std::ranges::any_of(classes, hasFraction));
}

/// An export is a plain CSV with a header, and its rows are in the order of their classes.
bool looksLikeAnExport(const Sheet& sheet, const Table& table)
{
    return sheet.notes.empty() && table.classes().size() > 1 && table.rows <= maxContextRows &&
           std::ranges::is_sorted(*table.label().codes);
}

} // namespace

FittedContext readPlainTable(const PredictionJob& job, const StopToken& stop)
{
    // A table that is far too long for a context is refused without reading all of it.
    const Sheet sheet = openSource({job.context}, job.reading.dialect)->readAll({}, stop, 2 * maxContextRows);
    if (sheet.rows > 2 * maxContextRows)
        throw InputError("too-many-points",
                         fmt::format("{} has more rows than a context's limit of {}", job.context, maxContextRows),
                         "distil it first");
    // Numbers reach the model as they are, so none of their columns is set aside or recoded unasked.
    ColumnChoices choices = job.reading.columns;
    // A context needs no split, so its classes may be as rare as they like.
    choices.task = choices.task.value_or(Task::Classification);
    const Table guessed = interpret(sheet, choices);
    if (std::ssize(guessed.classes()) > mostClasses || areMeasurements(guessed.classes(), guessed.rows))
        choices.task = job.reading.columns.task.value_or(
            labelNeedsQuantiles(guessed) || std::ssize(guessed.classes()) <= mostClasses ? Task::Regression
                                                                                         : Task::Classification);
    for (const Column& column : guessed.columns) {
        if (column.role == Role::Ignored && column.numbers && column.name != weightColumnName)
            choices.roles.try_emplace(column.name, Role::Numeric);
    }
    for (const Note& note : guessed.notes) {
        if (note.code == "digit-codes" || note.code == "value-or-blank")
            choices.roles.try_emplace(note.column, Role::Numeric);
    }
    for (const auto& [name, role] : job.reading.columns.roles)
        choices.roles[sheet.columns[sheet.column(name)].name] = role;
    const Table table = interpret(sheet, choices);

    Notes notes = table.notes;
    if (looksLikeAnExport(sheet, table))
        notes.push_back(
            {"no-side-file",
             fmt::format("{} looks like an export, but its side file {} is missing, so it is read as a plain table and "
                         "may predict much less well",
                         sheet.name, job.context == standardStream ? "(.icd.json)" : sideFilePath(job.context)),
             "if it is one, put that file beside it"});
    const std::vector<int> rows = indices(table.rows);
    Encoding encoding;
    if (std::ranges::count(table.columns, Role::Categorical, &Column::role) > 0) {
        encoding = fitEncoding(table, {rows}, notes);
    } else {
        encoding = fitLabel(table, {rows}, notes);
        std::erase_if(notes, [](const Note& note) { return note.code == missingNumbersCode; });
        for (int index = 0; index < std::ssize(table.columns); ++index) {
            if (table.columns[index].role == Role::Numeric)
                encoding.features.push_back({.column = index,
                                             .kind = table.columns[index].kind,
                                             .keepsMissing = true,
                                             .notation = table.columns[index].notation});
        }
    }
    for (FeatureEncoding& feature : encoding.features) // That is judged by a scale, which these lack.
        feature.notation.dropsAbsurd = feature.notation.dropsAbsurd && !feature.keepsMissing;
    if (encoding.features.empty())
        throw InputError("no-features", job.context + " has no column to predict from",
                         "give the context at least one besides its label");
    const Context points(withoutOutliers(encodeRows(table, encoding, rows), encoding));
    return {.encoding = encoding,
            .points = points,
            .model = {modelFor(job.model, points), {}},
            .name = job.context,
            .notes = notes};
}

} // namespace icd
