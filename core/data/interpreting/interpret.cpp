#include "core/data/interpreting/interpret.h"

#include "core/base/parallel.h"
#include "core/base/rows.h"
#include "core/data/interpreting/categories.h"
#include "core/data/interpreting/feature_reading.h"
#include "core/data/interpreting/numbers.h"
#include "core/data/interpreting/quantities.h"
#include "core/data/interpreting/role_guess.h"
#include "core/data/interpreting/words.h"
#include "core/data/table/bands.h"
#include "core/data/table/round_numbers.h"

#include "core/data/interpreting/row_weights.h"
#include <algorithm>

namespace icd {
namespace {

constexpr int usualClassLimit = 10;
constexpr const char* unclearLabelCode = "label-unclear";

template <typename Cell>
std::shared_ptr<const std::vector<Cell>> keepRows(const std::shared_ptr<const std::vector<Cell>>& cells,
                                                  const std::vector<int>& rows)
{
    if (!cells)
        return {};
    std::vector<Cell> kept(rows.size());
    std::ranges::transform(rows, kept.begin(), [&](int row) { return (*cells)[row]; });
    return std::make_shared<const std::vector<Cell>>(std::move(kept));
}

/// Unless the values are counts, or many, and then too many or too rare ones for a run on classes.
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
    return !areCounts && (!areMany || (distinct <= mostClasses && !hasRare));
}

class Interpretation {
public:
    Interpretation(const Sheet& sheet, const ColumnChoices& choices)
        : m_sheet(sheet), m_choices(choices), m_table{sheet.name, sheet.rows, {}, 0, {}, sheet.notes, sheet.path}
    {
        for (const auto& [name, role] : choices.roles)
            m_roles[sheet.column(name)] = role;
        m_table.weightColumn = weightColumnOf(sheet, choices).value_or(-1);
        if (m_table.weightColumn >= 0)
            m_roles[m_table.weightColumn] = Role::Ignored;
        m_naMeansMissing = std::ranges::any_of(sheet.columns, [](const SheetColumn& column) {
            const auto isNumber = [](const Spelling& spelling) {
                return parseBareNumber(spelling.text, '.').has_value();
            };
            return std::ranges::count(column.spellings, "NA", &Spelling::text) > 0 &&
                   (column.numbers || std::ranges::any_of(column.spellings, isNumber));
        });
    }

    Table build(const StopToken& stop)
    {
        return explainedBy(m_table.notes, [&] { return interpreted(stop); });
    }

private:
    struct NotedColumn {
        Column column;
        Notes notes;
    };

    Table interpreted(const StopToken& stop)
    {
        if (m_sheet.columns.size() < 2)
            throw InputError("one-column",
                             fmt::format("{} has only one column, but needs a label and a feature", m_sheet.name),
                             {"if its cells are separated in an unusual way, give {}", {Setting::Separator}});
        const std::vector<int> likely =
            m_choices.label ? std::vector{m_sheet.column(*m_choices.label)} : likelyLabels(m_sheet, m_roles);
        m_table.labelColumn = likely[0];
        if (m_table.labelColumn == m_table.weightColumn)
            throw InputError("two-roles", "The label cannot also weigh the rows",
                             {"choose another column with {}", {Setting::Weight}});
        std::vector<std::string> names(likely.size());
        std::ranges::transform(likely, names.begin(), [&](int index) { return m_sheet.columns[index].name; });
        if (likely.size() > 1)
            note({unclearLabelCode,
                  fmt::format("The label could be any of {}", listed(names, 10)),
                  {"choose one with {}", {Setting::Label}},
                  names[0]});
        else if (!m_choices.label && m_sheet.columns[m_table.labelColumn].declaredRole != Role::Label)
            note({"label-guessed",
                  fmt::format("The label is taken to be {}", inQuotes(m_sheet.columns[m_table.labelColumn].name)),
                  overruledBy({Setting::Label}), m_sheet.columns[m_table.labelColumn].name});
        forEachColumn(
            static_cast<int>(m_sheet.columns.size()), m_sheet.rows, [this](int index) { return feature(index); },
            [&](int index, NotedColumn read) {
                stop.check();
                m_table.columns.push_back(index == m_table.labelColumn ? readLabel() : std::move(read.column));
                appendNew(m_table.notes, read.notes);
            });
        dropUnusableRows();
        ignoreRemarks();
        if (!m_table.isRegression()) {
            ignoreNumberingWithinClasses();
            adviseOnClasses();
        }
        m_table.fingerprint = fingerprintOf(m_sheet, m_sheet.rows);
        return std::move(m_table);
    }

