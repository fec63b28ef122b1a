#include "core/data/reading/record_reader.h"

#include <algorithm>
#include <csv.h>
#include <utility>

namespace icd {

std::string_view withoutPadding(std::string_view cell)
{
    while (!cell.empty() && static_cast<unsigned char>(cell.front()) <= ' ')
        cell.remove_prefix(1);
    while (!cell.empty() && static_cast<unsigned char>(cell.back()) <= ' ')
        cell.remove_suffix(1);
    return cell;
}

int Record::filled() const
{
    auto count = static_cast<int>(cells.size());
    while (count > 0 && cells[count - 1].empty())
        --count;
    return count;
}

RecordReader::RecordReader(Separator separator)
    : m_separator(separator), m_parser(new csv_parser{}, [](csv_parser* parser) {
          csv_free(parser);
          delete parser;
      })
{
    // Every line end is reported, so that lines can be counted. A null cell is one that is empty and has no quotes.
    csv_init(m_parser.get(), CSV_REPALL_NL | CSV_EMPTY_IS_NULL);
    csv_set_delim(m_parser.get(), separator.character);
    csv_set_quote(m_parser.get(), separator.quote);
    csv_set_blk_size(m_parser.get(), 16 << 10);
}

bool RecordReader::next(Record& record)
{
    if (m_nextRecord == m_records.size())
        return false;
    const RecordEnd& end = m_records[m_nextRecord];
    record.line = end.line;
    record.written.clear();
    for (std::size_t cell = m_nextRecord == 0 ? 0 : m_records[m_nextRecord - 1].cell; cell < end.cell; ++cell)
        record.written.emplace_back(m_text.data() + startOf(cell), m_cellEnds[cell] - startOf(cell));
    record.cells.resize(record.written.size());
    std::ranges::transform(record.written, record.cells.begin(), withoutPadding);
    ++m_nextRecord;
    return true;
}

std::int64_t RecordReader::skipLines(int count)
{
    return std::exchange(m_line, m_line + count);
}

void RecordReader::feed(std::string_view piece)
{
    const std::size_t usedBytes = startOf(firstOpenCell());
    m_text.erase(0, usedBytes);
    m_cellEnds.erase(m_cellEnds.begin(), m_cellEnds.begin() + static_cast<std::ptrdiff_t>(firstOpenCell()));
    for (std::size_t& end : m_cellEnds)
        end -= usedBytes;
    m_records.clear();
    m_nextRecord = 0;

    const auto parse = [this](std::string_view text) {
        m_bytesSinceRecord += text.size();
        csv_parse(
            m_parser.get(), text.data(), text.size(),
            [](void* cell, std::size_t length, void* self) {
                static_cast<RecordReader*>(self)->endCell(static_cast<const char*>(cell), length);
            },
            [](int terminator, void* self) { static_cast<RecordReader*>(self)->endRecord(terminator); }, this);
    };
    m_finished = piece.empty();
    const std::string_view text = m_finished ? "\n" : piece;
    // The last byte goes in alone, which shows whether it ends a record.
    parse(text.substr(0, text.size() - 1));
    parse(text.substr(text.size() - 1));
    m_endedWithRecord = m_bytesSinceRecord == 0 && !m_afterReturn;
    if (m_bytesSinceRecord > (m_finished ? 0 : maxRecordBytes)) {
        m_unendedLine = m_line;
        m_finished = true;
    }
}

void RecordReader::endCell(const char* text, std::size_t length)
{
    std::string_view cell = text == nullptr ? std::string_view() : std::string_view(text, length);
    // Weka's files, among others, have double quotes around the names and single ones around the cells.
    if (m_separator.quote != '"' && cell.size() > 1 && cell.front() == '"' && cell.back() == '"')
        cell = cell.substr(1, cell.size() - 2);
    m_text += cell;
    if (text != nullptr || !m_separator.mergesRuns)
        m_cellEnds.push_back(m_text.size());
}

void RecordReader::endRecord(int terminator)
{
    m_bytesSinceRecord = 0;
    const std::size_t firstCell = firstOpenCell();
    if (std::exchange(m_afterReturn, terminator == '\r') && terminator == '\n' && firstCell == m_cellEnds.size())
        return; // The second half of a Windows line end.
    const std::string_view text = std::string_view(m_text).substr(startOf(firstCell));
    m_records.push_back({m_cellEnds.size(), m_line});
    m_line += 1 + (text.find('\n') == std::string_view::npos ? 0 : std::ranges::count(text, '\n'));
}

} // namespace icd
