#include "core/data/reading/summary_rows.h"

#include "core/data/interpreting/numbers.h"
#include "core/data/interpreting/unicode.h"

#include <set>

namespace icd {
namespace {

constexpr int namingColumns = 3; // The first ones, in which such a row is named.
constexpr int mostClosingRows = 8;

double numberAt(const SheetColumn& column, int row, char mark)
{
    if (column.numbers)
        return (*column.numbers)[row];
    const std::optional<WrittenNumber> number = parseWrittenNumber(column.cell(row));
    return number ? number->read(mark).value_or(std::nan("")) : std::nan("");
}

/// Whether in some column the row has the sum of those from `first` on, or else if it `mayBeMean` their mean.
bool sumsUp(const Sheet& sheet, int first, int row, bool mayBeMean)
{
    const char mark = sheet.decimal.mark.value_or('.');
    return std::ranges::any_of(sheet.columns, [&](const SheetColumn& column) {
        const double own = numberAt(column, row, mark);
        double sum = 0;
        for (int other = first; other < row && std::isnormal(own); ++other) {
            const double cell = numberAt(column, other, mark);
            sum += std::isnan(cell) ? 0 : cell;
        }
        const auto isNear = [&](double due) { return std::abs(own - due) <= 1e-3 * std::abs(own); };
        return std::isnormal(own) && (isNear(sum) || (mayBeMean && isNear(sum / (row - first))));
    });
}

void markNamedRows(const Sheet& sheet, const SheetColumn& column, std::set<int>& found)
{
    thread_local Pattern closing(
        R"((?i)^((grand )?(totals?|average|count)|sum|summe|gesamt|mean|avg|median|min(imum)?|max(imum)?|st(d|andard)\.? ?dev(iation)?|std|sd):?$)");
    thread_local Pattern subtotal(R"((?i)^(sub-? ?total|total)\b|\s(total|subtotal|average|ergebnis):?$)");
    const auto mayBeSubtotal = [](const std::string& text) {
        const std::string lower = asciiLower(text);
        return lower.find("total") != std::string::npos || lower.ends_with(" average") || lower.ends_with(" ergebnis");
    };
    std::vector<bool> isSubtotal(column.spellings.size());
    for (std::size_t code = 0; code < isSubtotal.size(); ++code) {
        const Spelling& spelling = column.spellings[code];
        isSubtotal[code] =
            spelling.rows <= sheet.rows / 3 && mayBeSubtotal(spelling.text) && subtotal.isFoundIn(spelling.text);
    }
    // A category may well be called so, but then its rows add nothing up.
    std::vector<int> summing;
    int named = 0;
    for (int row = 0, first = 0; row < sheet.rows && named < 20 + 2 * std::ssize(summing); ++row) {
        if (!isSubtotal[(*column.codes)[row]])
            continue;
        ++named;
        if (row > first && sumsUp(sheet, first, row, true))
            summing.push_back(row);
        first = row + 1;
    }
    if (2 * std::ssize(summing) >= named)
        found.insert(summing.begin(), summing.end());
    for (int row = sheet.rows - 1; row > 0 && row >= sheet.rows - mostClosingRows; --row) {
        const Spelling& spelling = column.spellings[(*column.codes)[row]];
        if (spelling.rows == 1 && closing.isFoundIn(spelling.text))
            found.insert(row);
        else if (!found.contains(row))
            break;
    }
}

void dropRowsOf(SheetColumn& column, const std::set<int>& rows)
{
    const auto without = [&](auto cells) {
        std::erase_if(cells, [&, row = 0](auto) mutable { return rows.contains(row++); });
        return cells;
    };
    if (column.numbers) {
        column.numbers = std::make_shared<const std::vector<double>>(without(*column.numbers));
        return;
    }
    for (const int row : rows)
        --column.spellings[(*column.codes)[row]].rows;
    std::vector<int> places;
    places.reserve(column.spellings.size());
    for (int kept = 0; const Spelling& spelling : column.spellings)
        places.push_back(spelling.rows > 0 ? kept++ : -1);
    std::erase_if(column.spellings, [](const Spelling& spelling) { return spelling.rows == 0; });
    std::vector<int> codes = without(*column.codes);
    for (int& code : codes)
        code = places[code];
    column.codes = std::make_shared<const std::vector<int>>(std::move(codes));
}

} // namespace

void dropSummaryRows(Sheet& sheet)
{
    std::set<int> found;
    for (int index = 0; index < std::min<std::ptrdiff_t>(namingColumns, std::ssize(sheet.columns)); ++index) {
        if (sheet.columns[index].codes)
            markNamedRows(sheet, sheet.columns[index], found);
    }
    // A last row of sums that has no name. By chance a cell can be the sum of signed numbers, or of very few ones.
    const int last = sheet.rows - 1;
    const auto isBlank = [&](const SheetColumn& column) { return column.cell(last).empty(); };
    if (found.empty() && sheet.rows >= 20 && std::ranges::any_of(sheet.columns, isBlank)) {
        Sheet large{{}, sheet.rows, {}, sheet.decimal, {}};
        std::ranges::copy_if(sheet.columns, std::back_inserter(large.columns), [&](const SheetColumn& column) {
            const double before = numberAt(column, last - 1, sheet.decimal.mark.value_or('.'));
            return before > 0 && numberAt(column, last, sheet.decimal.mark.value_or('.')) > 5 * before;
        });
        if (sumsUp(large, 0, last, false))
            found.insert(last);
    }
    if (found.empty())
        return;
    std::string name;
    for (SheetColumn& column : sheet.columns) {
        name = name.empty() ? column.cell(*found.begin()) : name;
        dropRowsOf(column, found);
    }
    sheet.rows -= static_cast<int>(found.size());
    sheet.notes.push_back(
        {"totals-skipped",
         fmt::format("Skipped {} of totals, such as {}", counted(std::ssize(found), "row"), inQuotes(name)),
         {"{} keeps them", {{Setting::Header, "yes"}}}});
}

} // namespace icd