    void note(Note made) { m_table.notes.push_back(std::move(made)); }

    /// Empty for the label.
    NotedColumn feature(int index) const
    {
        const std::optional<Role> role = m_roles.contains(index) ? std::optional(m_roles.at(index)) : std::nullopt;
        NotedColumn read;
        if (index == m_table.weightColumn) {
            const std::string& name = m_sheet.columns[index].name;
            read = {
                readWeights(m_sheet.columns[index], m_sheet.decimal, m_choices),
                {{"rows-weighted",
                  fmt::format("Column {} says how much each row counts, in learning and in the scores", inQuotes(name)),
                  overruledBy({Setting::Weight, Setting::Ignore}), name}}};
        } else if (index != m_table.labelColumn) {
            read.column =
                readFeature(m_sheet.columns[index], role, m_sheet.decimal, m_choices, m_naMeansMissing, read.notes);
        }
        return read;
    }

    Column readLabel()
    {
        const SheetColumn& cells = m_sheet.columns[m_table.labelColumn];
        const bool asksForClasses = m_choices.quantileClasses > 0 || m_choices.minClassRows > 0;
        if (m_choices.task == Task::Regression && asksForClasses)
            throw InputError("usage", "Regression has no classes",
                             {"leave out {} or {}",
                              {m_choices.quantileClasses > 0 ? Setting::Bins : Setting::MinClassRows, Setting::Task}});
        const bool mayBeNumber =
            m_choices.task ? m_choices.task == Task::Regression : cells.declared != ValueKind::Category;
        if (mayBeNumber && !asksForClasses) {
            if (std::optional<Column> numbers = numericLabel(cells))
                return std::move(*numbers);
        }
        if (m_choices.quantileClasses == 0)
            return readCategories(cells, Role::Label, m_choices, m_naMeansMissing, m_table.notes);
        const QuantityReading quantities(cells, m_sheet.decimal, m_choices);
        if (!quantities.isMostlyQuantities())
            throw InputError("label-not-numeric",
                             fmt::format("The label {} is not numeric, so it has no quantiles", inQuotes(cells.name)),
                             {"leave out {}", {Setting::Bins}}, cells.name);
        return cutIntoQuantiles(quantities.column(m_table.notes));
    }

    /// Empty where the task is left open, and the label can be classes.
    std::optional<Column> numericLabel(const SheetColumn& cells)
    {
        const QuantityReading quantities(cells, m_sheet.decimal, m_choices);
        if (!quantities.isMostlyQuantities() && m_choices.task)
            throw InputError("label-not-numeric",
                             fmt::format("The label {} is not numeric, so it cannot be predicted by regression",
                                         inQuotes(cells.name)),
                             {"choose another with {}, or leave out {}", {Setting::Label, Setting::Task}}, cells.name);
        if (!quantities.isMostlyQuantities())
            return {};
        Notes onCells;
        Column label = quantities.column(onCells);
        Notes onCodes;
        dropMissingCodes(label, m_choices, onCodes);
        if (!m_choices.task && couldBeClasses(*label.numbers, label.name))
            return {};
        append(onCells, onCodes);
        m_table.classEdges = bandEdgesOf(*label.numbers);
        if (m_table.classEdges.empty())
            throw InputError("label-nearly-constant", fmt::format("The label {} never varies", inQuotes(label.name)),
                             "choose another label", label.name);
        std::erase_if(onCells, [](const Note& made) { return made.code == missingNumbersCode; }); // Those rows go.
        append(m_table.notes, onCells);
        if (!m_choices.task)
            note({"task-guessed",
                  "The label is a count or has too many values to be classes, so it is predicted as a number",
                  {"{} cuts it into N classes instead", {{Setting::Bins, "N"}}},
                  label.name});
        label.role = Role::Label;
        label.categories = bandNames(m_table.classEdges, label.kind);
        return withCodesOf(label, label);
    }

