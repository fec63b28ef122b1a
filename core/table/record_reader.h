#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

struct csv_parser;

namespace icd {

struct Separator {
    char character = ',';
    bool mergesRuns = false; ///< Several in a row count as one, as in columns that are lined up with spaces.
};

/// One row of a file, unquoted and trimmed. An empty line has no cells.
struct Record {
    std::int64_t line = 0; ///< Where it starts, from 1.
    std::vector<std::string_view> cells;

    /// The number of cells up to the last that is not empty.
    int filled() const;
};

/// Cuts text into records, with libcsv.
class RecordReader {
public:
    /// `readText` gives the next piece, or nothing at the end.
    RecordReader(std::function<std::string_view()> readText, Separator separator);

    /// False at the end. The cells are valid until the next call.
    bool next(Record& record);

    /// The line of a record that never ended, as when its quote does not close. Reading stops there.
    std::int64_t unendedLine() const { return m_unendedLine; }

private:
    struct RecordEnd {
        std::size_t cell = 0;
        std::int64_t line = 0;
    };

    void parseMore();
    void endCell(const char* text, std::size_t length);
    void endRecord(int terminator);
    std::size_t startOf(std::size_t cell) const { return cell == 0 ? 0 : m_cellEnds[cell - 1]; }
    std::size_t firstOpenCell() const { return m_records.empty() ? 0 : m_records.back().cell; }

    std::function<std::string_view()> m_readText;
    Separator m_separator;
    std::shared_ptr<csv_parser> m_parser;
    std::string_view m_unparsed;
    bool m_finished = false;

    // The cells of the records that are parsed but not yet handed out, end to end.
    std::string m_text;
    std::vector<std::size_t> m_cellEnds;
    std::vector<RecordEnd> m_records;
    std::size_t m_nextRecord = 0;

    std::int64_t m_line = 1;
    bool m_afterReturn = false;
    std::size_t m_bytesSinceRecord = 0;
    std::int64_t m_unendedLine = 0;
};

} // namespace icd
