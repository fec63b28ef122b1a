#include "core/table/table.h"

#include "core/interpreting/column_builder.h"
#include "core/interpreting/dates.h"

#include <algorithm>

namespace icd {

std::string Column::cell(int row) const
{
    if (kind == ValueKind::Category)
        return categories[(*codes)[row]];
    return std::isnan((*numbers)[row]) ? "" : quantityText((*numbers)[row], kind);
}

std::string Column::summary() const
{
    if (kind == ValueKind::Category)
        return listed(categories, 4);
    double low = std::numeric_limits<double>::infinity();
    double high = -low;
    for (const double value : *numbers) { // A comparison with NaN is false, so gaps are passed over.
        low = std::min(low, value);
        high = std::max(high, value);
    }
    return low > high ? "" : concat(quantityText(low, kind), " to ", quantityText(high, kind));
}

std::vector<std::string> Table::columnNames() const
{
    std::vector<std::string> names(columns.size());
    std::ranges::transform(columns, names.begin(), &Column::name);
    return names;
}

std::vector<std::string> Table::cells(int row) const
{
    std::vector<std::string> texts(columns.size());
    std::ranges::transform(columns, texts.begin(), [&](const Column& column) { return column.cell(row); });
    return texts;
}

std::vector<int> Table::classSizes() const
{
    std::vector<int> sizes(classes().size());
    for (const int code : *label().codes)
        ++sizes[code];
    return sizes;
}

int Table::countFeatures() const
{
    return static_cast<int>(std::ranges::count_if(columns, [](const Column& column) {
        return column.role == Role::Numeric || column.role == Role::Categorical;
    }));
}

std::string roleName(Role role)
{
    constexpr std::array names{"numeric", "categorical", "label", "ignored"};
    return names.at(static_cast<std::size_t>(role));
}

std::string quantityText(double value, ValueKind kind, int digits)
{
    return kind == ValueKind::Number ? numberText(value, digits) : dateText(value, kind == ValueKind::DateAndTime);
}

Sheet sheetOf(const Table& table)
{
    return makeSheet(table.name, table.columnNames(), table.rows, [&](int row) { return table.cells(row); });
}

} // namespace icd
