#include "core/data/interpreting/label_reading.h"

#include "core/base/error.h"
#include "core/base/rows.h"
#include "core/data/interpreting/categories.h"
#include "core/data/interpreting/feature_reading.h"
#include "core/data/interpreting/interpret.h"
#include "core/data/interpreting/numbers.h"
#include "core/data/interpreting/quantities.h"
#include "core/data/interpreting/words.h"
#include "core/data/table/bands.h"
#include "core/data/table/round_numbers.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace icd {
namespace {

constexpr int usualClassLimit = 10;

/// Fractions that fill most marks of an even scale, as readings do and codes such as 250.01 and 401.9 do not.
bool areOnAFineScale(const std::vector<double>& sorted, int distinct)
{
    double step = sorted.back() - sorted.front();
    for (std::size_t next = 1; next < sorted.size(); ++next) {
        if (sorted[next] > sorted[next - 1])
            step = std::min(step, sorted[next] - sorted[next - 1]);
    }
    return std::ranges::any_of(sorted, [](double value) { return value != std::round(value); }) &&
           sorted.back() - sorted.front() <= 1.5 * step * (distinct - 1);
}

/// Unless the values are counts, or many, and then readings, or too many or too rare ones for a run on classes.
bool couldBeClasses(std::vector<double> values, const std::string& name)
{
    std::erase_if(values, [](double value) { return std::isnan(value); });
    std::ranges::sort(values);
    std::vector<double> sizes;
    for (auto first = values.begin(); first != values.end();) {
        const auto last = std::upper_bound(first, values.end(), *first);
        sizes.push_back(static_cast<double>(last - std::exchange(first, last)));
    }
    const auto distinct = static_cast<int>(sizes.size());
    if (distinct <= 4)
        return true;
    const bool hasRare = std::ranges::min(sizes) < minRowsPerClass;
    // Counts start near 0, have one peak but for chance, and thin out towards the top.
    const auto peak = std::ranges::max_element(sizes) - sizes.begin();
    bool areCounts = values.front() >= 0 &&
                     (values.front() == 0 || (values.front() == 1 && hasRare) || distinct > usualClassLimit) &&
                     8 * sizes.back() < sizes[peak] && foldedKey(name) != "class" && foldedKey(name) != "label";
    for (int next = 1; next < distinct; ++next)
        areCounts = areCounts && (next <= peak ? -1 : 1) * (sizes[next] - sizes[next - 1]) <=
                                     3 * std::sqrt(sizes[next] + sizes[next - 1]);
    const bool areMany = distinct > usualClassLimit || 2 * distinct > std::ssize(values);
    return !areCounts && (!areMany || (distinct <= mostClasses && !hasRare && !areOnAFineScale(values, distinct)));
}

/// With one more category for the missing values.
Column withCodesOf(Column label, const Column& measured, const std::vector<double>& edges)
{
    label.missingCode = static_cast<int>(label.categories.size());
    label.categories.emplace_back();
    const std::vector<double>& values = *measured.numbers;
    std::vector<int> codes(values.size());
    std::ranges::transform(values, codes.begin(),
                           [&](double value) { return std::isnan(value) ? label.missingCode : bandOf(value, edges); });
    label.codes = std::make_shared<const std::vector<int>>(std::move(codes));
    return label;
}

/// Empty where the task is left open, and the label can be classes.
std::optional<Column> labelAsNumbers(const SheetColumn& cells, const DecimalHint& decimal, const ColumnChoices& choices,
                                     Table& table)
{
    const QuantityReading quantities(cells, decimal, choices);
    if (!quantities.isMostlyQuantities() && choices.task)
        throw InputError(
            "label-not-numeric",
            fmt::format("The label {} is not numeric, so it cannot be predicted by regression", inQuotes(cells.name)),
            {"choose another with {}, or leave out {}", {Setting::Label, Setting::Task}}, cells.name);
    if (!quantities.isMostlyQuantities())
        return {};
    Notes onCells;
    Column label = quantities.column(onCells);
    Notes onCodes;
    dropMissingCodes(label, choices, onCodes);
    if (!choices.task && couldBeClasses(*label.numbers, label.name))
        return {};
    append(onCells, onCodes);
    table.classEdges = bandEdgesOf(*label.numbers);
    if (table.classEdges.empty())
        throw InputError("label-nearly-constant", fmt::format("The label {} never varies", inQuotes(label.name)),
                         "choose another label", label.name);
    std::erase_if(onCells, [](const Note& made) { return made.code == missingNumbersCode; }); // Those rows go.
    append(table.notes, onCells);
    if (!choices.task)
        table.notes.push_back(
            {"task-guessed",
             "The label is a count or has too many values to be classes, so it is predicted as a number",
             {"{} cuts it into N classes instead", {{Setting::Bins, "N"}}},
             label.name});
    label.role = Role::Label;
    label.categories = bandNames(table.classEdges, label.kind);
    return withCodesOf(label, label, table.classEdges);
}

Column cutIntoQuantiles(const Column& measured, int classes, Table& table)
{
    std::vector<double> sorted = *measured.numbers;
    std::erase_if(sorted, [](double value) { return std::isnan(value); });
    std::ranges::sort(sorted);
    std::vector<double>& edges = table.classEdges;
    for (int cut = 1; cut < classes && !sorted.empty(); ++cut) {
        // A round number among the nearest rows, since the classes are named after it.
        const auto place = static_cast<std::ptrdiff_t>((sorted.size() * cut - 1) / classes);
        const std::ptrdiff_t leeway = std::min<std::ptrdiff_t>(2, std::ssize(sorted) / classes / 20);
        const auto next = std::upper_bound(sorted.begin(), sorted.end() - 1, sorted[place]);
        const double low = sorted[std::max<std::ptrdiff_t>(0, next - sorted.begin() - 1 - leeway)];
        const double high = std::max(*next, sorted[std::min(place + 1 + leeway, std::ssize(sorted) - 1)]);
        const double edge = roundestIn(std::max(low, sorted[std::max<std::ptrdiff_t>(0, place - leeway)]),
                                       std::nextafter(high, low), measured.kind);
        if (edge < sorted.back() && (edges.empty() || edge > edges.back())) // Ties can leave fewer classes.
            edges.push_back(edge);
    }
    if (edges.empty())
        throw InputError(
            "label-nearly-constant",
            fmt::format("Nearly all of the label {} has one value, so it cannot be cut", inQuotes(measured.name)),
            "choose another label", measured.name);

    Column label{.name = measured.name, .role = Role::Label, .missing = measured.missing};
    for (std::size_t index = 0; index <= edges.size(); ++index) {
        const std::string edge = quantityText(edges[std::min(index, edges.size() - 1)], measured.kind);
        const char* const padding = edges.size() >= 9 && index < 9 ? "0" : ""; // Keeps the names in order.
        label.categories.push_back(
            fmt::format("q{}{}{}{}", padding, index + 1, index < edges.size() ? " up to " : " above ", edge));
    }
    table.notes.push_back({"label-cut", fmt::format("The label was cut at its quantiles into {}",
                                                    counted(std::ssize(label.categories), "class"))});
    return withCodesOf(label, measured, edges);
}

} // namespace

