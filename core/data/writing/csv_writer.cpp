#include "core/data/writing/csv_writer.h"

#include "core/data/interpreting/words.h"

#include <csv.h>

namespace icd {

std::string csvCell(const std::string& cell, bool isVerbatim)
{
    std::string text = isVerbatim ? cell : guarded(cell);
    // Other separators are quoted too, since a spreadsheet in another locale may cut there.
    if (text.find_first_of(",;\t\"\r\n") == std::string::npos && !text.starts_with(' ') && !text.ends_with(' '))
        return text;
    std::string quoted(2 * text.size() + 2, '\0');
    quoted.resize(csv_write(quoted.data(), quoted.size(), text.data(), text.size()));
    return quoted;
}

std::string csvLine(const std::vector<std::string>& cells)
{
    std::string line;
    for (const std::string& cell : cells)
        line += fmt::format("{}{}", &cell == cells.data() ? "" : ",", csvCell(cell));
    return line + '\n';
}

std::string csvText(const Table& table)
{
    std::string text = csvLine(table.columnNames());
    for (int row = 0; row < table.rows; ++row)
        text += csvLine(table.cells(row));
    return text;
}

} // namespace icd
