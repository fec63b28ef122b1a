#include "core/data/interpreting/codes.h"

#include "core/data/interpreting/unicode.h"
#include "core/data/interpreting/words.h"

#include <algorithm>

namespace icd {
namespace {

bool areDigits(std::string_view text)
{
    return text.find_first_not_of("0123456789") == std::string_view::npos;
}

bool areWhole(const std::vector<double>& numbers)
{
    return std::ranges::all_of(numbers, [](double value) { return std::isnan(value) || value == std::floor(value); });
}

bool isNamedAsPostcode(const std::string& name)
{
    thread_local Pattern pattern(R"(\b(zip[0-9]?|zipcode|post ?code|postal|plz|postleitzahl|fips|pin ?code)\b)");
    return pattern.isFoundIn(wordsOfName(name));
}

} // namespace

std::string wordsOfName(const std::string& name)
{
    std::string words;
    char before = ' ';
    for (const char letter : name) {
        const bool isMissing = std::string_view("_ .-").find(letter) != std::string_view::npos;
        const bool startsWord = letter >= 'A' && letter <= 'Z' && before >= 'a' && before <= 'z';
        if ((isMissing || startsWord) && !words.empty() && words.back() != ' ')
            words += ' ';
        if (!isMissing)
            words += letter;
        before = letter;
    }
    return asciiLower(words.substr(0, words.find_last_not_of(' ') + 1));
}

bool isNamedAsPerson(const std::string& name)
{
    thread_local Pattern pattern(
        "^(subject|patient|participant|speaker|customer|client|user|person|respondent|student|"
        "member|employee|animal|session|pupil|applicant|borrower|passenger|player|donor|guest|resident|tenant|"
        "paciente|paziente|cliente|kunde|pacjent) ?(id|no|nr|num|number|code|key|name|#)?$");
    return pattern.isFoundIn(wordsOfName(name));
}

bool isPaddedCode(std::string_view cell)
{
    return cell.size() >= 4 && cell[0] == '0' && areDigits(cell);
}

int paddedWidth(const SheetColumn& cells)
{
    const auto padded = std::ranges::find_if(cells.spellings, isPaddedCode, &Spelling::text);
    const auto isAlike = [&](const Spelling& spelling) {
        return isMissingAmongNumbers(spelling.text) ||
               (spelling.text.size() == padded->text.size() && areDigits(spelling.text));
    };
    return padded != cells.spellings.end() && padded->text.size() <= 15 && std::ranges::all_of(cells.spellings, isAlike)
               ? static_cast<int>(padded->text.size())
               : 0;
}

bool holdsCodes(const SheetColumn& cells, const Column& numbers)
{
    thread_local Pattern endsSo(R"((^|(?<!\bof) )(code|id)$)"); // But not "lines of code".
    // Codes use their width. A column of 00017 and 00280 is amounts in a fixed-width file.
    const auto isSmall = [](const Spelling& spelling) { return spelling.text.starts_with("00"); };
    const bool isPadded =
        paddedWidth(cells) > 0 && 2 * std::ranges::count_if(cells.spellings, isSmall) < std::ssize(cells.spellings);
    return (isPadded || isNamedAsPostcode(cells.name) || endsSo.isFoundIn(wordsOfName(cells.name))) &&
           numbers.kind == ValueKind::Number && areWhole(*numbers.numbers);
}

bool holdsIdentifiers(const Column& numbers)
{
    if (numbers.kind != ValueKind::Number || !areWhole(*numbers.numbers) || isNamedAsPostcode(numbers.name))
        return false;
    const bool isNamedSo = isNamedAsIdentifier(numbers.name);
    const bool isOfPeople = isNamedAsPerson(numbers.name);
    // Most whole numbers repeat within their first few, which spares a long column the sorting.
    std::vector<double> sorted;
    for (const double value : *numbers.numbers) {
        if (!std::isnan(value) && sorted.size() < 20'000)
            sorted.push_back(value);
    }
    const bool isInOrder = std::ranges::is_sorted(sorted) || std::ranges::is_sorted(sorted, std::greater());
    std::ranges::sort(sorted);
    const auto count = static_cast<double>(sorted.size());
    const auto repeats = static_cast<double>(std::ranges::unique(sorted).size());
    if ((isNamedSo && 10 * repeats <= count) || (isOfPeople && count - repeats >= 10))
        return true;
    // Long numbers in a first column without a name, where a few cases were entered twice.
    const auto isRound = [](double value) { return std::fmod(value, 10) == 0; };
    if (numbers.name == "column 1" && count >= 20 && 5 * repeats <= count && sorted.front() >= 1e4 &&
        2 * std::ranges::count_if(*numbers.numbers, isRound) < std::ssize(*numbers.numbers))
        return true;
    if (repeats > 0 || count < 20)
        return false;
    thread_local Pattern endsSo(R"((^| )(number|num|no|nr|ref|reference|serial|ticket|account|code|key)$|#$)");
    // So many measurements in so narrow a range would have repeated about this often. Years and days run in order, and
    // ranks start from 1.
    const double expectedRepeats = count * count / (2 * (sorted.back() - sorted.front() + 1));
    return endsSo.isFoundIn(wordsOfName(numbers.name)) || numbers.notation.digits > 0 ||
           (expectedRepeats >= 10 && ((!isInOrder && sorted.front() > 1) || numbers.name == "column 1"));
}

bool isNamedAsIdentifier(const std::string& name)
{
    thread_local Pattern pattern(
        R"(^(?i:id|#|index|idx|key|row ?(name|number)?s?|unnamed: \d+|.*[_ .-]id|id[_ .-].*)$|[a-z](Id|ID)$)");
    return pattern.isFoundIn(name);
}

bool isNamedAsGroup(const std::string& name)
{
    thread_local Pattern words("(?i)subject|patient|participant|speaker|customer|user|session|group|site|batch");
    return isNamedAsIdentifier(name) || isNamedAsPerson(name) || words.isFoundIn(name);
}

} // namespace icd
