#include "core/data/reading/row_source.h"

#include <algorithm>

namespace icd {
namespace {

std::vector<ColumnBuilder> buildersOf(const Sheet& sheet)
{
    std::vector<ColumnBuilder> columns;
    columns.reserve(sheet.columns.size());
    for (const SheetColumn& column : sheet.columns)
        columns.emplace_back(column, sheet.decimal);
    return columns;
}

void addRow(const Record& row, std::vector<ColumnBuilder>& columns)
{
    for (std::size_t column = 0; column < columns.size(); ++column)
        columns[column].add(row.cells[column], row.line);
}

} // namespace

Sheet RowSource::readAll(const ReportProgress& progress, const StopToken& stop, int maxRows)
{
    Sheet sheet = emptySheet();
    std::vector<ColumnBuilder> columns = buildersOf(sheet);
    // The estimate is trusted only with a margin; the count itself is checked as it grows.
    const double expected = std::min<double>(expectedRows(), maxRows);
    checkTableSize(sheet.name, expected / 1.1, std::ssize(columns));
    for (ColumnBuilder& column : columns)
        column.expectRows(static_cast<std::size_t>(expected * 1.1));
    const int rowsBetweenChecks = std::max(1, 100'000 / static_cast<int>(columns.size()));
    int checkedRows = 0;
    for (Record row; sheet.rows <= maxRows;) {
        if (const int added = addMany(columns); added > 0) {
            sheet.rows += added;
        } else if (nextRow(row, false)) {
            addRow(row, columns);
            ++sheet.rows;
        } else {
            break;
        }
        if (sheet.rows - checkedRows >= rowsBetweenChecks) {
            checkedRows = sheet.rows;
            checkTableSize(sheet.name, sheet.rows, std::ssize(columns));
            stop.check();
            if (progress)
                progress(share());
        }
    }
    if (sheet.rows == 0)
        throw InputError("no-rows", fmt::format("{} has a header but no rows", sheet.name),
                         "choose a file with data in it");
    std::ranges::transform(columns, sheet.columns.begin(), &ColumnBuilder::finish);
    sheet.notes = notes();
    tidy(sheet);
    return sheet;
}

Sheet RowSource::readBatch(int maxRows)
{
    Sheet sheet = emptySheet();
    std::vector<ColumnBuilder> columns = buildersOf(sheet);
    std::vector<std::vector<std::string>> written(columns.size());
    const int limit = std::min(maxRows, std::max(1, 5'000'000 / static_cast<int>(columns.size())));
    for (Record row; sheet.rows < limit && nextRow(row, true); ++sheet.rows) {
        addRow(row, columns);
        for (std::size_t column = 0; m_keepsWrittenCells && column < columns.size(); ++column)
            written[column].emplace_back(row.written.empty() ? row.cells[column] : row.written[column]);
    }
    for (std::size_t column = 0; column < columns.size(); ++column) {
        sheet.columns[column] = columns[column].finish();
        sheet.columns[column].written = std::move(written[column]);
    }
    return sheet;
}

void checkTableSize(const std::string& name, double rows, std::int64_t columns)
{
    if (columns > maxColumns)
        throw InputError("too-many-columns", fmt::format("{} has more columns than the limit of {}", name, maxColumns),
                         "keep fewer");
    if (rows * static_cast<double>(columns) > maxCells)
        throw InputError("too-many-cells",
                         fmt::format("{} has more cells than the limit of {} million", name, maxCells / 1'000'000),
                         "use a random sample of its rows");
}

} // namespace icd
