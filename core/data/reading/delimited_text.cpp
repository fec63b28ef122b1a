#include "core/data/reading/delimited_text.h"

#include "core/base/parallel.h"
#include "core/data/reading/layout.h"
#include "core/data/reading/plain_lines.h"
#include "core/data/reading/row_source.h"
#include "core/data/reading/summary_rows.h"

#include <algorithm>
#include <deque>
#include <future>
#include <utility>

namespace icd {
namespace {

class DelimitedText final : public RowSource {
public:
    DelimitedText(TextStream text, const Dialect& dialect, Notes notes)
        : RowSource(dialect), m_dialect(dialect), m_text(std::move(text)), m_notes(std::move(notes)),
          m_layout(findLayout(m_text.name(), m_text.start(), m_text.atEnd(), dialect)), m_records(m_layout.separator)
    {
    }

    double share() const override { return m_text.share(); }

    Notes notes() const override
    {
        Notes notes = m_notes;
        append(notes, m_text.notes());
        append(notes, m_layout.notes);
        const auto report = [&](const Skipped& skipped, const char* code, std::string_view what, Remedy remedy) {
            if (skipped.rows > 0)
                notes.push_back({code,
                                 fmt::format("Skipped {}, first on line {}, {}", counted(skipped.rows, "row"),
                                             skipped.firstLine, what),
                                 std::move(remedy),
                                 {},
                                 skipped.firstLine});
        };
        report(m_misfits, "ragged-rows-skipped", "with the wrong number of cells", {});
        report(m_comments, "comments-skipped", "as a comment", {});
        report(m_repeatedHeaders, "headers-skipped", "as a repeat of the header", {});

        return notes;
    }

private:
    /// Rows that were left out for one reason.
    struct Skipped {
        std::int64_t rows = 0;
        std::int64_t firstLine = 0;

        void add(std::int64_t line) { firstLine = rows++ == 0 ? line : firstLine; }
    };

    /// One that was read ahead, and that another thread is cutting.
    struct Piece {
        std::string text;
        PlainShape shape;
        std::future<std::optional<PlainLines>> lines = {}; ///< Last, so that it waits before the others are gone.
    };

    Sheet emptySheet() const override
    {
        // With nothing else to go by: whoever separates cells with commas does not write decimal commas.
        std::optional<char> mark = m_dialect.decimalMark ? m_dialect.decimalMark : m_layout.decimalMark;
        const bool isShown = mark.has_value();
        if (!mark && m_layout.separator.character == ',')
            mark = '.';
        return {m_text.name(), 0, m_layout.columns, {mark, m_dialect.decimalMark.has_value(), isShown}, {},
                m_text.path()};
    }

    double expectedRows() const override { return m_text.estimatedLines(); }

    bool nextRow(Record& row, bool isQuery) override
    {
        if (!nextDataRecord(row, isQuery))
            return false;
        for (std::size_t column = 0; column < row.cells.size() && m_layout.isOranges; ++column) {
            if (std::string_view& cell = row.cells[column]; cell == "~" || cell == ".")
                cell = {};
        }
        return true;
    }

    void tidy(Sheet& sheet) const override
    {
        if (m_dialect.header != true)
            dropSummaryRows(sheet);
    }

    int addMany(std::vector<ColumnBuilder>& columns) override
    {
        if (m_layout.isOranges || !m_hasReachedData || !m_records.isBetweenRecords() || m_records.isFinished())
            return 0;
        PlainShape shape{m_layout.separator, {}, m_layout.headerCells.empty() ? "" : m_layout.headerCells[0]};
        std::ranges::transform(columns, std::back_inserter(shape.forms), &ColumnBuilder::form);
        while (m_ahead.size() < jobsAhead() && !m_text.atEnd()) {
            Piece& piece = m_ahead.emplace_back(Piece{m_text.read(), shape});
            piece.lines = std::async(std::launch::async, [&piece] { return cutPlainLines(piece.text, piece.shape); });
        }
        if (m_ahead.empty() || !m_ahead.front().lines.valid())
            return 0;
        Piece& piece = m_ahead.front();
        std::optional<PlainLines> lines = piece.lines.get();
        if (piece.shape.forms != shape.forms)
            lines = cutPlainLines(piece.text, shape);
        if (!lines)
            return 0;
        const std::int64_t firstLine = m_records.skipLines(lines->rows);
        for (std::size_t column = 0; column < columns.size(); ++column)
            columns[column].add(lines->columns[column], firstLine);
        m_ahead.pop_front();
        return lines->rows;
    }

    bool nextDataRecord(Record& row, bool keepBlankRows)
    {
        while (true) {
            while (m_records.next(row)) {
                m_hasReachedData = row.line >= m_layout.firstDataLine;
                if (m_hasReachedData && isRow(row, keepBlankRows))
                    return true;
            }
            if (m_records.isFinished())
                break;
            m_records.feed(m_ahead.empty() ? m_text.read() : m_ahead.front().text);
            if (!m_ahead.empty())
                m_ahead.pop_front();
        }
        if (m_records.unendedLine() > 0)
            throw InputError("unclosed-quote",
                             fmt::format("Line {} of {} has a quote that never closes, or is over 16 MB long",
                                         m_records.unendedLine(), m_text.name()),
                             "close the quote, or remove it", {}, m_records.unendedLine());
        return false;
    }

    bool isRow(const Record& row, bool keepBlankRows)
    {
        const auto width = static_cast<int>(m_layout.columns.size());
        const auto size = static_cast<int>(row.cells.size());
        const int filled = row.filled();
        if (filled == 0)
            return keepBlankRows && size >= width;
        const bool fits = size >= width && filled <= width;
        const std::string_view first = row.cells[0];
        const bool isComment =
            first.starts_with('#') && (!fits || (filled == 1 && width > 1 && first.starts_with("# ")));
        if (isComment || (filled == 1 && first == "```")) { // The fence of a table that was copied from Markdown.
            m_comments.add(row.line);
            return false;
        }
        if (std::ranges::equal(row.cells, m_layout.headerCells) && first != "0") {
            m_repeatedHeaders.add(row.line);
            return false;
        }
        if (!fits && !m_dialect.skipBadRows)
            throw InputError("ragged-row",
                             fmt::format("Line {} of {} has {} where the table has {}", row.line, m_text.name(),
                                         counted(size < width ? size : filled, "cell"), width),
                             {"mend it, or leave such rows out with {}", {Setting::SkipBadRows}}, {}, row.line);
        if (!fits)
            m_misfits.add(row.line);
        return fits;
    }

    Dialect m_dialect;
    TextStream m_text;
    Notes m_notes;
    Layout m_layout;
    RecordReader m_records;
    std::deque<Piece> m_ahead;
    bool m_hasReachedData = false;

    Skipped m_misfits, m_comments, m_repeatedHeaders;
};

} // namespace

std::unique_ptr<Source> openDelimitedText(TextStream text, const Dialect& dialect, Notes notes)
{
    return std::make_unique<DelimitedText>(std::move(text), dialect, std::move(notes));
}

} // namespace icd
