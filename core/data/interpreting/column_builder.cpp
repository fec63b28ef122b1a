#include "core/data/interpreting/column_builder.h"

#include "core/base/platform/process.h"
#include "core/data/interpreting/numbers.h"
#include "core/data/interpreting/words.h"

#include <algorithm>
#include <limits>
#include <utility>

namespace icd {
namespace {

/// Up to this many, numbers may be codes or classes, whose spelling matters.
constexpr std::size_t manySpellings = 200;
constexpr double gap = std::numeric_limits<double>::quiet_NaN();

} // namespace

void ColumnBuilder::add(std::string_view cell, std::int64_t line)
{
    if (m_holdsNumbers) {
        if (addNumber(cell, line))
            return;
        backToSpellings(line);
    }
    m_codes.push_back(codeOf(cell, line));
    if (!m_triedNumbers && m_spellings.size() > manySpellings)
        tryNumbers();
}

void ColumnBuilder::add(const CellRun& run, std::int64_t firstLine)
{
    if (run.numbers.empty()) {
        for (const std::string_view text : run.texts)
            add(text, firstLine++);
        return;
    }
    m_numbers.insert(m_numbers.end(), run.numbers.begin(), run.numbers.end());
    for (std::size_t row = 0, gaps = 0; gaps < run.texts.size(); ++row) {
        if (std::isnan(run.numbers[row]))
            codeOf(run.texts[gaps++], firstLine + static_cast<std::int64_t>(row));
    }
}

bool CellRun::takeText(std::string_view text, ColumnBuilder::Form form)
{
    if (form != ColumnBuilder::Form::Spellings) {
        const char* const end = text.data() + text.size();
        if (double value = 0; !text.empty() && ColumnBuilder::parseInForm(text.data(), end, form, value) == end) {
            numbers.push_back(value);
            return true;
        }
        if (!isMissingAmongNumbers(text))
            return false;
        numbers.push_back(gap);
    }
    texts.push_back(text);
    return true;
}

SheetColumn ColumnBuilder::finish()
{
    SheetColumn column = std::move(m_head);
    column.spellings = std::move(m_spellings);
    column.hasDecimalComma = m_holdsNumbers && m_mark == ',';
    if (m_holdsNumbers)
        column.numbers = std::make_shared<const std::vector<double>>(std::move(m_numbers));
    else
        column.codes = std::make_shared<const std::vector<int>>(std::move(m_codes));
    return column;
}

int ColumnBuilder::codeOf(std::string_view cell, std::int64_t line)
{
    auto found = m_codeOfText.find(cell);
    if (found == m_codeOfText.end()) {
        found = m_codeOfText.emplace(cell, static_cast<int>(m_spellings.size())).first;
        m_spellings.push_back({tidied(cell), line, 0});
    }
    ++m_spellings[found->second].rows;
    return found->second;
}

bool ColumnBuilder::addNumber(std::string_view cell, std::int64_t line)
{
    if (const std::optional<double> number = parseBareNumber(cell, m_mark.value_or('.'))) {
        if (!m_mark && isPaddedCode(cell))
            return false;
        if (!m_mark && cell.find('.') != std::string_view::npos) {
            const std::optional<WrittenNumber> written = parseWrittenNumber(cell);
            if (!m_decimal.isForced && (!written || written->isAmbiguous()))
                return false;
            m_mark = '.';
        }
        m_numbers.push_back(*number);
        return true;
    }
    if (!isMissingAmongNumbers(cell))
        return false;
    codeOf(cell, line);
    m_numbers.push_back(gap);
    return true;
}

void ColumnBuilder::tryNumbers()
{
    m_triedNumbers = true;
    DecimalEvidence evidence;
    bool hasMarks = false;
    for (const Spelling& spelling : m_spellings) {
        if (spelling.text.find_first_of(".,") == std::string::npos || evidence.mark())
            continue;
        hasMarks = true;
        if (const std::optional<WrittenNumber> number = parseWrittenNumber(spelling.text))
            evidence.add(*number);
    }
    m_mark = m_decimal.isForced && (hasMarks || m_decimal.mark == ',') ? m_decimal.mark : evidence.mark();
    if (hasMarks && !m_mark && m_decimal.mark == '.')
        m_mark = '.';
    if (hasMarks && !m_mark)
        return;

    std::vector<double> values;
    for (const Spelling& spelling : m_spellings) {
        const std::optional<double> number = parseBareNumber(spelling.text, m_mark.value_or('.'));
        if ((!number && !isMissingAmongNumbers(spelling.text)) || (!hasMarks && isPaddedCode(spelling.text)))
            return;
        values.push_back(number.value_or(gap));
    }
    m_numbers.reserve(m_expectedRows);
    preferHugePages(m_numbers.data(), m_expectedRows * sizeof(double));
    for (const int code : std::exchange(m_codes, {}))
        m_numbers.push_back(values[code]);
    std::erase_if(m_spellings, [](const Spelling& spelling) { return !isMissingAmongNumbers(spelling.text); });
    m_codeOfText.clear();
    for (const Spelling& spelling : m_spellings)
        m_codeOfText.emplace(spelling.text, static_cast<int>(m_codeOfText.size()));
    m_holdsNumbers = true;
}

void ColumnBuilder::backToSpellings(std::int64_t line)
{
    m_holdsNumbers = false;
    const std::string missingText = m_spellings.empty() ? "" : m_spellings[0].text;
    m_spellings.clear();
    m_codeOfText.clear();
    for (const double number : std::exchange(m_numbers, {})) {
        std::string text = std::isnan(number) ? missingText : numberText(number);
        if (m_mark == ',')
            std::ranges::replace(text, '.', ',');
        // Three decimals alone could pass for grouped thousands, which the column has already shown they are not.
        if (!std::isnan(number) && text.size() > 4 && text[text.size() - 4] == m_mark)
            text += text.find('e') == std::string::npos ? "0" : "";
        m_codes.push_back(codeOf(text, line));
    }
}

Sheet makeSheet(std::string name, const std::vector<std::string>& header, int rows,
                const std::function<std::vector<std::string>(int row)>& cellsOf)
{
    Sheet sheet{std::move(name), rows, {}, {'.', true}, {}};
    std::vector<ColumnBuilder> columns;
    columns.reserve(header.size());
    for (const std::string& columnName : header)
        columns.emplace_back(SheetColumn{columnName, {}, {}, {}}, sheet.decimal);
    for (int row = 0; row < rows; ++row) {
        const std::vector<std::string> cells = cellsOf(row);
        for (std::size_t column = 0; column < columns.size(); ++column)
            columns[column].add(cells[column], row + 2);
    }
    std::ranges::transform(columns, std::back_inserter(sheet.columns), &ColumnBuilder::finish);
    return sheet;
}

Sheet sheetOf(const Table& table)
{
    Sheet sheet = makeSheet(table.name, table.columnNames(), table.rows, [&](int row) { return table.cells(row); });
    sheet.path = table.path;
    return sheet;
}

} // namespace icd
