#include "core/data/reading/layout.h"

#include "core/base/error.h"
#include "core/data/interpreting/dates.h"
#include "core/data/interpreting/numbers.h"
#include "core/data/interpreting/words.h"
#include "core/data/reading/column_names.h"
#include "core/data/reading/orange_header.h"

#include <algorithm>
#include <set>

namespace icd {
namespace {

enum class CellType : std::uint8_t { Blank, Quantity, Word };

CellType typeOf(const std::string& cell)
{
    if (isMissingAmongNumbers(cell))
        return CellType::Blank;
    const bool isQuantity = parseBareNumber(cell, '.') || parseWrittenNumber(cell) || parseDate(cell) ||
                            parseClockTime(cell) || parseBound(cell);
    return isQuantity ? CellType::Quantity : CellType::Word;
}

bool isComment(const SampleRow& row)
{
    return row.cells[0].starts_with("# ") || row.cells[0] == "#" || (row.filled == 1 && row.cells[0].starts_with('#'));
}

/// Finds the header and the first row of data among a file's first rows, by how they differ from the later ones.
class HeaderSearch {
public:
    explicit HeaderSearch(const Sample& sample) : m_rows(sample.rows), m_isSpaced(sample.separator.character == ' ')
    {
        std::vector<int> quantities(sample.usualSize);
        std::vector<int> words(sample.usualSize);
        for (const SampleRow& row : m_rows) {
            if (row.size() < sample.usualSize || row.filled > sample.usualSize)
                continue;
            m_width = std::max(m_width, row.filled);
            for (int column = 0; column < row.filled; ++column) {
                const CellType type = typeOf(row.cells[column]);
                quantities[column] += type == CellType::Quantity ? 1 : 0;
                words[column] += type == CellType::Word ? 1 : 0;
            }
        }
        for (int column = 0; column < m_width; ++column)
            m_holdsQuantities.push_back(quantities[column] > 0 && quantities[column] >= words[column]);
    }

    int width() const { return m_width; }

    /// Indices into the sample: the header, if any, and the first row of data.
    std::pair<std::optional<std::size_t>, std::size_t> find() const
    {
        std::size_t body = 0;
        while (body < m_rows.size() && (isComment(m_rows[body]) || isSparse(m_rows[body]) || isHeading(m_rows[body])))
            ++body;

        std::optional<std::size_t> header;
        for (std::size_t row = 0; row < body; ++row) {
            if (couldBeHeader(m_rows[row]) && (!header || isBetterHeader(row, *header)))
                header = row;
        }
        if (header) {
            std::size_t first = *header + 1; // Past a row of units, say.
            while (first < body && first < *header + 3 && isHeading(m_rows[first]))
                ++first;
            return {header, first};
        }
        if (body < m_rows.size() && differsFromLaterRows(body))
            return {body, body + 1};
        // With no header to mark the table's start, a sparse row that has the table's width and a number belongs to it.
        while (body > 0 && m_rows[body - 1].size() >= m_width &&
               inQuantityColumns(m_rows[body - 1], CellType::Quantity) > 0 &&
               inQuantityColumns(m_rows[body - 1], CellType::Word) == 0)
            --body;
        return {std::nullopt, body == m_rows.size() ? 0 : body};
    }

private:
    static int countWritten(const SampleRow& row)
    {
        return static_cast<int>(
            std::ranges::count_if(row.cells, [](const std::string& cell) { return !cell.empty(); }));
    }

    int inQuantityColumns(const SampleRow& row, CellType type) const
    {
        int count = 0;
        for (int column = 0; column < std::min(m_width, row.filled); ++column)
            count += m_holdsQuantities[column] && typeOf(row.cells[column]) == type ? 1 : 0;
        return count;
    }

    bool isSparse(const SampleRow& row) const
    {
        return 2 * countWritten(row) <= m_width || (row.size() < m_width && typeOf(row.cells[0]) == CellType::Word);
    }

