#include "core/data/reading/worksheet.h"

#include "core/data/reading/row_source.h"

#include <utility>

namespace icd {
namespace {

constexpr std::int64_t lastExcelRow = 1 << 20;
constexpr int mostEmptyColumns = 3; // In a run.

/// From 1, as in the AB of AB7. 0 if there are no letters.
int columnOfReference(std::string_view reference)
{
    int column = 0;
    for (const char letter : reference.substr(0, std::min<std::size_t>(4, reference.find_first_of("123456789"))))
        column = 26 * column + (letter - 'A' + 1);
    return column;
}

std::int64_t rowOfReference(std::string_view reference)
{
    return leadingNumber<std::int64_t>(
        reference.substr(std::min(reference.size(), reference.find_first_of("123456789"))), 0);
}

} // namespace

Worksheet::Worksheet(const ZipArchive& archive, const std::string& part, const WorkbookCells& cells,
                     const StopToken& stop)
    : m_name(archive.name())
{
    readXml(archive.open(part, m_name),
            {[this](const XmlTag& tag) { open(tag); },
             [&](std::string_view name, const std::string& text) { close(name, text, cells); }},
            stop);
}

std::string Worksheet::take()
{
    std::vector<int> places(m_isUsed.size());
    int last = -1;
    for (int column = 0, gap = 0; column < std::ssize(m_isUsed); ++column) {
        if (m_isUsed[column])
            places[column] = last += 1 + (last < 0 ? 0 : std::min(gap, mostEmptyColumns));
        gap = m_isUsed[column] ? 0 : gap + 1;
    }
    checkTableSize(m_name, static_cast<double>(m_filledRows), last + 1);
    std::string text;
    for (Line& line : m_lines) {
        int place = 0;
        for (const Cell& cell : line) {
            text.append(places[cell.column] - place, ';') += '"';
            place = places[cell.column];
            for (const char letter : cell.text)
                text.append(letter == '"' ? 2 : 1, letter);
            text += '"';
        }
        text.append(line.empty() ? 0 : last - place, ';') += '\n';
        line = Line();
    }
    return text;
}

void Worksheet::open(const XmlTag& tag)
{
    if (tag.name == "row") {
        const auto number = leadingNumber<std::int64_t>(tag["r"], std::ssize(m_lines) + 1);
        requireFit(number > std::ssize(m_lines) && number <= lastExcelRow);
        m_lines.resize(number);
        m_column = -1;
        m_isHidden = tag["hidden"] == "1" || tag["hidden"] == "true";
    } else if (tag.name == "c") {
        const int column = columnOfReference(tag["r"]);
        requireFit(!m_lines.empty() && (column == 0 || column > m_column + 1));
        m_column = column == 0 ? m_column + 1 : column - 1;
        m_type = tag["t"];
        m_style = tag["s"];
        m_stored.clear();
        m_hasFormula = false;
    } else if (tag.name == "mergeCell") {
        fillDown(tag["ref"]);
    }
    m_isPhonetic = m_isPhonetic || tag.name == "rPh";
}

void Worksheet::close(std::string_view name, const std::string& text, const WorkbookCells& cells)
{
    m_isPhonetic = m_isPhonetic && name != "rPh";
    m_hasFormula = m_hasFormula || name == "f";
    if (name == "v" || (name == "t" && !m_isPhonetic))
        m_stored += text;
    if (name != "c")
        return;
    m_formulasWithoutValue += m_hasFormula && m_stored.empty() && m_type != "str" ? 1 : 0;
    if (std::string cell = cells.text(m_stored, m_type, m_style); !cell.empty()) {
        requireFit(m_column >= 0);
        m_hiddenRows += m_isHidden && m_lines.back().empty() ? 1 : 0;
        put(m_lines.back(), m_column, std::move(cell));
    }
}

void Worksheet::put(Line& line, int column, std::string text)
{
    m_filledRows += line.empty() ? 1 : 0;
    checkTableSize(m_name, 0, column + 1);
    m_isUsed.resize(std::max<std::size_t>(m_isUsed.size(), column + 1));
    m_isUsed[column] = true;
    // One long shared text can stand in every cell.
    m_bytes += std::ssize(text);
    ++m_cellCount;
    if (m_bytes > std::min(maxUnpackedBytes, (64 << 20) + 2000 * m_cellCount) || m_cellCount > maxCells)
        throw expandsTooFar(m_name);
    const auto place = std::ranges::lower_bound(line, column, {}, &Cell::column);
    if (place == line.end() || place->column != column)
        line.insert(place, {column, std::move(text)});
}

void Worksheet::fillDown(std::string_view range)
{
    const int column = columnOfReference(range) - 1;
    const std::int64_t first = rowOfReference(range);
    const std::int64_t last = std::min<std::int64_t>(
        std::ssize(m_lines), rowOfReference(range.substr(std::min(range.size(), range.find(':')))));
    if (first < 1 || first >= last)
        return;
    const Line& top = m_lines[first - 1];
    const auto cell = std::ranges::find(top, column, &Cell::column);
    for (std::int64_t row = first; row < last && cell != top.end(); ++row) {
        if (!m_lines[row].empty()) // A tall title makes no rows.
            put(m_lines[row], column, cell->text);
    }
}

} // namespace icd