    /// By the table's class edges, with one more category for the missing values.
    Column withCodesOf(Column label, const Column& measured) const
    {
        label.missingCode = static_cast<int>(label.categories.size());
        label.categories.emplace_back();
        const std::vector<double>& values = *measured.numbers;
        std::vector<int> codes(values.size());
        std::ranges::transform(values, codes.begin(), [&](double value) {
            return std::isnan(value) ? label.missingCode : bandOf(value, m_table.classEdges);
        });
        label.codes = std::make_shared<const std::vector<int>>(std::move(codes));
        return label;
    }

    Column cutIntoQuantiles(const Column& measured)
    {
        std::vector<double> sorted = *measured.numbers;
        std::erase_if(sorted, [](double value) { return std::isnan(value); });
        std::ranges::sort(sorted);
        std::vector<double>& edges = m_table.classEdges;
        for (int cut = 1; cut < m_choices.quantileClasses && !sorted.empty(); ++cut) {
            // A round number among the nearest rows, since the classes are named after it.
            const auto place = static_cast<std::ptrdiff_t>((sorted.size() * cut - 1) / m_choices.quantileClasses);
            const std::ptrdiff_t leeway =
                std::min<std::ptrdiff_t>(2, std::ssize(sorted) / m_choices.quantileClasses / 20);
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
        note({"label-cut", fmt::format("The label was cut at its quantiles into {}",
                                       counted(std::ssize(label.categories), "class"))});
        return withCodesOf(label, measured);
    }

    bool isWeightless(int row) const
    {
        return m_table.weightColumn >= 0 && (*m_table.columns[m_table.weightColumn].numbers)[row] == 0;
    }

    std::vector<int> sizesWithWeight()
    {
        std::vector<int> sizes(m_table.classes().size());
        int weightless = 0;
        for (int row = 0; row < m_table.rows; ++row)
            ++(isWeightless(row) ? weightless : sizes[(*m_table.label().codes)[row]]);
        if (weightless > 0)
            note({"weightless-rows", fmt::format("Left out {} with a weight of 0", counted(weightless, "row"))});
        return sizes;
    }

    /// Those with no label or no weight, or of a class that the user finds too rare.
    void dropUnusableRows()
    {
        Column& label = m_table.columns[m_table.labelColumn];
        const std::vector<int> sizes = sizesWithWeight();
        const int weightless = m_table.rows - std::reduce(sizes.begin(), sizes.end());
        std::vector<std::string> kept;
        std::vector<std::string> rare;
        std::vector<int> newCode(sizes.size(), -1);
        for (int code = 0; code < std::ssize(sizes); ++code) {
            const bool isRare =
                sizes[code] < std::max(m_choices.minClassRows, std::min(1, weightless)) && m_table.classEdges.empty();
            if (code != label.missingCode) {
                newCode[code] = isRare ? -1 : static_cast<int>(kept.size());
                (isRare ? rare : kept).push_back(label.categories[code]);
            }
        }
        if (kept.empty())
            throw InputError("no-labelled-rows",
                             fmt::format("No row of {} is left with a class in {}", m_sheet.name, inQuotes(label.name)),
                             {"choose another label with {}", {Setting::Label}}, label.name);
        if (label.missing > 0)
            note({"unlabelled-rows", fmt::format("Left out {} with no label{}", counted(label.missing, "row"),
                                                 missingSpellings(m_sheet.columns[m_table.labelColumn], label))});
        if (!rare.empty())
            note({"rare-classes-left-out",
                  fmt::format("Left out {} of fewer than {} rows: {}", counted(std::ssize(rare), "class"),
                              std::max(1, m_choices.minClassRows), listed(rare))});
        label.categories = kept;
        label.missingCode = -1;
        if (label.missing == 0 && rare.empty() && weightless == 0)
            return;

        keepRowsOf(newCode);
    }

    /// `newCode` is -1 for a class that goes.
    void keepRowsOf(const std::vector<int>& newCode)
    {
        Column& label = m_table.columns[m_table.labelColumn];
        std::vector<int> codes = *label.codes;
        std::vector<int> rows;
        for (int row = 0; row < m_table.rows; ++row) {
            codes[row] = isWeightless(row) ? -1 : newCode[codes[row]];
            m_table.rowOfSource.push_back(codes[row] < 0 ? -1 : static_cast<int>(rows.size()));
            if (codes[row] >= 0)
                rows.push_back(row);
        }
        label.codes = std::make_shared<const std::vector<int>>(std::move(codes));
        m_table.rows = static_cast<int>(rows.size());
        for (Column& column : m_table.columns) {
            column.codes = keepRows(column.codes, rows);
            column.numbers = keepRows(column.numbers, rows);
            if (column.role != Role::Label)
                column.missing = static_cast<int>(
                    column.codes
                        ? std::ranges::count(*column.codes, column.missingCode)
                        : std::ranges::count_if(*column.numbers, [](double value) { return std::isnan(value); }));
        }
    }

    void ignore(Column& column, const char* reason)
    {
        if (column.role == Role::Label || column.role == Role::Ignored ||
            m_roles.contains(static_cast<int>(&column - m_table.columns.data())))
            return;
        column.role = Role::Ignored;
        std::erase_if(m_table.notes, [&](const Note& made) { return made.column == column.name; });
        note(ignoredColumnNote(column.name, reason));
    }

    /// A few cells beside the table, with no heading or beyond an empty column.
    void ignoreRemarks()
    {
        bool isBeyond = false;
        for (int index = 0; index < std::ssize(m_table.columns); ++index) {
            Column& column = m_table.columns[index];
            const bool isUnnamed =
                column.name == fmt::format("column {}", index + 1) &&
                m_table.columns[m_table.labelColumn].name != fmt::format("column {}", m_table.labelColumn + 1);
            if ((isUnnamed || isBeyond) && 5 * column.missing > 4 * m_table.rows)
                ignore(column, "holds only a few remarks beside the table");
            isBeyond = isBeyond || (isUnnamed && index > 0 && column.missing == m_table.rows);
        }
    }

    void ignoreNumberingWithinClasses()
    {
        for (Column& column : m_table.columns) {
            if (column.role != Role::Numeric || column.kind != ValueKind::Number || m_table.rows < 20)
                continue;
            std::vector<double> last(m_table.classes().size(), std::nan(""));
            int skips = -static_cast<int>(last.size());
            for (int row = 0; row < m_table.rows && skips <= m_table.rows / 10; ++row) {
                const double value = (*column.numbers)[row];
                const double step = value - std::exchange(last[(*m_table.label().codes)[row]], value);
                skips += step == 1                      ? 0
                         : step > 0 || std::isnan(step) ? 1
                                                        : m_table.rows; // A cycle, as of hours, goes back.
            }
            if (skips <= m_table.rows / 10 && 4 * std::ssize(last) < m_table.rows &&
                std::ranges::count(*column.numbers, 1.0) > 0)
                ignore(column, "only numbers the rows of each class");
        }
    }

    void adviseOnClasses()
    {
        if (labelNeedsQuantiles(m_table)) {
            note({"numeric-label",
                  fmt::format("The label is numeric, with {} values", m_table.classes().size()),
                  {"{} predicts it as a number, and {} cuts it into N quantile classes",
                   {{Setting::Task, "regression"}, {Setting::Bins, "N"}}}});
            return;
        }
        const std::vector<int> sizes = m_table.classSizes();
        std::vector<std::string> tiny;
        for (std::size_t code = 0; code < sizes.size(); ++code) {
            if (sizes[code] < minRowsPerClass)
                tiny.push_back(m_table.classes()[code]);
        }
        if (!tiny.empty())
            note({"rare-classes",
                  fmt::format("Too rare to split, with under {} rows: {}", minRowsPerClass, listed(tiny)),
                  {"{} leaves them out", {{Setting::MinClassRows, fmt::to_string(minRowsPerClass)}}},
                  m_table.label().name});
    }

    const Sheet& m_sheet;
    const ColumnChoices& m_choices;
    Table m_table;
    std::map<int, Role> m_roles;
    bool m_naMeansMissing = false;
};

} // namespace

Table interpret(const Sheet& sheet, const ColumnChoices& choices, const StopToken& stop)
{
    return Interpretation(sheet, choices).build(stop);
}

void requireClearLabel(const Table& table)
{
    if (const auto found = std::ranges::find(table.notes, unclearLabelCode, &Note::code); found != table.notes.end()) {
        Notes others = table.notes;
        std::erase(others, *found);
        explainedBy(others, [&] { throw InputError(*found); });
    }
}

bool labelNeedsQuantiles(const Table& table)
{
    const std::vector<std::string>& classes = table.classes();
    const auto isNumber = [](const std::string& name) { return parseWrittenNumber(name).has_value(); };
    return std::ssize(classes) > usualClassLimit &&
           std::all_of(classes.begin(), classes.begin() + usualClassLimit, isNumber);
}

} // namespace icd
