#include "core/data/interpreting/interpret.h"

#include "core/base/parallel.h"
#include "core/data/interpreting/feature_reading.h"
#include "core/data/interpreting/label_reading.h"
#include "core/data/interpreting/numbers.h"
#include "core/data/interpreting/role_guess.h"
#include "core/data/interpreting/row_weights.h"
#include "core/data/interpreting/usable_rows.h"

#include <algorithm>
#include <utility>

namespace icd {
namespace {

constexpr const char* unclearLabelCode = "label-unclear";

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
                if (index == m_table.labelColumn)
                    read.column = readLabel(m_sheet, m_choices, m_naMeansMissing, m_table);
                m_table.columns.push_back(std::move(read.column));
                appendNew(m_table.notes, read.notes);
            });
        dropUnusableRows(m_table, m_sheet, m_choices.minClassRows);
        ignoreRemarks();
        if (!m_table.isRegression()) {
            ignoreNumberingWithinClasses();
            adviseOnClasses(m_table);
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

} // namespace icd
