#include "core/data/reading/arff.h"

#include "core/data/interpreting/role_guess.h"
#include "core/data/interpreting/unicode.h"
#include "core/data/interpreting/words.h"
#include "core/data/reading/column_names.h"
#include "core/data/reading/row_source.h"

#include "core/data/interpreting/numbers.h"
#include <algorithm>
#include <set>
#include <unicode/smpdtfmt.h>

namespace icd {
namespace {

/// The words of one line. Each is bare, or is in quotes and may have escapes.
class ArffLine {
public:
    explicit ArffLine(std::string_view text) : m_rest(withoutPadding(text)) {}

    bool atEnd() const { return m_rest.empty() || m_rest[0] == '%'; }
    bool has(char mark) const { return m_rest.find(mark) != std::string_view::npos; }
    bool isAt(char mark) const { return m_rest.starts_with(mark); }

    bool take(char mark)
    {
        const bool isThere = isAt(mark);
        skip(isThere ? 1 : 0);
        return isThere;
    }

    /// A bare word runs up to any of `stops`, or to a comment.
    std::string word(std::string_view stops)
    {
        if (!isAt('\'') && !isAt('"')) {
            std::size_t length = 0;
            while (length < m_rest.size() && stops.find(m_rest[length]) == std::string_view::npos &&
                   !m_rest.substr(length).starts_with(" %") && !m_rest.substr(length).starts_with("\t%"))
                ++length;
            const std::string_view bare = withoutPadding(m_rest.substr(0, length));
            skip(length);
            return std::string(bare);
        }
        std::string text;
        for (std::size_t place = 1; place < m_rest.size(); ++place) {
            if (m_rest[place] == m_rest[0]) {
                skip(place + 1);
                return text;
            }
            const bool isEscaped = m_rest[place] == '\\' && place + 1 < m_rest.size();
            const char letter = m_rest[isEscaped ? ++place : place];
            const std::size_t control = isEscaped ? std::string_view("ntr").find(letter) : std::string_view::npos;
            text += control == std::string_view::npos ? letter : "\n\t\r"[control];
        }
        throw BadContents("has a quote that never closes");
    }

    /// Up to the end, or a brace. Without any comma, spaces separate them.
    std::vector<std::string> words(std::string_view braces)
    {
        const bool hasCommas = has(',');
        const std::string stops = fmt::format("{}{}", hasCommas ? "," : " \t", braces);
        std::vector<std::string> found;
        for (bool isDue = false; (isDue && !isAt('{')) || (!atEnd() && !isAt('{') && !isAt('}')); isDue = take(','))
            found.push_back(word(stops));
        return found;
    }

private:
    void skip(std::size_t length) { m_rest = withoutPadding(m_rest.substr(length)); }

    std::string_view m_rest;
};

class Arff final : public RowSource {
public:
    Arff(TextStream text, const Dialect& dialect, Notes notes)
        : RowSource(dialect), m_text(std::move(text)), m_notes(std::move(notes)), m_skipsBadRows(dialect.skipBadRows)
    {
        try {
            readHeader();
        } catch (const BadContents& fault) {
            throw refusal(fault, "mend it");
        }
        settleNames(m_columns, true, m_notes);
        // The format cannot name its label. Weka takes the last column, and OpenML often calls it "class".
        const auto isNamedSo = [](const SheetColumn& column) { return isNamedAsLabel(column.name); };
        if (!m_columns.back().declaredValues.empty() && std::ranges::none_of(m_columns, isNamedSo)) {
            m_columns.back().declaredRole = Role::Label;
            m_notes.push_back({"label-guessed",
                               "The label is taken to be the last attribute, " + inQuotes(m_columns.back().name),
                               overruledBy({Setting::Label}), m_columns.back().name});
        }
    }

    double share() const override { return m_text.share(); }

    Notes notes() const override
    {
        Notes notes = m_notes;
        append(notes, m_text.notes());

        if (m_badRows > 0)
            notes.push_back({"ragged-rows-skipped", fmt::format("Skipped {} with a fault", counted(m_badRows, "row"))});
        return notes;
    }

private:
    struct Attribute {
        std::set<std::string> values = {};
        std::shared_ptr<icu::SimpleDateFormat> dateFormat = {};
        std::string zero = {}; ///< What a sparse row leaves out.
    };

    Sheet emptySheet() const override { return {m_text.name(), 0, m_columns, {'.', true}, {}, m_text.path()}; }
    void tidy(Sheet& sheet) const override
    {
        if (std::ranges::count(m_weights, 1) == std::ssize(m_weights))
            return;
        SheetColumn weights{
            weightColumnName, {}, {}, std::make_shared<const std::vector<double>>(m_weights), ValueKind::Number};
        while (sheet.findColumn(weights.name))
            weights.name += '_';
        weights.declaresWeights = true;
        sheet.columns.push_back(std::move(weights));
    }

    double expectedRows() const override { return m_text.estimatedLines(m_text.lineNumber()); }

    InputError refusal(const BadContents& fault, Remedy remedy) const
    {
        return {"bad-arff",
                fmt::format("Line {} of {} {}", m_text.lineNumber(), m_text.name(), fault.note().cause),
                std::move(remedy),
                {},
                m_text.lineNumber()};
    }

    void readHeader()
    {
        for (std::string_view text; m_text.readLine(text);) {
            ArffLine line(text);
            const std::string keyword = line.atEnd() ? "@relation" : asciiLower(line.word(" \t"));
            if (keyword == "@data" && !m_columns.empty())
                return;
            if (keyword == "@attribute")
                readAttribute(line);
            else if (keyword != "@relation")
                throw BadContents("should declare an attribute");
        }
        throw BadContents("is the last, and there is no @data above it");
    }

