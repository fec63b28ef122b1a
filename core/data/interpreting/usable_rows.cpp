#include "core/data/interpreting/usable_rows.h"

#include "core/base/error.h"
#include "core/data/interpreting/feature_reading.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace icd {
namespace {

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

bool isWeightless(const Table& table, int row)
{
    return table.weightColumn >= 0 && (*table.columns[table.weightColumn].numbers)[row] == 0;
}

std::vector<int> sizesWithWeight(Table& table)
{
    std::vector<int> sizes(table.classes().size());
    int weightless = 0;
    for (int row = 0; row < table.rows; ++row)
        ++(isWeightless(table, row) ? weightless : sizes[(*table.label().codes)[row]]);
    if (weightless > 0)
        table.notes.push_back(
            {"weightless-rows", fmt::format("Left out {} with a weight of 0", counted(weightless, "row"))});
    return sizes;
}

/// `newCode` is -1 for a class that goes.
void keepRowsOf(Table& table, const std::vector<int>& newCode)
{
    Column& label = table.columns[table.labelColumn];
    std::vector<int> codes = *label.codes;
    std::vector<int> rows;
    for (int row = 0; row < table.rows; ++row) {
        codes[row] = isWeightless(table, row) ? -1 : newCode[codes[row]];
        table.rowOfSource.push_back(codes[row] < 0 ? -1 : static_cast<int>(rows.size()));
        if (codes[row] >= 0)
            rows.push_back(row);
    }
    label.codes = std::make_shared<const std::vector<int>>(std::move(codes));
    table.rows = static_cast<int>(rows.size());
    for (Column& column : table.columns) {
        column.codes = keepRows(column.codes, rows);
        column.numbers = keepRows(column.numbers, rows);
        if (column.role != Role::Label)
            column.missing = static_cast<int>(
                column.codes ? std::ranges::count(*column.codes, column.missingCode)
                             : std::ranges::count_if(*column.numbers, [](double value) { return std::isnan(value); }));
    }
}

} // namespace

void dropUnusableRows(Table& table, const Sheet& sheet, int minClassRows)
{
    Column& label = table.columns[table.labelColumn];
    const std::vector<int> sizes = sizesWithWeight(table);
    const int weightless = table.rows - std::reduce(sizes.begin(), sizes.end());
    std::vector<std::string> kept;
    std::vector<std::string> rare;
    std::vector<int> newCode(sizes.size(), -1);
    for (int code = 0; code < std::ssize(sizes); ++code) {
        const bool isRare = sizes[code] < std::max(minClassRows, std::min(1, weightless)) && table.classEdges.empty();
        if (code != label.missingCode) {
            newCode[code] = isRare ? -1 : static_cast<int>(kept.size());
            (isRare ? rare : kept).push_back(label.categories[code]);
        }
    }
    if (kept.empty())
        throw InputError("no-labelled-rows",
                         fmt::format("No row of {} is left with a class in {}", sheet.name, inQuotes(label.name)),
                         {"choose another label with {}", {Setting::Label}}, label.name);
    if (label.missing > 0)
        table.notes.push_back(
            {"unlabelled-rows", fmt::format("Left out {} with no label{}", counted(label.missing, "row"),
                                            missingSpellings(sheet.columns[table.labelColumn], label))});
    if (!rare.empty())
        table.notes.push_back({"rare-classes-left-out",
                               fmt::format("Left out {} of fewer than {} rows: {}", counted(std::ssize(rare), "class"),
                                           std::max(1, minClassRows), listed(rare))});
    label.categories = kept;
    label.missingCode = -1;
    if (label.missing == 0 && rare.empty() && weightless == 0)
        return;

    keepRowsOf(table, newCode);
}

} // namespace icd
