#include "core/data/interpreting/sheet.h"

#include "core/base/error.h"
#include "core/data/interpreting/words.h"

#include <algorithm>

namespace icd {

std::optional<int> Sheet::findColumn(const std::string& wanted) const
{
    auto found = std::ranges::find(columns, wanted, &SheetColumn::name);
    const auto keyOf = [](std::string columnName) {
        std::ranges::replace(columnName, '_', ' ');
        return foldedKey(withoutApostrophes(columnName));
    };
    if (found == columns.end())
        found = std::ranges::find(columns, keyOf(wanted), [&](const SheetColumn& other) { return keyOf(other.name); });
    return found == columns.end() ? std::nullopt : std::optional(static_cast<int>(found - columns.begin()));
}

int Sheet::column(const std::string& nameOrPosition) const
{
    if (const std::optional<int> found = findColumn(nameOrPosition))
        return *found;
    std::vector<std::string> names;
    for (const SheetColumn& other : columns) {
        if (nameOrPosition == numberText(names.size() + 1))
            return static_cast<int>(names.size());
        names.push_back(other.name);
    }
    throw InputError("unknown-column", fmt::format("{} has no column {}", name, inQuotes(nameOrPosition)),
                     fmt::format("choose from {}", listed(names, 15)));
}

std::size_t placeOfSheet(const std::string& file, const std::vector<std::string>& sheets, const std::string& wanted)
{
    auto found = std::ranges::find(sheets, foldedKey(wanted), foldedKey);
    for (std::size_t place = 0; found == sheets.end() && place < sheets.size(); ++place)
        found = wanted == numberText(place + 1) ? sheets.begin() + static_cast<std::ptrdiff_t>(place) : found;
    if (found == sheets.end())
        throw InputError("unknown-sheet", fmt::format("{} has no sheet or table {}", file, inQuotes(wanted)),
                         fmt::format("choose from {}", listed(sheets, 15)));
    return found - sheets.begin();
}

} // namespace icd
