#include "core/reading/delimited_text.h"

#include "core/interpreting/column_builder.h"
#include "core/interpreting/words.h"

#include <algorithm>

namespace icd {
namespace {

Layout layoutOf(TextStream& text, const Dialect& dialect)
{
    const std::string_view start = text.read();
    text.unread();
    return findLayout(text.name(), start, text.atEnd(), dialect);
}

bool looksLikeTotals(const Record& row)
{
    const std::string_view first = row.cells[0];
    if (first.size() < 3 || first.size() > 12 || first[0] < 'A')
        return false;
    constexpr std::array<std::string_view, 9> words{
        "Total", "TOTAL", "total", "Totals", "Total:", "Sum", "Grand Total", "Grand total", "SUM"};
    return std::ranges::find(words, first) != words.end();
}

} // namespace

DelimitedText::DelimitedText(TableFile source, const Dialect& dialect)
    : m_dialect(dialect), m_text(std::move(source), dialect.encoding), m_layout(layoutOf(m_text, dialect)),
      m_records([this] { return m_text.read(); }, m_layout.separator)
{
    const std::string_view start = m_text.read();
    m_text.unread();
    const auto lines = std::max(std::ranges::count(start, '\n'), std::ranges::count(start, '\r'));
    m_estimatedRows = m_text.share() > 0 ? static_cast<double>(lines) / m_text.share() : 0;
}

Sheet DelimitedText::readAll(const ReportProgress& progress, const StopToken& stop, int maxRows)
{
    std::vector<ColumnBuilder> columns = builders();
    // The estimate is trusted only with a margin; the count itself is checked as it grows.
    const double expected = std::min<double>(m_estimatedRows, maxRows);
    checkLength(static_cast<std::int64_t>(expected / 1.1));
    for (ColumnBuilder& column : columns)
        column.expectRows(static_cast<std::size_t>(expected * 1.1));

    Sheet sheet = emptySheet();
    const int rowsBetweenChecks = std::max(1, 100'000 / static_cast<int>(columns.size()));
    std::vector<std::string> heldBack; // A row of totals is one only if it turns out to be the last.
    std::int64_t heldLine = 0;
    bool totalsRecur = false;
    while (sheet.rows <= maxRows && nextRow(false)) {
        if (!heldBack.empty()) {
            addRow({heldLine, {heldBack.begin(), heldBack.end()}}, columns);
            ++sheet.rows;
            heldBack.clear();
            totalsRecur = true;
        }
        if (!totalsRecur && m_dialect.header != true && looksLikeTotals(m_row)) {
            heldBack.assign(m_row.cells.begin(), m_row.cells.end());
            heldLine = m_row.line;
            continue;
        }
        addRow(m_row, columns);
        if (++sheet.rows % rowsBetweenChecks == 0) {
            checkLength(sheet.rows);
            stop.check();
            if (progress)
                progress(share());
        }
    }
    if (!heldBack.empty())
        m_totals.add(heldLine);
    if (sheet.rows == 0)
        throw InputError("no-rows", concat(sheet.name, " has a header but no rows"), "choose a file with data in it");
    std::ranges::transform(columns, std::back_inserter(sheet.columns), &ColumnBuilder::finish);
    sheet.notes = notes();
    return sheet;
}

Sheet DelimitedText::readBatch(int maxRows)
{
    std::vector<ColumnBuilder> columns = builders();
    Sheet sheet = emptySheet();
    const int limit = std::min(maxRows, std::max(1, 5'000'000 / static_cast<int>(columns.size())));
    for (; sheet.rows < limit && nextRow(true); ++sheet.rows)
        addRow(m_row, columns);
    std::ranges::transform(columns, std::back_inserter(sheet.columns), &ColumnBuilder::finish);
    return sheet;
}

Notes DelimitedText::notes() const
{
    Notes notes = m_layout.notes;
    if (!m_text.guessedEncoding().empty())
        notes.insert(notes.begin(), {"encoding-guessed", "The text was read as " + m_text.guessedEncoding(),
                                     overruledBy({Setting::Encoding})});
    const auto report = [&](const Skipped& skipped, const char* code, std::string_view what, Remedy remedy) {
        if (skipped.rows > 0)
            notes.push_back(
                {code,
                 concat("Skipped ", counted(skipped.rows, "row"), ", first on line ", skipped.firstLine, ", ", what),
                 std::move(remedy),
                 {},
                 skipped.firstLine});
    };
    report(m_misfits, "ragged-rows-skipped", "with the wrong number of cells", {});
    report(m_comments, "comments-skipped", "as a comment", {});
    report(m_repeatedHeaders, "headers-skipped", "as a repeat of the header", {});
    report(m_totals, "totals-skipped", "as the table's totals", {"{} keeps it", {{Setting::Header, "yes"}}});
    return notes;
}

bool DelimitedText::nextRow(bool keepBlankRows)
{
    while (m_records.next(m_row)) {
        if (m_row.line >= m_layout.firstDataLine && isRow(keepBlankRows))
            return true;
    }
    if (m_records.unendedLine() > 0)
        throw InputError("unclosed-quote",
                         concat("Line ", m_records.unendedLine(), " of ", m_text.name(),
                                " has a quote that never closes, or is over 16 MB long"),
                         "close the quote, or remove it", {}, m_records.unendedLine());
    return false;
}

bool DelimitedText::isRow(bool keepBlankRows)
{
    const auto width = static_cast<int>(m_layout.names.size());
    const auto size = static_cast<int>(m_row.cells.size());
    const int filled = m_row.filled();
    if (filled == 0)
        return keepBlankRows && size >= width;
    const bool fits = size >= width && filled <= width;
    const std::string_view first = m_row.cells[0];
    const bool isComment = first.starts_with('#') && (!fits || (filled == 1 && width > 1 && first.starts_with("# ")));
    if (isComment || (filled == 1 && first == "```")) { // The fence of a table that was copied from Markdown.
        m_comments.add(m_row.line);
        return false;
    }
    if (std::ranges::equal(m_row.cells, m_layout.headerCells) && first != "0") {
        m_repeatedHeaders.add(m_row.line);
        return false;
    }
    if (!fits && !m_dialect.skipBadRows)
        throw InputError("ragged-row",
                         concat("Line ", m_row.line, " of ", m_text.name(), " has ",
                                counted(size < width ? size : filled, "cell"), " where the table has ", width),
                         {"mend it, or leave such rows out with {}", {Setting::SkipBadRows}}, {}, m_row.line);
    if (!fits)
        m_misfits.add(m_row.line);
    return fits;
}

Sheet DelimitedText::emptySheet() const
{
    // With nothing else to go by: whoever separates cells with commas does not write decimal commas.
    std::optional<char> mark = m_dialect.decimalMark ? m_dialect.decimalMark : m_layout.decimalMark;
    if (!mark && m_layout.separator.character == ',')
        mark = '.';
    return {m_text.name(), 0, {}, {mark, m_dialect.decimalMark.has_value()}, {}, m_text.path()};
}

std::vector<ColumnBuilder> DelimitedText::builders() const
{
    const DecimalHint decimal = emptySheet().decimal;
    std::vector<ColumnBuilder> columns;
    columns.reserve(m_layout.names.size());
    for (const std::string& name : m_layout.names)
        columns.emplace_back(name, decimal);
    return columns;
}

void DelimitedText::addRow(const Record& row, std::vector<ColumnBuilder>& columns)
{
    for (std::size_t column = 0; column < columns.size(); ++column)
        columns[column].add(row.cells[column], row.line);
}

void DelimitedText::checkLength(std::int64_t rows) const
{
    if (rows * std::ssize(m_layout.names) > maxCells)
        throw InputError("too-many-cells",
                         concat(m_text.name(), " has more cells than the limit of ", maxCells / 1'000'000, " million"),
                         "use a random sample of its rows");
}

} // namespace icd
