#include "core/table/record_reader.h"

#include <algorithm>
#include <csv.h>
#include <utility>

namespace icd {
namespace {

constexpr std::size_t sliceBytes = 64 << 10; // Its records stay in the processor's cache until they are used.
constexpr std::size_t maxRecordBytes = 16 << 20;

std::string_view withoutPadding(std::string_view cell)
{
    while (!cell.empty() && static_cast<unsigned char>(cell.front()) <= ' ')
        cell.remove_prefix(1);
    while (!cell.empty() && static_cast<unsigned char>(cell.back()) <= ' ')
        cell.remove_suffix(1);
    return cell;
}

} // namespace

int Record::filled() const
{
    auto count = static_cast<int>(cells.size());
    while (count > 0 && cells[count - 1].empty())
        --count;
    return count;
}

RecordReader::RecordReader(std::function<std::string_view()> readText, Separator separator)
    : m_readText(std::move(readText)), m_separator(separator), m_parser(new csv_parser{}, [](csv_parser* parser) {
          csv_free(parser);
          delete parser;
      })
{
    // Every line end is reported, so that lines can be counted. A null cell is one that is empty and has no quotes.
    csv_init(m_parser.get(), CSV_REPALL_NL | CSV_EMPTY_IS_NULL);
    csv_set_delim(m_parser.get(), separator.character);
    csv_set_blk_size(m_parser.get(), sliceBytes);
}

bool RecordReader::next(Record& record)
{
    while (m_nextRecord == m_records.size()) {
        if (m_finished)
            return false;
        parseMore();
    }
    const RecordEnd& end = m_records[m_nextRecord];
    record.line = end.line;
    record.cells.clear();
    for (std::size_t cell = m_nextRecord == 0 ? 0 : m_records[m_nextRecord - 1].cell; cell < end.cell; ++cell)
        record.cells.emplace_back(m_text.data() + startOf(cell), m_cellEnds[cell] - startOf(cell));
    ++m_nextRecord;
    return true;
}

void RecordReader::parseMore()
{
    const std::size_t usedBytes = startOf(firstOpenCell());
    m_text.erase(0, usedBytes);
    m_cellEnds.erase(m_cellEnds.begin(), m_cellEnds.begin() + static_cast<std::ptrdiff_t>(firstOpenCell()));
    for (std::size_t& end : m_cellEnds)
        end -= usedBytes;
    m_records.clear();
    m_nextRecord = 0;

    if (m_unparsed.empty())
        m_unparsed = m_readText();
    m_finished = m_unparsed.empty();
    const std::string_view slice = m_finished ? "\n" : m_unparsed.substr(0, sliceBytes);
    m_unparsed.remove_prefix(std::min(slice.size(), m_unparsed.size()));
    m_bytesSinceRecord += slice.size();
    csv_parse(
        m_parser.get(), slice.data(), slice.size(),
        [](void* text, std::size_t length, void* self) {
            static_cast<RecordReader*>(self)->endCell(static_cast<const char*>(text), length);
        },
        [](int terminator, void* self) { static_cast<RecordReader*>(self)->endRecord(terminator); }, this);
    if (m_bytesSinceRecord > (m_finished ? 0 : maxRecordBytes)) {
        m_unendedLine = m_line;
        m_finished = true;
    }
}

void RecordReader::endCell(const char* text, std::size_t length)
{
    if (text != nullptr)
        m_text += withoutPadding({text, length});
    if (text != nullptr || !m_separator.mergesRuns)
        m_cellEnds.push_back(m_text.size());
}

void RecordReader::endRecord(int terminator)
{
    m_bytesSinceRecord = 0;
    const bool isEmpty = firstOpenCell() == m_cellEnds.size();
    if (std::exchange(m_afterReturn, terminator == '\r') && terminator == '\n' && isEmpty)
        return; // The second half of a Windows line end.
    const std::string_view text = std::string_view(m_text).substr(startOf(firstOpenCell()));
    m_records.push_back({m_cellEnds.size(), m_line});
    m_line += 1 + (text.find('\n') == std::string_view::npos ? 0 : std::ranges::count(text, '\n'));
}

} // namespace icd
