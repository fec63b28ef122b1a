#include "core/data/interpreting/sheet.h"

#include "core/base/error.h"
#include "core/data/interpreting/numbers.h"
#include "core/data/interpreting/words.h"

#include <algorithm>
#include <bit>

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

Fingerprint fingerprintOf(const Sheet& sheet, int rows)
{
    // The outer columns tell tables apart well enough. A number counts by its value, however it is spelt.
    constexpr int outerColumns = 4;
    const auto mixed = [](std::uint64_t bits) { return (bits ^ (bits >> 29)) * 0xbf58476d1ce4e5b9; };
    std::vector<std::uint64_t> hashes(rows);
    for (int index = 0; index < std::ssize(sheet.columns); ++index) {
        if (index >= outerColumns && index + outerColumns < std::ssize(sheet.columns))
            continue;
        const SheetColumn& column = sheet.columns[index];
        std::vector<std::uint64_t> ofSpellings;
        for (const Spelling& spelling : column.spellings) {
            const std::optional<double> number = parseBareNumber(spelling.text, '.');
            std::uint64_t& own = ofSpellings.emplace_back(std::bit_cast<std::uint64_t>(number.value_or(0)));
            for (const unsigned char byte :
                 number || isMissingAmongNumbers(spelling.text) ? std::string_view() : spelling.text)
                own = mixed(own + byte);
        }
        for (int row = 0; row < rows; ++row) {
            const double number = column.codes || std::isnan((*column.numbers)[row]) ? 0 : (*column.numbers)[row];
            hashes[row] = mixed(mixed(hashes[row] + (column.codes ? ofSpellings[(*column.codes)[row]]
                                                                  : std::bit_cast<std::uint64_t>(number))));
        }
    }
    Fingerprint found{rows};
    for (const std::uint64_t hash : hashes)
        found.hash += hash >> 48;
    return found;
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
