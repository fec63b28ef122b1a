#include "core/reading/record_reader.h"

#include <algorithm>
#include <csv.h>
#include <utility>

namespace icd {
namespace {

constexpr std::size_t cellGrowthBytes = 64 << 10;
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
    csv_set_blk_size(m_parser.get(), cellGrowthBytes);
}

bool RecordReader::next(Record& record)
{
    while (m_nextRecord == m_ready.records.size()) {
        if (!m_parsing.valid() && m_finished)
            return false;
        takeBatch();
    }
    const RecordEnd& end = m_ready.records[m_nextRecord];
    record.line = end.line;
    record.cells.clear();
    for (std::size_t cell = m_nextRecord == 0 ? 0 : m_ready.records[m_nextRecord - 1].cell; cell < end.cell; ++cell)
        record.cells.emplace_back(m_ready.text.data() + m_ready.startOf(cell),
                                  m_ready.cellEnds[cell] - m_ready.startOf(cell));
    ++m_nextRecord;
    return true;
}

void RecordReader::takeBatch()
{
    if (m_parsing.valid())
        m_parsing.get();
    std::swap(m_ready, m_filling);
    m_nextRecord = 0;

    const std::size_t usedBytes = m_ready.startOf(m_ready.firstOpenCell());
    m_filling.text.assign(m_ready.text, usedBytes);
    m_filling.records.clear();
    m_filling.cellEnds.clear();
    for (std::size_t cell = m_ready.firstOpenCell(); cell < m_ready.cellEnds.size(); ++cell)
        m_filling.cellEnds.push_back(m_ready.cellEnds[cell] - usedBytes);
    if (!m_finished)
        m_parsing = std::async(std::launch::async, &RecordReader::parse, this, m_readText());
}

void RecordReader::parse(std::string_view piece)
{
    m_finished = piece.empty();
    const std::string_view text = m_finished ? "\n" : piece;
    m_bytesSinceRecord += text.size();
    csv_parse(
        m_parser.get(), text.data(), text.size(),
        [](void* cell, std::size_t length, void* self) {
            static_cast<RecordReader*>(self)->endCell(static_cast<const char*>(cell), length);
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
        m_filling.text += withoutPadding({text, length});
    if (text != nullptr || !m_separator.mergesRuns)
        m_filling.cellEnds.push_back(m_filling.text.size());
}

void RecordReader::endRecord(int terminator)
{
    m_bytesSinceRecord = 0;
    const std::size_t firstCell = m_filling.firstOpenCell();
    if (std::exchange(m_afterReturn, terminator == '\r') && terminator == '\n' &&
        firstCell == m_filling.cellEnds.size())
        return; // The second half of a Windows line end.
    const std::string_view text = std::string_view(m_filling.text).substr(m_filling.startOf(firstCell));
    m_filling.records.push_back({m_filling.cellEnds.size(), m_line});
    m_line += 1 + (text.find('\n') == std::string_view::npos ? 0 : std::ranges::count(text, '\n'));
}

} // namespace icd
