#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <future>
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

/// Cuts text into records, with libcsv. Another thread cuts each piece while the caller uses the one before.
class RecordReader {
public:
    /// `readText` gives the next piece, or nothing at the end.
    RecordReader(std::function<std::string_view()> readText, Separator separator);
    RecordReader(const RecordReader&) = delete;
    RecordReader& operator=(const RecordReader&) = delete;

    /// False at the end. The cells are valid until the next call.
    bool next(Record& record);

    /// The line of a record that never ended, as when its quote does not close. Reading stops there.
    std::int64_t unendedLine() const { return m_unendedLine; }

private:
    struct RecordEnd {
        std::size_t cell = 0;
        std::int64_t line = 0;
    };

    /// Cells, end to end. Any after the last record belong to one that is still open.
    struct Batch {
        std::string text;
        std::vector<std::size_t> cellEnds;
        std::vector<RecordEnd> records;

        std::size_t startOf(std::size_t cell) const { return cell == 0 ? 0 : cellEnds[cell - 1]; }
        std::size_t firstOpenCell() const { return records.empty() ? 0 : records.back().cell; }
    };

    void takeBatch();
    void parse(std::string_view piece);
    void endCell(const char* text, std::size_t length);
    void endRecord(int terminator);

    Batch m_ready;
    std::size_t m_nextRecord = 0;
    std::function<std::string_view()> m_readText;
    [[maybe_unused]] std::array<char, 64> m_gap{}; ///< Keeps the two threads' fields out of one cache line.

    // The other thread's, while m_parsing lasts.
    Batch m_filling;
    Separator m_separator;
    std::shared_ptr<csv_parser> m_parser;
    std::int64_t m_line = 1;
    bool m_afterReturn = false;
    bool m_finished = false;
    std::size_t m_bytesSinceRecord = 0;
    std::int64_t m_unendedLine = 0;

    std::future<void> m_parsing; ///< Last, so that its destructor waits before anything that it uses is gone.
};

} // namespace icd
