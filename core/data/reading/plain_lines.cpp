#include "core/data/reading/plain_lines.h"

#include "core/data/interpreting/words.h"

#include <algorithm>

namespace icd {
namespace {

/// Walks through text that ends with a line feed, which therefore stops every loop.
class PlainCursor {
public:
    PlainCursor(std::string_view piece, Separator separator)
        : m_next(piece.data()), m_end(piece.data() + piece.size()), m_separator(separator)
    {
    }

    bool atEnd() const { return m_next == m_end; }

    /// False if the cell is anything but a number alone, and then nothing is used up.
    bool takeNumber(ColumnBuilder::Form form, std::vector<double>& numbers)
    {
        double value = 0;
        const char* after = ColumnBuilder::parseInForm(m_next, m_end, form, value);
        if (after == nullptr || !endsCell(*after))
            return false;
        numbers.push_back(value);
        m_next = after;
        return true;
    }

    /// Empty for a cell with a quote or a line end inside it.
    std::optional<std::string_view> takeText()
    {
        const bool isQuoted = *m_next == '"';
        const char* const start = m_next += isQuoted ? 1 : 0;
        while (*m_next != '"' && !endsLine(*m_next) && (isQuoted || *m_next != m_separator.character))
            ++m_next;
        const std::string_view text(start, m_next);
        if (isQuoted != (*m_next == '"'))
            return {};
        m_next += isQuoted ? 1 : 0;
        return withoutPadding(text);
    }

    bool takeSeparator(bool isLast)
    {
        m_next += isLast && *m_next == '\r' ? 1 : 0;
        return *m_next++ == (isLast ? '\n' : m_separator.character);
    }

    std::string_view peekText() const { return PlainCursor(*this).takeText().value_or(""); }

private:
    static bool endsLine(char byte) { return byte == '\n' || byte == '\r'; }
    bool endsCell(char byte) const { return byte == m_separator.character || endsLine(byte); }

    const char* m_next;
    const char* m_end;
    Separator m_separator;
};

/// False if the line is not plain, or is empty.
bool cutPlainLine(PlainCursor& cursor, const PlainShape& shape, std::vector<CellRun>& columns)
{
    const std::string_view first = cursor.peekText();
    if (first.starts_with('#') || first == "```" || (!first.empty() && first == shape.firstName))
        return false;
    bool isEmpty = true;
    for (std::size_t column = 0; column < columns.size(); ++column) {
        CellRun& run = columns[column];
        const ColumnBuilder::Form form = shape.forms[column];
        if (form != ColumnBuilder::Form::Spellings && cursor.takeNumber(form, run.numbers)) {
            isEmpty = false;
        } else if (const std::optional<std::string_view> text = cursor.takeText(); !text) {
            return false;
        } else {
            isEmpty = isEmpty && text->empty();
            if (!run.takeText(*text, form))
                return false;
        }
        if (!cursor.takeSeparator(column + 1 == columns.size()))
            return false;
    }
    return !isEmpty;
}

} // namespace

std::optional<PlainLines> cutPlainLines(std::string_view piece, const PlainShape& shape)
{
    // A separator that can be part of a number would be taken for that.
    if (!piece.ends_with('\n') || std::string_view(",;\t|").find(shape.separator.character) == std::string_view::npos ||
        shape.separator.quote != '"')
        return {};
    PlainLines lines{0, std::vector<CellRun>(shape.forms.size())};
    const std::size_t likelyRows =
        std::min(piece.size() / (piece.find('\n') + 1) * 5 / 4, piece.size() / shape.forms.size());
    for (std::size_t column = 0; column < shape.forms.size(); ++column) {
        if (shape.forms[column] != ColumnBuilder::Form::Spellings)
            lines.columns[column].numbers.reserve(likelyRows);
    }
    for (PlainCursor cursor(piece, shape.separator); !cursor.atEnd(); ++lines.rows) {
        if (!cutPlainLine(cursor, shape, lines.columns))
            return {};
    }
    return lines;
}

} // namespace icd
