#include "core/data/reading/libsvm.h"

#include "core/data/interpreting/numbers.h"
#include "core/data/reading/row_source.h"

#include <utility>

namespace icd {
namespace {

struct SparseRow {
    std::string_view label;
    std::vector<std::pair<std::int64_t, std::string_view>> cells;
};

/// Empty for a line with nothing but a comment.
std::optional<SparseRow> parseSparseRow(std::string_view line)
{
    line = withoutPadding(line.substr(0, line.find('#')));
    if (line.empty())
        return {};
    SparseRow row;
    for (bool isFirst = true; !line.empty(); isFirst = false) {
        const std::string_view word = line.substr(0, line.find_first_of(" \t"));
        line = withoutPadding(line.substr(word.size()));
        const std::size_t colon = word.find(':');
        if (isFirst && colon == std::string_view::npos) {
            if (word.find_first_of(",;|") != std::string_view::npos)
                throw BadContents("has several labels, where a row can have only one class");
            row.label = word;
            continue;
        }
        if (word.starts_with("qid:"))
            continue;
        const std::string_view digits = word.substr(0, colon);
        const std::string_view value = colon == std::string_view::npos ? "" : word.substr(colon + 1);
        std::int64_t index = -1;
        const char* end = std::from_chars(digits.data(), digits.data() + digits.size(), index).ptr;
        const bool isPadded = digits.size() > 1 && digits[0] == '0'; // As in the time 08:30.
        if (index < 0 || isPadded || end != digits.data() + digits.size() ||
            (!parseBareNumber(value.substr(value.starts_with('+') ? 1 : 0), '.') && asciiLower(value) != "nan"))
            throw BadContents(fmt::format("has {} where INDEX:VALUE should be", inQuotes(word)));
        if (!row.cells.empty() && index <= row.cells.back().first)
            throw BadContents(fmt::format("has the index {} twice, or out of order", index));
        row.cells.emplace_back(index, value);
    }
    return row;
}

class Libsvm final : public RowSource {
public:
    Libsvm(TextStream text, const Dialect& dialect, Notes notes, const StopToken& stop)
        : RowSource(dialect), m_name(text.name()), m_path(text.path()), m_notes(std::move(notes))
    {
        int badRows = 0;
        for (std::string_view line; text.readLine(line); m_lines += '\n') {
            if (text.lineNumber() % 1000 == 0)
                stop.check();
            try {
                measure(parseSparseRow(line), text.estimatedLines());
                m_lines += line;
            } catch (const BadContents& fault) {
                if (!dialect.skipBadRows)
                    throw InputError(
                        "bad-libsvm", fmt::format("Line {} of {} {}", text.lineNumber(), m_name, fault.note().cause),
                        {"mend it, or leave such rows out with {}", {Setting::SkipBadRows}}, {}, text.lineNumber());
                ++badRows;
            }
            if (std::ssize(m_lines) > maxUnpackedBytes)
                throw expandsTooFar(m_name);
        }
        m_notes.push_back({"libsvm", "The file is read as LIBSVM, where a feature that a row leaves out is 0",
                           overruledBy({Setting::Separator})});
        if (badRows > 0)
            m_notes.push_back({"ragged-rows-skipped", fmt::format("Skipped {} with a fault", counted(badRows, "row"))});
    }

    double share() const override
    {
        return static_cast<double>(m_position) / std::max(1.0, static_cast<double>(m_lines.size()));
    }
    Notes notes() const override { return m_notes; }

private:
    void measure(const std::optional<SparseRow>& row, double estimatedLines)
    {
        m_rows += row ? 1 : 0;
        if (row && !row->cells.empty()) {
            m_firstIndex = std::min(m_firstIndex, row->cells.front().first);
            m_lastIndex = std::max(m_lastIndex, std::min<std::int64_t>(row->cells.back().first, maxColumns + 1));
        }
        checkTableSize(m_name, std::max(m_rows, estimatedLines / 1.1), m_lastIndex - m_firstIndex + 2);
    }

    Sheet emptySheet() const override
    {
        Sheet sheet{m_name, 0, {}, {'.', true}, {}, m_path, true};
        for (std::int64_t index = m_firstIndex; index <= m_lastIndex; ++index)
            sheet.columns.push_back({fmt::format("{}{}", sparseColumnPrefix, index), {}, {}, {}, ValueKind::Number});
        sheet.columns.push_back({"label", {}, {}, {}, {}, Role::Label});
        return sheet;
    }

    double expectedRows() const override { return m_rows; }

    bool nextRow(Record& row, bool /*isQuery*/) override
    {
        while (m_position < m_lines.size()) {
            const std::size_t start = std::exchange(m_position, m_lines.find('\n', m_position) + 1);
            row.line = ++m_line;
            if (const auto sparse = parseSparseRow(std::string_view(m_lines).substr(start, m_position - start))) {
                row.cells.assign(m_lastIndex - m_firstIndex + 1, "0");
                for (const auto& [index, value] : sparse->cells)
                    row.cells[index - m_firstIndex] = value;
                row.cells.push_back(sparse->label);
                return true;
            }
        }
        return false;
    }

    std::string m_name;
    std::string m_path;
    Notes m_notes;
    std::string m_lines; ///< Each ends with a line feed.
    std::size_t m_position = 0;
    std::int64_t m_line = 0;
    double m_rows = 0;
    std::int64_t m_firstIndex = 1; ///< scikit-learn counts from 0.
    std::int64_t m_lastIndex = 0;
};

} // namespace

bool startsAsLibsvm(std::string_view start)
{
    int rowsWithPairs = 0;
    int otherRows = 0;
    for (int lines = 0; lines < 50 && !start.empty(); ++lines) {
        const std::string_view line = start.substr(0, start.find_first_of("\r\n"));
        start = withoutPadding(start.substr(line.size()));
        try {
            const std::optional<SparseRow> row = parseSparseRow(line);
            rowsWithPairs += row && !row->cells.empty() ? 1 : 0;
        } catch (const BadContents&) {
            if (rowsWithPairs == 0) // A header, say.
                return false;
            ++otherRows;
        }
    }
    return rowsWithPairs > 4 * otherRows;
}

std::unique_ptr<Source> openLibsvm(TextStream text, const Dialect& dialect, Notes notes, const StopToken& stop)
{
    return std::make_unique<Libsvm>(std::move(text), dialect, std::move(notes), stop);
}

} // namespace icd
