#include "core/data/interpreting/role_guess.h"

#include "core/data/interpreting/codes.h"
#include "core/data/interpreting/dates.h"
#include "core/data/interpreting/numbers.h"
#include "core/data/interpreting/people.h"
#include "core/data/interpreting/quantities.h"
#include "core/data/interpreting/unicode.h"
#include "core/data/interpreting/words.h"

#include "core/data/interpreting/row_weights.h"
#include <algorithm>
#include <set>
#include <span>

namespace icd {
namespace {

constexpr int maxCategories = 1000;
constexpr int maxCodes = 20'000;
constexpr int clearLead = 7; // In merit.

/// Such as a part number or a postcode, and unlike a name, an address or a sentence.
bool isCode(const std::string& text)
{
    const auto isDigit = [](char letter) { return letter >= '0' && letter <= '9'; };
    return text.size() <= 16 && std::ranges::any_of(text, isDigit) && text.find('@') == std::string::npos;
}

/// Weights, a constant and a few remarks may follow it.
bool isLastThatVaries(const Sheet& sheet, int index)
{
    return std::ranges::all_of(std::span(sheet.columns).subspan(index + 1), [&](const SheetColumn& column) {
        const auto fillsIt = [&](const Spelling& spelling) {
            return spelling.rows == sheet.rows || (spelling.text.empty() && 10 * spelling.rows > 9 * sheet.rows);
        };
        return isNamedAsWeights(column.name) || std::ranges::any_of(column.spellings, fillsIt);
    });
}

bool holdsAmounts(const SheetColumn& column, const DecimalHint& decimal)
{
    return !isNamedAsIdentifier(column.name) && !isNamedAsWeights(column.name) &&
           (column.numbers || (QuantityReading(column, decimal, {}).isConvincing() && !parseDate(column.cell(0))));
}

bool isNamedAsOutcome(const std::string& name)
{
    thread_local Pattern match(R"(\b(price|charges|cost|salary|sales|revenue|profit|strength|yield)$)");
    return match.isFoundIn(wordsOfName(name));
}

/// Higher is likelier. Names count most, then the places where people put a label.
int labelMerit(const Sheet& sheet, int index)
{
    static const std::set<std::string> likely{
        "y",     "outcome", "species", "survived", "diagnosis", "quality", "result", "response",
        "churn", "variety", "labels",  "classes",  "is_fraud",  "fraud",   "spam",   "default payment next month"};
    const SheetColumn& column = sheet.columns[index];
    const std::string name = foldedKey(column.name);
    if (column.declaredRole)
        return column.declaredRole == Role::Label ? 200 : 0;
    if (isNamedAsLabel(column.name))
        return 100;

    std::set<std::string> values;
    bool hasWords = false;
    for (std::size_t code = 0; column.codes && code < column.spellings.size() && values.size() <= 30; ++code) {
        const std::string& text = column.spellings[code].text;
        if (!isMissingMarker(text)) {
            values.insert(foldedKey(text));
            hasWords = hasWords || !parseWrittenNumber(text);
        }
    }
    thread_local Pattern endsSo("[ _.-](class|label|target)$");

    const int ofName = likely.contains(name) || endsSo.isFoundIn(name) ? 50 : 0;
    const bool isCalendar = name == "year" || name == "month" || name == "day";
    const bool isLast = !isCalendar && isLastThatVaries(sheet, index);
    const int ofBeingFirst = index == 0 ? 10 : 0;
    if (values.size() >= 2 && values.size() <= 30 && std::ssize(values) < sheet.rows)
        return 2 + ofName + (isLast ? 28 : ofBeingFirst) + (values.size() <= 10 ? 4 : 0) + (hasWords ? 2 : 0);
    if (!holdsAmounts(column, sheet.decimal) || (column.codes && values.size() < 2))
        return isLast && !values.empty() ? 1 : 0;
    return std::max(ofName, isNamedAsOutcome(column.name) ? 25 : 0) + (isLast ? 22 : 0);
}

std::string reasonToIgnoreNumbers(const Column& column)
{
    const std::vector<double>& numbers = *column.numbers;
    const auto first = std::ranges::find_if(numbers, [](double value) { return !std::isnan(value); });
    if (std::all_of(first, numbers.end(), [&](double value) { return std::isnan(value) || value == *first; }))
        return "is constant";
    const auto skips = [](double value, double next) { return next != value + 1; };
    if (column.kind == ValueKind::Number && numbers[0] == std::floor(numbers[0]) &&
        (numbers.size() >= 10 || isNamedAsIdentifier(column.name)) &&
        std::ranges::adjacent_find(numbers, skips) == numbers.end())
        return "only numbers the rows";
    return holdsIdentifiers(column) ? "looks like an identifier" : "";
}

} // namespace

std::vector<int> likelyLabels(const Sheet& sheet, const std::map<int, Role>& excluded)
{
    std::vector<std::pair<int, int>> merits;
    merits.reserve(sheet.columns.size());
    for (int index = 0; index < std::ssize(sheet.columns); ++index)
        merits.emplace_back(excluded.contains(index) ? -1 : labelMerit(sheet, index), index);
    std::ranges::sort(merits, std::greater());
    std::vector<int> likely;
    for (const auto& [merit, index] : merits) {
        if (likely.empty() || (merit > 1 && merit > merits[0].first - clearLead))
            likely.push_back(index);
    }
    return likely;
}

std::string reasonToIgnore(const Column& column)
{
    const auto rows = static_cast<int>(column.codes ? column.codes->size() : column.numbers->size());
    const int known = rows - column.missing;
    if (known == 0)
        return "is empty";
    if (isNamedAsWeights(column.name) && column.numbers)
        return "weighs the rows";
    if (column.numbers)
        return reasonToIgnoreNumbers(column);
    const auto distinct = static_cast<int>(column.categories.size());
    if (distinct == 1)
        return "is constant";
    if ((distinct > 20 && 2 * distinct > known) || (distinct >= 6 && distinct == rows))
        return "looks like an identifier or free text";
    if (namesPeople(column))
        return "names people";
    const int most = std::ranges::count_if(column.categories, isCode) > distinct * 9 / 10 ? maxCodes : maxCategories;
    return distinct > most ? fmt::format("has more than {} different texts", most) : "";
}

bool isNamedAsLabel(const std::string& name)
{
    const std::string key = foldedKey(name);
    return key == "class" || key == "label" || key == "target";
}

} // namespace icd