    /// Words, and no numbers, where the table has numbers.
    bool isHeading(const SampleRow& row) const
    {
        return inQuantityColumns(row, CellType::Word) > 0 && inQuantityColumns(row, CellType::Quantity) == 0;
    }

    bool couldBeHeader(const SampleRow& row) const
    {
        // A title has any number of words. R leaves out the name of its first column, and NumPy starts with a "#".
        const int names = row.size() - (m_isSpaced && row.cells[0] == "#" ? 1 : 0);
        const bool fits = names >= m_width - 1 && (!m_isSpaced || names <= m_width);
        return fits && isHeading(row) &&
               (2 * countWritten(row) > m_width || (names >= m_width && countWritten(row) > 1));
    }

    /// Group names above a header and units below it repeat, or have empty cells. A title is followed by an empty line.
    bool isBetterHeader(std::size_t later, std::size_t earlier) const
    {
        const auto merit = [&](std::size_t index) {
            const SampleRow& row = m_rows[index];
            std::set<std::string_view> names(row.cells.begin(), row.cells.end());
            names.erase("");
            return std::pair(!isComment(row), std::min(static_cast<int>(names.size()), m_width));
        };
        return merit(later) > merit(earlier) ||
               (merit(later) == merit(earlier) && m_rows[later].line > m_rows[earlier].line + 1);
    }

    bool differsFromLaterRows(std::size_t index) const
    {
        const SampleRow& row = m_rows[index];
        if (inQuantityColumns(row, CellType::Word) > 0 || index + 1 == m_rows.size())
            return inQuantityColumns(row, CellType::Word) > 0 || inQuantityColumns(row, CellType::Quantity) == 0;
        int countsFromZero = 0; // The names that pandas gives to unnamed columns.
        int fresh = 0;
        int recurring = 0;
        for (int column = 0; column < std::min(m_width, row.filled); ++column) {
            countsFromZero += row.cells[column] == numberText(column) ? 1 : 0;
            std::set<std::string> later;
            for (std::size_t other = index + 1; other < m_rows.size(); ++other)
                later.insert(column < m_rows[other].size() ? foldedKey(m_rows[other].cells[column]) : "");
            if (m_holdsQuantities[column] || typeOf(row.cells[column]) != CellType::Word)
                continue;
            const bool recurs = later.contains(foldedKey(row.cells[column]));
            recurring += recurs ? 1 : 0;
            fresh += !recurs && 2 * later.size() <= m_rows.size() - index ? 1 : 0;
        }
        if (countsFromZero == m_width && m_width >= 3)
            return true;
        return fresh > recurring || (recurring == 0 && inQuantityColumns(row, CellType::Quantity) == 0);
    }

