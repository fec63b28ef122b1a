#include "core/data/reading/column_names.h"

#include "core/data/interpreting/words.h"

#include <set>

namespace icd {

void settleNames(std::vector<SheetColumn>& columns, bool written, Notes& notes)
{
    std::set<std::string> taken;
    for (SheetColumn& column : columns)
        taken.insert(column.name = tidied(unguarded(column.name)));
    std::set<std::string> used;
    for (std::size_t index = 0; index < columns.size(); ++index) {
        std::string& name = columns[index].name;
        const std::string wish = name;
        const std::string stem = name = wish.empty() ? fmt::format("column {}", index + 1) : wish;
        for (int copy = 2; used.contains(name) || (name != wish && taken.contains(name)); ++copy)
            name = fmt::format("{} ({})", stem, copy);
        if (written && name != wish) {
            notes.push_back(
                {"column-renamed", fmt::format("Column {}{}, so it is called {}", index + 1,
                                               wish.empty() ? " has no name" : " repeats a name", inQuotes(name))});
        }
        used.insert(name);
    }
}

} // namespace icd
