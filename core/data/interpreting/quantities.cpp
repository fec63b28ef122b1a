#include "core/data/interpreting/quantities.h"

#include "core/base/error.h"
#include "core/data/interpreting/words.h"

#include <algorithm>
#include <limits>

namespace icd {
namespace {

constexpr double noValue = std::numeric_limits<double>::quiet_NaN();

std::optional<WrittenNumber> parseQuickly(const std::string& text)
{
    // Most cells are bare numbers whose mark cannot be a grouping one, which spares them the pattern.
    const std::size_t mark = text.find_first_of(".,");
    if (mark == std::string::npos || text.size() - mark != 4) {
        const std::optional<double> withPoint = parseBareNumber(text, '.');
        const std::optional<double> withComma = parseBareNumber(text, ',');
        if (withPoint || withComma)
            return WrittenNumber{withPoint, withComma, {}};
    }
    return parseWrittenNumber(text);
}

/// As in 995, 1.005 and 870, where decimals would leave nothing between the units and the hundreds.
bool pointsGroupThousands(const std::vector<std::optional<WrittenNumber>>& numbers)
{
    int hundreds = 0;
    int thousands = 0;
    for (const std::optional<WrittenNumber>& number : numbers) {
        const double size = number ? std::abs(number->withPoint.value_or(0)) : 0;
        if (number && number->isAmbiguous() && size >= 100)
            return false;
        thousands += number && number->isAmbiguous() ? 1 : 0;
        hundreds += size >= 100 && size < 1000 ? 1 : 0;
    }
    return hundreds >= 2 && thousands >= 2;
}

std::optional<char> markShownBy(const std::vector<std::optional<WrittenNumber>>& numbers,
                                const DecimalEvidence& evidence, const DecimalHint& decimal)
{
    if (decimal.isForced)
        return decimal.mark;
    return !evidence.mark() && !decimal.mark && pointsGroupThousands(numbers) ? ',' : evidence.mark();
}

Note commasNote(char mark)
{
    return {"decimal-mark-guessed",
            mark == ',' ? "Numbers have a decimal comma, and points group thousands"
                        : "Commas in numbers group thousands",
            overruledBy({Setting::Decimal})};
}

/// One letter alone may as well be kelvins or metres.
bool areMagnitudes(const std::map<std::string, int>& rowsWithUnit)
{
    const auto multiplies = [](const auto& entry) { return magnitudeOf(entry.first) > 1; };
    const auto suits = [&](const auto& entry) {
        return multiplies(entry) || entry.first.empty() || entry.first == "$" || entry.first == "€" ||
               entry.first == "£";
    };
    return rowsWithUnit.size() > 1 && std::ranges::all_of(rowsWithUnit, suits) &&
           std::ranges::any_of(rowsWithUnit, multiplies);
}

std::vector<double> multipliedOut(const std::vector<std::optional<WrittenNumber>>& numbers, char mark)
{
    std::vector<double> values(numbers.size());
    std::ranges::transform(numbers, values.begin(), [&](const std::optional<WrittenNumber>& number) {
        return number ? roundedTo(number->read(mark).value_or(noValue) * magnitudeOf(number->unit), 15) : noValue;
    });
    return values;
}

/// The training rows' mark, unless the queries show their own, or are a plain CSV with no comma in this column.
DecimalHint hintFor(const SheetColumn& cells, const DecimalHint& own, std::optional<char> known)
{
    const auto hasComma = [](const Spelling& spelling) { return spelling.text.find(',') != std::string::npos; };
    const bool applies =
        known && !own.isForced && !own.isShown && (!own.mark || std::ranges::any_of(cells.spellings, hasComma));
    return applies ? DecimalHint{known} : own;
}

} // namespace

QuantityReading::QuantityReading(const SheetColumn& cells, const DecimalHint& decimal, const ColumnChoices& choices,
                                 const Notation* known)
    : m_cells(cells), m_values(cells.spellings.size(), noValue), m_notation(known != nullptr ? *known : Notation())
{
    m_notation.missing.insert(m_notation.missing.end(), choices.missing.begin(), choices.missing.end());
    for (const std::string& text : m_notation.missing)
        m_sentinels.push_back(parseBareNumber(text, '.').value_or(noValue));
    if (cells.numbers) {
        m_kind = cells.declared.value_or(ValueKind::Number);
        m_notation.decimalMark = cells.hasDecimalComma ? ',' : '.';
        m_quantityRows = m_distinctQuantities = static_cast<int>(cells.numbers->size());
        return;
    }
    for (const Spelling& spelling : cells.spellings)
        m_isMissing.push_back(isMissingAmongNumbers(spelling.text) ||
                              std::ranges::count(m_notation.missing, spelling.text) > 0);
    if (m_notation.suffixes != Suffixes::Durations)
        readNumbers(hintFor(cells, decimal, m_notation.decimalMark), known != nullptr);
    countUnknown();
    if (!isMostlyQuantities()) {
        readDates(choices.dateOrder, known != nullptr);
        countUnknown();
    }
    const auto isDuration = [](const Spelling& spelling) { return parseDuration(spelling.text).has_value(); };
    const bool hasWords = known != nullptr ? m_notation.suffixes == Suffixes::Durations
                                           : m_unknownRows > m_quantityRows / 20 &&
                                                 10 * std::ranges::count_if(cells.spellings, isDuration) >
                                                     8 * std::ssize(cells.spellings);
    if (!isMostlyQuantities() || hasWords) {
        readTimes(hasWords);
        countUnknown();
    }
}

bool QuantityReading::isConvincing() const
{
    // "2, 3, 4, more" is a list of categories, but one word among many numbers is a slip.
    const bool unknownsAreTypos = m_distinctQuantities > 10 ? m_unknownRows <= std::max(1, m_quantityRows / 20)
                                                            : m_unknownRows <= (m_distinctQuantities > 2 ? 1 : 0);
    // So is "<18, 18, >18".
    const bool boundsAreLimits =
        m_distinctBounds == 0 || m_distinctQuantities - m_distinctBounds > std::max(5, m_distinctBounds);
    return m_quantityRows > 0 && unknownsAreTypos && boundsAreLimits && !m_looksLikeCodes;
}

void QuantityReading::readNumbers(const DecimalHint& decimal, bool isQuery)
{
    const std::vector<Spelling>& spellings = m_cells.spellings;
    std::vector<std::optional<WrittenNumber>> numbers(spellings.size());
    std::map<std::string, int> rowsWithUnit;
    DecimalEvidence evidence;
    const Spelling* doubtful = nullptr;
    for (std::size_t code = 0; code < spellings.size(); ++code) {
        if (isMissing(code))
            continue;
        const std::optional<WrittenNumber> bound = parseBound(spellings[code].text);
        const std::optional<WrittenNumber>& number = numbers[code] = bound ? bound : parseQuickly(spellings[code].text);
        if (!number)
            continue;
        if (bound && m_distinctBounds++ == 0)
            m_notes.push_back({"limits-read",
                               fmt::format("Column {} has cells beyond a limit, such as {}, which are read as {}",
                                           inQuotes(m_cells.name), inQuotes(spellings[code].text),
                                           bound->withPoint == 0.0 ? "0" : "the limit itself"),
                               overruledBy({Setting::Missing, Setting::Categorical}), m_cells.name,
                               spellings[code].firstLine});
        evidence.add(*number);
        rowsWithUnit[number->unit] += spellings[code].rows;
        doubtful = doubtful == nullptr && number->isAmbiguous() ? &spellings[code] : doubtful;
    }
    if (rowsWithUnit.empty())
        return;

    const std::optional<char> shown = markShownBy(numbers, evidence, decimal);
    const char mark = shown.value_or(decimal.mark.value_or('.'));
    const bool isCommaInDoubt = doubtful != nullptr && doubtful->text.find(',') != std::string::npos;
    if (!shown && isCommaInDoubt && !decimal.mark) {
        m_ambiguity = Note{"ambiguous-number",
                           fmt::format("{} on line {} of column {} could have a decimal comma or grouped thousands",
                                       inQuotes(doubtful->text), doubtful->firstLine, inQuotes(m_cells.name)),
                           {"say which with {} or {}", {{Setting::Decimal, "comma"}, {Setting::Decimal, "point"}}},
                           m_cells.name,
                           doubtful->firstLine};
    } else if (!shown && doubtful != nullptr && !decimal.mark) {
        m_notes.push_back({"decimal-mark-guessed",
                           fmt::format("{} in column {} is read with a decimal point", inQuotes(doubtful->text),
                                       inQuotes(m_cells.name)),
                           {"if the point groups thousands, give {}", {{Setting::Decimal, "comma"}}},
                           m_cells.name,
                           doubtful->firstLine});
    } else if (!decimal.isForced && (mark == ',' ? evidence.comma > 0 || doubtful != nullptr : isCommaInDoubt)) {
        m_notes.push_back(commasNote(mark));
    }

    m_notation.decimalMark = mark;
    if (!isQuery && spellings.size() > 10 && areMagnitudes(rowsWithUnit)) // A few may be seats or sizes.
        m_notation.suffixes = Suffixes::Magnitudes;
    if (m_notation.suffixes == Suffixes::Magnitudes) {
        m_values = multipliedOut(numbers, mark);
        return;
    }
    takeNumbers(numbers, rowsWithUnit, mark);
}

void QuantityReading::takeNumbers(const std::vector<std::optional<WrittenNumber>>& numbers,
                                  const std::map<std::string, int>& rowsWithUnit, char mark)
{
    const std::vector<Spelling>& spellings = m_cells.spellings;
    // A number in another unit than the column's cannot be compared with the rest. A currency sign is often left off.
    const std::string unit =
        std::ranges::max_element(rowsWithUnit, {}, [](const auto& entry) { return entry.second; })->first;
    const bool hasOneUnit = rowsWithUnit.size() == 2 && rowsWithUnit.contains("");
    const bool isMoney =
        hasOneUnit && std::ranges::any_of(numbers, [](const auto& number) { return number && number->unitIsCurrency; });
    for (std::size_t code = 0; code < spellings.size(); ++code) {
        const std::optional<WrittenNumber>& number = numbers[code];
        if (!number || (number->unit != unit && !isMoney && number->read(mark) != 0.0))
            continue;
        m_values[code] = number->read(mark).value_or(noValue);
        m_looksLikeCodes = m_looksLikeCodes || (number->unitIsGlued && spellings.size() <= 10);
    }
    int rows = 0;
    for (const auto& [own, count] : rowsWithUnit)
        rows += count;
    for (const auto& [own, count] : rowsWithUnit) {
        if (!isMoney && 20 * count > rows)
            m_mixedUnits.push_back(own.empty() ? "none" : own);
    }
    const auto others = std::ranges::count_if(
        numbers, [&](const auto& number) { return number && number->unit != unit && number->read(mark) != 0.0; });
    if (m_mixedUnits.size() < 2 || m_mixedUnits.size() > 4 || others < 3 || spellings.size() <= 30 ||
        10 * rows < 9 * std::ssize(*m_cells.codes))
        m_mixedUnits.clear();
    if (!unit.empty() || isMoney) {
        m_notes.push_back({"unit-dropped",
                           fmt::format("Column {} is read as plain numbers, without the {}", inQuotes(m_cells.name),
                                       inQuotes(isMoney ? rowsWithUnit.rbegin()->first : unit)),
                           overruledBy({Setting::Categorical}), m_cells.name});
    }
}

void QuantityReading::readDates(std::optional<DateOrder> given, bool knowsCentury)
{
    const std::vector<Spelling>& spellings = m_cells.spellings;
    std::vector<std::optional<WrittenDate>> dates(spellings.size());
    std::set<int> shortYears;
    int onlyDayFirst = 0;
    int onlyMonthFirst = 0;
    const Spelling* doubtful = nullptr;
    for (std::size_t code = 0; code < spellings.size(); ++code) {
        const std::optional<WrittenDate>& date = dates[code] =
            isMissing(code) ? std::nullopt : parseDate(spellings[code].text, m_notation.firstYear);
        if (!date)
            continue;
        if (date->shortYear)
            shortYears.insert(*date->shortYear);
        onlyDayFirst += date->monthFirst ? 0 : 1;
        onlyMonthFirst += date->dayFirst ? 0 : 1;
        doubtful = doubtful == nullptr && date->isAmbiguous() ? &spellings[code] : doubtful;
    }
    if (std::ranges::none_of(dates, [](const auto& date) { return date.has_value(); }))
        return;

    if (!knowsCentury)
        chooseCentury(dates, shortYears);
    if ((onlyDayFirst > 0) != (onlyMonthFirst > 0))
        m_dateOrderShown = onlyDayFirst > 0 ? DateOrder::DayFirst : DateOrder::MonthFirst;
    const std::optional<DateOrder> order = m_notation.dateOrder = given              ? given
                                                                  : m_dateOrderShown ? m_dateOrderShown
                                                                                     : m_notation.dateOrder;
    m_ambiguity.reset();
    if (!order && (doubtful != nullptr || onlyDayFirst > 0)) {
        const Spelling& example = doubtful != nullptr ? *doubtful : spellings[0];
        m_ambiguity =
            Note{"ambiguous-date",
                 fmt::format("The dates in column {}, such as {} on line {}, could start with the day or the month",
                             inQuotes(m_cells.name), inQuotes(example.text), example.firstLine),
                 {"say which with {} or {}", {{Setting::Dates, "dmy"}, {Setting::Dates, "mdy"}}},
                 m_cells.name,
                 example.firstLine};
    }
    takeDates(dates, order, given.has_value());
    if (!shortYears.empty())
        m_notes.push_back({"century-guessed",
                           fmt::format("The two-digit years of column {} are put in the century from {} to {}",
                                       inQuotes(m_cells.name), m_notation.firstYear, m_notation.firstYear + 99),
                           "for another, write four digits", m_cells.name});
}

void QuantityReading::chooseCentury(std::vector<std::optional<WrittenDate>>& dates, const std::set<int>& shortYears)
{
    m_notation.firstYear = firstYearFor(shortYears);
    for (std::size_t code = 0; code < dates.size(); ++code) {
        if (dates[code].value_or(WrittenDate()).shortYear)
            dates[code] = parseDate(m_cells.spellings[code].text, m_notation.firstYear);
    }
}

void QuantityReading::readTimes(bool hasWords)
{
    std::vector<double> times(m_values.size());
    for (std::size_t code = 0; code < times.size(); ++code) {
        const std::string& text = m_cells.spellings[code].text;
        times[code] = isMissing(code)
                          ? noValue
                          : parseClockTime(text).value_or(hasWords ? parseDuration(text).value_or(noValue) : noValue);
    }
    if (std::ranges::all_of(times, [](double time) { return std::isnan(time); }))
        return;
    m_values = std::move(times);
    m_kind = ValueKind::Time;
    m_notation.suffixes = hasWords ? Suffixes::Durations : m_notation.suffixes;
    m_mixedUnits.clear();
    m_looksLikeCodes = false;
    m_ambiguity.reset();
    m_notes = {{"times", fmt::format("Column {} holds times or durations", inQuotes(m_cells.name)),
                overruledBy({Setting::Categorical}), m_cells.name}};
}

void QuantityReading::takeDates(const std::vector<std::optional<WrittenDate>>& dates, std::optional<DateOrder> order,
                                bool orderWasGiven)
{
    m_kind = ValueKind::Date;
    m_looksLikeCodes = false;
    for (std::size_t code = 0; code < dates.size(); ++code) {
        const WrittenDate date = dates[code].value_or(WrittenDate{});
        m_values[code] = (order           ? date.read(*order)
                          : date.dayFirst ? date.dayFirst
                                          : date.monthFirst)
                             .value_or(noValue);
        if (m_values[code] > std::floor(m_values[code]))
            m_kind = ValueKind::DateAndTime;
    }
    const bool isGuessed = m_dateOrderShown && !orderWasGiven;
    const char* const orderText = order == DateOrder::DayFirst ? ", with the day first" : ", with the month first";
    m_notes = {{"dates", fmt::format("Column {} holds dates{}", inQuotes(m_cells.name), isGuessed ? orderText : ""),
                overruledBy({isGuessed ? Setting::Dates : Setting::Categorical}), m_cells.name}};
}

void QuantityReading::countUnknown()
{
    m_quantityRows = m_distinctQuantities = m_unknownRows = 0;
    m_firstUnknown = nullptr;
    for (std::size_t code = 0; code < m_values.size(); ++code) {
        const Spelling& spelling = m_cells.spellings[code];
        if (!std::isnan(m_values[code])) {
            m_quantityRows += spelling.rows;
            ++m_distinctQuantities;
        } else if (!isMissing(code)) {
            m_unknownRows += spelling.rows;
            m_firstUnknown = m_firstUnknown == nullptr ? &spelling : m_firstUnknown;
        }
    }
}

Column QuantityReading::column(Notes& notes) const
{
    if (m_ambiguity)
        throw InputError(*m_ambiguity);
    Column column{.name = m_cells.name,
                  .role = Role::Numeric,
                  .kind = m_kind,
                  .numbers = m_cells.numbers,
                  .notation = m_notation};
    if (!column.numbers || !m_sentinels.empty()) {
        std::vector<double> numbers = column.numbers ? *column.numbers : std::vector<double>(m_cells.codes->size());
        if (m_cells.codes)
            std::ranges::transform(*m_cells.codes, numbers.begin(), [&](int code) { return m_values[code]; });
        for (const double sentinel : m_sentinels)
            std::ranges::replace(numbers, sentinel, noValue);
        column.numbers = std::make_shared<const std::vector<double>>(std::move(numbers));
    }
    column.missing =
        static_cast<int>(std::ranges::count_if(*column.numbers, [](double value) { return std::isnan(value); }));

    appendNew(notes, m_notes);
    if (m_firstUnknown != nullptr) {
        notes.push_back({"stray-text",
                         fmt::format("Column {} has {} of other text, such as {} on line {}, read as missing",
                                     inQuotes(m_cells.name), counted(m_unknownRows, "cell"),
                                     inQuotes(m_firstUnknown->text), m_firstUnknown->firstLine),
                         overruledBy({Setting::Categorical}), m_cells.name, m_firstUnknown->firstLine});
    }
    return column;
}

} // namespace icd