Column readLabel(const Sheet& sheet, const ColumnChoices& choices, bool naMeansMissing, Table& table)
{
    const SheetColumn& cells = sheet.columns[table.labelColumn];
    const bool asksForClasses = choices.quantileClasses > 0 || choices.minClassRows > 0;
    if (choices.task == Task::Regression && asksForClasses)
        throw InputError("usage", "Regression has no classes",
                         {"leave out {} or {}",
                          {choices.quantileClasses > 0 ? Setting::Bins : Setting::MinClassRows, Setting::Task}});
    const bool mayBeNumber = choices.task ? choices.task == Task::Regression : cells.declared != ValueKind::Category;
    if (mayBeNumber && !asksForClasses) {
        if (std::optional<Column> numbers = labelAsNumbers(cells, sheet.decimal, choices, table))
            return std::move(*numbers);
    }
    if (choices.quantileClasses == 0)
        return readCategories(cells, Role::Label, choices, naMeansMissing, table.notes);
    const QuantityReading quantities(cells, sheet.decimal, choices);
    if (!quantities.isMostlyQuantities())
        throw InputError("label-not-numeric",
                         fmt::format("The label {} is not numeric, so it has no quantiles", inQuotes(cells.name)),
                         {"leave out {}", {Setting::Bins}}, cells.name);
    return cutIntoQuantiles(quantities.column(table.notes), choices.quantileClasses, table);
}

bool labelNeedsQuantiles(const Table& table)
{
    const std::vector<std::string>& classes = table.classes();
    const auto isNumber = [](const std::string& name) { return parseWrittenNumber(name).has_value(); };
    return std::ssize(classes) > usualClassLimit &&
           std::all_of(classes.begin(), classes.begin() + usualClassLimit, isNumber);
}

void adviseOnClasses(Table& table)
{
    if (labelNeedsQuantiles(table)) {
        table.notes.push_back({"numeric-label",
                               fmt::format("The label is numeric, with {} values", table.classes().size()),
                               {"{} predicts it as a number, and {} cuts it into N quantile classes",
                                {{Setting::Task, "regression"}, {Setting::Bins, "N"}}}});
        return;
    }
    const std::vector<int> sizes = table.classSizes();
    std::vector<std::string> tiny;
    for (std::size_t code = 0; code < sizes.size(); ++code) {
        if (sizes[code] < minRowsPerClass)
            tiny.push_back(table.classes()[code]);
    }
    if (!tiny.empty())
        table.notes.push_back({"rare-classes",
                               fmt::format("Too rare to split, with under {} rows: {}", minRowsPerClass, listed(tiny)),
                               {"{} leaves them out", {{Setting::MinClassRows, fmt::to_string(minRowsPerClass)}}},
                               table.label().name});
}

} // namespace icd
