#include "core/export/csv_writer.h"

#include "core/interpreting/words.h"

#include <csv.h>

namespace icd {

std::string csvLine(const std::vector<std::string>& cells)
{
    std::string line;
    for (const std::string& cell : cells) {
        if (&cell != cells.data())
            line += ',';
        const std::string text = guarded(cell);
        // Other separators are quoted too, since a spreadsheet in another locale may cut there.
        if (text.find_first_of(",;\t\"\r\n") == std::string::npos) {
            line += text;
            continue;
        }
        std::string quoted(2 * text.size() + 2, '\0');
        line.append(quoted.data(), csv_write(quoted.data(), quoted.size(), text.data(), text.size()));
    }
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
