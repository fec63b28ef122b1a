#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

struct csv_parser;

namespace icd {

inline constexpr std::size_t maxRecordBytes = 16 << 20;

struct Separator {
    char character = ',';
    bool mergesRuns = false; ///< Several in a row count as one, as in columns that are lined up with spaces.
    char quote = '"';
};

/// One row of a file, unquoted and trimmed. An empty line has no cells.
struct Record {
    std::int64_t line = 0; ///< Where it starts, from 1.
    std::vector<std::string_view> cells;
    std::vector<std::string_view> written = {}; ///< With any spaces inside their quotes. Empty if they are `cells`.

    /// The number of cells up to the last that is not empty.
    int filled() const;
};

std::string_view withoutPadding(std::string_view cell);

/// Cuts text into records, with libcsv.
class RecordReader {
public:
    explicit RecordReader(Separator separator);

    /// Takes the next piece, once `next` has given all of the last. An empty one marks the end.
    void feed(std::string_view piece);
    /// False when another piece is needed, or at the end. The cells are valid until the next `feed`.
    bool next(Record& record);
    bool isFinished() const { return m_finished; }
    /// Whether every record that has begun has been given out.
    bool isBetweenRecords() const { return m_nextRecord == m_records.size() && m_endedWithRecord; }
    /// Counts lines that were read in some other way, and returns the number of the first.
    std::int64_t skipLines(int count);
    /// The line of a record that never ended, as when its quote does not close. Reading stops there.
    std::int64_t unendedLine() const { return m_unendedLine; }

private:
    struct RecordEnd {
        std::size_t cell = 0;
        std::int64_t line = 0;
    };

    std::size_t startOf(std::size_t cell) const { return cell == 0 ? 0 : m_cellEnds[cell - 1]; }
    std::size_t firstOpenCell() const { return m_records.empty() ? 0 : m_records.back().cell; }
    void endCell(const char* text, std::size_t length);
    void endRecord(int terminator);

    Separator m_separator;
    std::shared_ptr<csv_parser> m_parser;
    std::string m_text; ///< Cells, end to end. Any after the last record belong to one that is still open.
    std::vector<std::size_t> m_cellEnds;
    std::vector<RecordEnd> m_records;
    std::size_t m_nextRecord = 0;
    std::int64_t m_line = 1;
    bool m_afterReturn = false;
    bool m_endedWithRecord = false;
    bool m_finished = false;
    std::size_t m_bytesSinceRecord = 0;
    std::int64_t m_unendedLine = 0;
};

} // namespace icd