    const std::vector<SampleRow>& m_rows;
    bool m_isSpaced;
    int m_width = 0;
    std::vector<bool> m_holdsQuantities;
};

void nameColumns(Layout& layout, std::vector<std::string> written, int width)
{
    const bool hasHeader = !written.empty();
    if (hasHeader && written[0].starts_with("# "))
        written[0].erase(0, 2);
    written.resize(width);
    for (std::string& name : written)
        layout.columns.push_back({std::move(name), {}, {}, {}});
    settleNames(layout.columns, hasHeader, layout.notes);
}

void noteSeparator(Layout& layout, const Dialect& dialect)
{
    static const std::map<char, const char*> names{{';', "semicolons"}, {'\t', "tabs"}, {'|', "bars"}, {' ', "spaces"}};
    if (const auto found = names.find(layout.separator.character); found != names.end() && !dialect.separator)
        layout.notes.push_back({"separator-guessed", fmt::format("Cells are separated by {}", found->second),
                                overruledBy({Setting::Separator})});
    if (!dialect.quote && layout.separator.quote != '"')
        layout.notes.push_back({"quote-guessed", "Cells are in single quotes", overruledBy({Setting::Quote})});
}

std::optional<char> findDecimalMark(const Sample& sample, std::size_t firstRow)
{
    DecimalEvidence evidence;
    for (std::size_t row = firstRow; row < sample.rows.size() && evidence.point + evidence.comma < 200; ++row) {
        for (const std::string& cell : sample.rows[row].cells) {
            if (const auto number =
                    cell.find_first_of(".,") == std::string::npos ? std::nullopt : parseWrittenNumber(cell))
                evidence.add(*number);
        }
    }
    return evidence.mark();
}

} // namespace

Layout findLayout(const std::string& name, std::string_view start, bool isWholeFile, const Dialect& dialect)
{
    std::optional<char> separator = dialect.separator;
    const bool hasSeparatorLine =
        start.size() > 5 && start.starts_with("sep=") && (start[5] == '\r' || start[5] == '\n');
    if (hasSeparatorLine && !separator)
        separator = start[4]; // Excel's convention.
    Sample sample =
        sampleRows(start, isWholeFile, separator, dialect.quote, dialect.skipLines.value_or(hasSeparatorLine ? 1 : 0));
    if (sample.rows.empty() && start.find('"') != std::string_view::npos)
        throw InputError("unclosed-quote", fmt::format("{} has a quote on its first line that never closes", name),
                         "close it, or remove it");
    if (sample.rows.empty() && isWholeFile)
        throw InputError("empty-file", fmt::format("{} is empty", name), "choose a file that has a table in it");
    if (sample.rows.empty() || sample.rows[0].filled > maxColumns || sample.usualSize > maxColumns + 1)
        throw InputError("too-many-columns", fmt::format("{} has more columns than the limit of {}", name, maxColumns),
                         "keep fewer");

    if (auto declared = dialect.header || dialect.skipLines ? std::nullopt : findOrangeLayout(name, sample))
        return *declared;

    const HeaderSearch search(sample);
    auto [header, firstRow] = search.find();
    if (dialect.skipLines || dialect.header) {
        const std::size_t top = dialect.skipLines ? 0 : header.value_or(firstRow);
        const bool hasHeader = dialect.header.value_or(header.has_value());
        header = hasHeader ? std::optional(top) : std::nullopt;
        firstRow = top + (hasHeader ? 1 : 0);
    }

    Layout layout;
    layout.separator = sample.separator;
    noteSeparator(layout, dialect);
    layout.firstDataLine = firstRow < sample.rows.size() ? sample.rows[firstRow].line : sample.rows.back().line + 1;
    layout.decimalMark = findDecimalMark(sample, firstRow);
    if (const std::size_t top = header.value_or(firstRow); top > 0) {
        layout.notes.push_back(
            {"lines-skipped",
             fmt::format("Skipped {} above the table, starting with {}", counted(sample.rows[top].line - 1, "line"),
                         inQuotes(sample.rows[0].cells[0])),
             overruledBy({Setting::SkipLines})});
    }
    if (!header) {
        if (!dialect.header)
            layout.notes.push_back({"no-header", "The first row looks like data, so the columns are numbered",
                                    overruledBy({Setting::Header})});
        nameColumns(layout, {}, std::max(1, search.width()));
        return layout;
    }

    for (std::size_t row = *header + 1; row < firstRow; ++row) {
        layout.notes.push_back(
            {"units-skipped",
             fmt::format("Skipped line {}, which looks like units or a second header", sample.rows[row].line),
             overruledBy({Setting::Header}),
             {},
             sample.rows[row].line});
    }
    const SampleRow& headerRow = sample.rows[*header];
    std::vector<std::string> written = layout.headerCells = headerRow.cells;
    written.resize(headerRow.filled);
    if (std::ssize(written) == search.width() + 1 && written[0] == "#")
        written.erase(written.begin());
    if (headerRow.size() == search.width() - 1)
        written.insert(written.begin(), ""); // R's row names.
    const int width = std::max(search.width(), static_cast<int>(written.size()));
    nameColumns(layout, std::move(written), width);
    return layout;
}

} // namespace icd
