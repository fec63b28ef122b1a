#include "core/interpreting/role_guess.h"

#include "core/interpreting/numbers.h"
#include "core/interpreting/unicode.h"
#include "core/interpreting/words.h"

#include <algorithm>
#include <set>

namespace icd {
namespace {

constexpr int maxCategories = 1000;

/// Higher is likelier. Names count most, then the places where people put a label.
int labelMerit(const Sheet& sheet, int index)
{
    static const std::set<std::string> certain{"class", "label", "target"};
    static const std::set<std::string> likely{
        "y",     "outcome", "species", "survived", "diagnosis", "quality", "result", "response",
        "churn", "variety", "labels",  "classes",  "is_fraud",  "fraud",   "spam",   "default payment next month"};
    const SheetColumn& column = sheet.columns[index];
    const std::string name = foldedKey(column.name);
    if (certain.contains(name))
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
    const bool isLast = index + 1 == std::ssize(sheet.columns);
    if (values.size() < 2 || values.size() > 30 || std::ssize(values) == sheet.rows)
        return isLast && (column.numbers || !values.empty()) ? 1 : 0;
    thread_local Pattern endsSo("[ _.-](class|label|target)$");
    const bool isNamedSo = likely.contains(name) || endsSo.isFoundIn(name);
    const bool isCalendar = name == "year" || name == "month" || name == "day";
    const int place = isLast && !isCalendar ? 20 : index == 0 ? 10 : 0;
    return 2 + (isNamedSo ? 50 : 0) + place + (values.size() <= 10 ? 4 : 0) + (hasWords ? 2 : 0);
}

bool isNamedAsIdentifier(const std::string& name)
{
    thread_local Pattern pattern(
        R"(^(?i:id|#|index|idx|key|row ?(name|number)?s?|unnamed: \d+|.*[_ .-]id|id[_ .-].*)$|[a-z](Id|ID)$)");
    return pattern.isFoundIn(name);
}

std::string reasonToIgnoreNumbers(const Column& column)
{
    const std::vector<double>& numbers = *column.numbers;
    const auto first = std::ranges::find_if(numbers, [](double value) { return !std::isnan(value); });
    if (std::all_of(first, numbers.end(), [&](double value) { return std::isnan(value) || value == *first; }))
        return "is constant";
    const bool areWhole = std::ranges::all_of(numbers, [](double value) { return value == std::floor(value); });
    if (column.kind != ValueKind::Number || !areWhole)
        return {};
    const auto skips = [](double value, double next) { return next != value + 1; };
    const bool isNamedSo = isNamedAsIdentifier(column.name);
    if ((numbers.size() >= 10 || isNamedSo) && std::ranges::adjacent_find(numbers, skips) == numbers.end())
        return "only numbers the rows";
    if (!isNamedSo && column.name != "column 1")
        return {};
    std::vector<double> sorted = numbers;
    std::ranges::sort(sorted);
    const std::size_t repeats = std::ranges::unique(sorted).size();
    const bool isShuffledIndex = repeats == 0 && numbers.size() >= 20 && sorted[0] <= 1 && sorted[0] >= 0 &&
                                 sorted.back() <= static_cast<double>(numbers.size());
    return (isNamedSo && 10 * repeats <= numbers.size()) || isShuffledIndex ? "looks like an identifier" : "";
}

} // namespace

int guessLabel(const Sheet& sheet, const std::map<int, Role>& excluded)
{
    std::pair best(-1, 0);
    for (int index = 0; index < std::ssize(sheet.columns); ++index)
        best = std::max(best, {excluded.contains(index) ? -1 : labelMerit(sheet, index), index});
    return best.second;
}

std::string reasonToIgnore(const Column& column)
{
    const auto rows = static_cast<int>(column.codes ? column.codes->size() : column.numbers->size());
    const int known = rows - column.missing;
    if (known == 0)
        return "is empty";
    if (column.numbers)
        return reasonToIgnoreNumbers(column);
    const auto distinct = static_cast<int>(column.categories.size());
    if (distinct == 1)
        return "is constant";
    if ((distinct > 20 && 2 * distinct > known) || (distinct >= 6 && distinct == rows))
        return "looks like an identifier or free text";
    return distinct > maxCategories ? concat("has more than ", maxCategories, " different texts") : "";
}

bool isNamedAsGroup(const std::string& name)
{
    thread_local Pattern words("(?i)subject|patient|participant|speaker|customer|user|session|group|site|batch");
    return isNamedAsIdentifier(name) || words.isFoundIn(name);
}

} // namespace icd
