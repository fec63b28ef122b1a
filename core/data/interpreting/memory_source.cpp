#include "core/data/interpreting/memory_source.h"

#include "core/data/interpreting/column_builder.h"
#include "core/data/interpreting/unicode.h"

#include <algorithm>
#include <set>

namespace icd {
namespace {

std::int64_t lengthOf(const BorrowedColumn& column)
{
    return column.codes.empty() ? std::ssize(column.numbers) + std::ssize(column.texts) : std::ssize(column.codes);
}

class MemorySource final : public Source {
public:
    MemorySource(std::string name, std::vector<BorrowedColumn> columns)
        : m_name(std::move(name)), m_columns(std::move(columns)), m_rows(static_cast<int>(lengthOf(m_columns[0])))
    {
    }

    Sheet readAll(const ReportProgress& /*progress*/, const StopToken& /*stop*/, int /*maxRows*/) override
    {
        if (m_rows == 0)
            throw InputError("no-rows", m_name + " has no rows", "give it some");
        return readBatch(m_rows);
    }

    Sheet readBatch(int maxRows) override
    {
        Sheet sheet{m_name, std::min(maxRows, m_rows - m_first), {}, {'.', true}, {}};
        for (const BorrowedColumn& column : m_columns) {
            sheet.columns.push_back(column.kind == ValueKind::Category ? textsOf(column, sheet)
                                                                       : numbersOf(column, sheet.rows));
            sheet.columns.back().declared = column.kind;
        }
        m_first += sheet.rows;
        return sheet;
    }

    double share() const override { return static_cast<double>(m_first) / std::max(1, m_rows); }
    Notes notes() const override { return {}; }

private:
    SheetColumn numbersOf(const BorrowedColumn& column, int rows) const
    {
        std::vector<double> numbers(rows);
        std::ranges::transform(column.numbers.subspan(m_first, rows), numbers.begin(),
                               [](double value) { return std::isfinite(value) ? value : std::nan(""); });
        return {column.name, {}, {}, std::make_shared<const std::vector<double>>(std::move(numbers))};
    }

    SheetColumn textsOf(const BorrowedColumn& column, const Sheet& sheet) const
    {
        ColumnBuilder builder({column.name, {}, {}, {}, ValueKind::Category}, sheet.decimal);
        // The builder gets each listed text once, and the rows then take its code.
        std::vector<int> entries(column.codes.empty() ? 0 : column.texts.size(), -1);
        std::vector<int> codes(sheet.rows);
        for (int row = m_first, added = 0; row < m_first + sheet.rows; ++row) {
            int own = -1;
            int& entry = column.codes.empty() ? own : entries[column.codes[row]];
            if (entry < 0) {
                builder.add(column.texts[column.codes.empty() ? row : column.codes[row]], row + 1);
                entry = added++;
            }
            codes[row - m_first] = entry;
        }
        SheetColumn built = builder.finish();
        for (Spelling& spelling : built.spellings)
            spelling.rows = 0;
        for (int& code : codes)
            ++built.spellings[code = (*built.codes)[code]].rows;
        built.codes = std::make_shared<const std::vector<int>>(std::move(codes));
        for (Spelling& spelling : built.spellings) // As a file's cells are, so that an export reads back the same.
            spelling.text = toUtf8(normalised(toUnicode(spelling.text), NormalForm::Composed));
        return built;
    }

    std::string m_name;
    std::vector<BorrowedColumn> m_columns;
    int m_rows;
    int m_first = 0;
};

} // namespace

ValueKind kindOfDates(std::span<const double> days)
{
    return std::ranges::any_of(days, [](double day) { return day > std::floor(day); }) ? ValueKind::DateAndTime
                                                                                       : ValueKind::Date;
}

std::unique_ptr<Source> memorySource(std::string name, std::vector<BorrowedColumn> columns)
{
    if (columns.empty())
        throw InputError("no-columns", name + " has no columns", "give it some");
    if (std::ssize(columns) > maxColumns || lengthOf(columns[0]) * std::ssize(columns) > maxCells)
        throw InputError("too-many-cells", fmt::format("{} may have at most {} columns and {} million cells", name,
                                                       maxColumns, maxCells / 1'000'000));
    std::set<std::string> names;
    for (BorrowedColumn& column : columns) {
        column.name = toUtf8(normalised(toUnicode(column.name), NormalForm::Composed));
        if (column.name.empty() || !names.insert(column.name).second)
            throw InputError("bad-column-name",
                             fmt::format("Column {} of {} has no name of its own", names.size() + 1, name),
                             "give each column a different one", column.name);
        if (lengthOf(column) != lengthOf(columns[0]))
            throw InputError("ragged-column",
                             fmt::format("Column {} has {} where the first has {}", inQuotes(column.name),
                                         counted(lengthOf(column), "cell"), lengthOf(columns[0])),
                             "make them equally long", column.name);
    }
    return std::make_unique<MemorySource>(std::move(name), std::move(columns));
}

} // namespace icd