    void readAttribute(ArffLine& line)
    {
        checkTableSize(m_text.name(), 0, std::ssize(m_columns) + 1);
        SheetColumn& column = m_columns.emplace_back(SheetColumn{line.word(" \t{"), {}, {}, {}, ValueKind::Category});
        Attribute& attribute = m_attributes.emplace_back();
        if (line.take('{')) {
            for (const std::string& value : line.words("}"))
                column.declaredValues.push_back(tidied(withoutPadding(value)));
            if (!line.take('}') || column.declaredValues.empty())
                throw BadContents("has a list of values that is empty, or never closes");
            attribute = {{column.declaredValues.begin(), column.declaredValues.end()}, {}, column.declaredValues[0]};
            return;
        }
        const std::string type = asciiLower(line.word(" \t["));
        if (type == "numeric" || type == "real" || type == "integer") {
            column.declared = ValueKind::Number;
            attribute.zero = "0";
        } else if (type == "date") {
            column.declared.reset(); // Its cells are passed on in ISO 8601.
            attribute.dateFormat = dateFormatOf(line.atEnd() ? "yyyy-MM-dd'T'HH:mm:ss" : line.word(""));
        } else if (type != "string") {
            throw BadContents(fmt::format("declares the type {}, which a flat table cannot have", inQuotes(type)));
        }
    }

    /// ARFF's patterns are Java's, which ICU shares.
    static std::shared_ptr<icu::SimpleDateFormat> dateFormatOf(const std::string& pattern)
    {
        UErrorCode status = U_ZERO_ERROR;
        auto format = std::make_shared<icu::SimpleDateFormat>(toUnicode(pattern), icu::Locale::getUS(), status);
        if (U_FAILURE(status) != 0 || pattern.size() > 100)
            throw BadContents("has a date format that cannot be used");
        format->setTimeZone(*icu::TimeZone::getGMT());
        format->setCalendarLenient(0);
        return format;
    }

    bool nextRow(Record& row, bool isQuery) override
    {
        for (std::string_view text; m_text.readLine(text);) {
            ArffLine line(text);
            try {
                if (line.atEnd())
                    continue;
                readCells(line);
                row = {m_text.lineNumber(), {m_cells.begin(), m_cells.end()}};
                if (!isQuery)
                    m_weights.push_back(m_weight);
                return true;
            } catch (const BadContents& fault) {
                if (!m_skipsBadRows)
                    throw refusal(fault, {"mend it, or leave such rows out with {}", {Setting::SkipBadRows}});
                ++m_badRows;
            }
        }
        return false;
    }

    void readCells(ArffLine& line)
    {
        if (line.take('{'))
            readSparseCells(line);
        else
            m_cells = line.words("");
        while (m_cells.size() > m_columns.size() && m_cells.back().empty())
            m_cells.pop_back();
        if (m_cells.size() != m_columns.size())
            throw BadContents(
                fmt::format("has {} where the table has {}", counted(std::ssize(m_cells), "cell"), m_columns.size()));
        line.take(',');
        const std::optional<double> weight = line.take('{') ? parseBareNumber(line.word("}"), '.') : 1;
        if (!weight || *weight < 0)
            throw BadContents("has a weight that is no number of 0 or more");
        m_weight = *weight;
        for (std::size_t column = 0; column < m_cells.size(); ++column)
            settleCell(m_cells[column], m_attributes[column], m_columns[column].name);
    }

    void readSparseCells(ArffLine& line)
    {
        m_cells.resize(m_attributes.size());
        std::ranges::transform(m_attributes, m_cells.begin(), &Attribute::zero);
        for (; !line.take('}'); line.take(',')) {
            const std::string index = line.word(" \t,}");
            std::size_t column = m_cells.size();
            const char* end = std::from_chars(index.data(), index.data() + index.size(), column).ptr;
            if (end != index.data() + index.size() || column >= m_cells.size())
                throw BadContents(fmt::format("has {} where a column's number or a brace should be", inQuotes(index)));
            m_cells[column] = line.word(",}");
        }
    }

    static void settleCell(std::string& cell, const Attribute& attribute, const std::string& column)
    {
        cell = cell == "?" ? "" : std::string(withoutPadding(cell));
        if (cell.empty())
            return;
        bool fits = attribute.values.empty() || attribute.values.contains(tidied(cell));
        if (attribute.dateFormat) {
            UErrorCode status = U_ZERO_ERROR;
            const UDate milliseconds = attribute.dateFormat->parse(toUnicode(cell), status);
            fits = U_SUCCESS(status) != 0 && std::isfinite(milliseconds);
            cell = fits ? quantityText(milliseconds / 86'400'000, ValueKind::DateAndTime) : cell;
        }
        if (!fits)
            throw BadContents(
                fmt::format("has {}, which {} is not declared to hold", inQuotes(cell), inQuotes(column)));
    }

    TextStream m_text;
    Notes m_notes;
    bool m_skipsBadRows;
    std::vector<SheetColumn> m_columns;
    std::vector<Attribute> m_attributes;
    std::vector<std::string> m_cells;
    double m_weight = 1; ///< Of the last row.
    std::vector<double> m_weights;
    std::int64_t m_badRows = 0;
};

} // namespace

bool startsAsArff(std::string_view start)
{
    for (start = withoutPadding(start); start.starts_with('%');)
        start = withoutPadding(start.substr(std::min(start.find_first_of("\r\n"), start.size())));
    return asciiLower(start.substr(0, 9)) == "@relation";
}

std::unique_ptr<Source> openArff(TextStream text, const Dialect& dialect, Notes notes)
{
    return std::make_unique<Arff>(std::move(text), dialect, std::move(notes));
}

} // namespace icd
