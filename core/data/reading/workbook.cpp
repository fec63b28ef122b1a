#include "core/data/reading/workbook.h"

#include "core/base/text.h"
#include "core/data/reading/delimited_text.h"
#include "core/data/reading/row_source.h"
#include "core/data/reading/workbook_cells.h"
#include "core/data/reading/xml_events.h"

#include <algorithm>
#include <utility>

namespace icd {
namespace {

constexpr const char* workbookPart = "xl/workbook.xml";
constexpr std::int64_t lastExcelRow = 1 << 20;

struct WorkbookIndex {
    struct Entry {
        std::string name;
        std::string part;
        bool isVisible = true;
    };

    std::vector<Entry> sheets;
    std::string stringsPart;
    std::string stylesPart;
    bool countsFrom1904 = false;
};

WorkbookIndex indexOf(const ZipArchive& archive)
{
    WorkbookIndex index;
    std::map<std::string, std::string, std::less<>> worksheets;
    readXml(archive.open("xl/_rels/workbook.xml.rels", archive.name()), {[&](const XmlTag& tag) {
                const std::string_view target = tag["Target"];
                const std::string part =
                    target.starts_with('/') ? fmt::to_string(target.substr(1)) : fmt::format("xl/{}", target);
                if (tag["Type"].ends_with("/worksheet"))
                    worksheets.emplace(tag["Id"], part);
                else if (tag["Type"].ends_with("/sharedStrings"))
                    index.stringsPart = part;
                else if (tag["Type"].ends_with("/styles"))
                    index.stylesPart = part;
            }});
    readXml(archive.open(workbookPart, archive.name()), {[&](const XmlTag& tag) {
                if (tag.name == "workbookPr")
                    index.countsFrom1904 = index.countsFrom1904 || tag["date1904"] == "1" || tag["date1904"] == "true";
                if (const auto found = worksheets.find(tag["id"]); tag.name == "sheet" && found != worksheets.end()) {
                    index.sheets.push_back({fmt::to_string(tag["name"]), found->second,
                                            tag["state"].empty() || tag["state"] == "visible"});
                    worksheets.erase(found);
                }
            }});
    if (index.sheets.empty())
        throw BadContents("it has no worksheet");
    return index;
}

/// Collects a worksheet's cells as lines of CSV.
class WorksheetText {
public:
    WorksheetText(const ZipArchive& archive, const std::string& part, const WorkbookCells& cells, const StopToken& stop)
        : m_name(archive.name()), m_cells(cells)
    {
        readXml(archive.open(part, m_name),
                {[this](const XmlTag& tag) { open(tag); },
                 [this](std::string_view name, const std::string& text) { close(name, text); }},
                stop);
    }

    std::int64_t filledRows() const { return m_filledRows; }
    int width() const { return m_lastColumn - m_firstColumn + 1; }
    int formulasWithoutValue() const { return m_formulasWithoutValue; }

    /// A sheet stores no empty cells, so each line is filled out. Empty columns at the left are dropped.
    std::string take()
    {
        std::string text;
        for (Line& line : m_lines) {
            if (!line.text.empty())
                text.append(std::exchange(line.text, {}), m_firstColumn).append(m_lastColumn - line.lastColumn, ',');
            text += '\n';
        }
        return text;
    }

private:
    struct Line {
        std::string text;
        int lastColumn = 0;
    };

    void open(const XmlTag& tag)
    {
        if (tag.name == "row") {
            const auto number = leadingNumber<std::int64_t>(tag["r"], std::ssize(m_lines) + 1);
            requireFit(number > std::ssize(m_lines) && number <= lastExcelRow);
            m_lines.resize(number);
            m_column = -1;
        } else if (tag.name == "c") {
            int column = 0; // From 1, as in the AB of AB7.
            for (const char letter : tag["r"].substr(0, std::min<std::size_t>(4, tag["r"].find_first_of("123456789"))))
                column = 26 * column + (letter - 'A' + 1);
            requireFit(!m_lines.empty() && (column == 0 || column > m_column + 1));
            m_column = column == 0 ? m_column + 1 : column - 1;
            m_type = tag["t"];
            m_style = tag["s"];
            m_stored.clear();
            m_hasFormula = false;
        }
        m_isPhonetic = m_isPhonetic || tag.name == "rPh";
    }

    void close(std::string_view name, const std::string& text)
    {
        m_isPhonetic = m_isPhonetic && name != "rPh";
        m_hasFormula = m_hasFormula || name == "f";
        if (name == "v" || (name == "t" && !m_isPhonetic))
            m_stored += text;
        if (name != "c")
            return;
        m_formulasWithoutValue += m_hasFormula && m_stored.empty() && m_type != "str" ? 1 : 0;
        if (const std::string cell = m_cells.text(m_stored, m_type, m_style); !cell.empty())
            add(cell);
    }

    void add(const std::string& cell)
    {
        Line& line = m_lines.back();
        requireFit(line.text.empty() ? m_column >= 0 : m_column > line.lastColumn);
        m_filledRows += line.text.empty() ? 1 : 0;
        m_firstColumn = std::min(m_firstColumn, m_column);
        m_lastColumn = std::max(m_lastColumn, m_column);
        checkTableSize(m_name, static_cast<double>(m_filledRows), m_lastColumn + 1);
        // One long shared text can stand in every cell.
        m_bytes += std::ssize(cell);
        if (m_bytes > std::min(maxUnpackedBytes, (64 << 20) + 2000 * ++m_cellCount))
            throw expandsTooFar(m_name);
        line.text.append(m_column - std::exchange(line.lastColumn, m_column), ',') += '"';
        for (const char letter : cell)
            line.text.append(letter == '"' ? 2 : 1, letter);
        line.text += '"';
    }

    std::string m_name;
    const WorkbookCells& m_cells;
    std::vector<Line> m_lines;
    int m_column = -1;
    std::string m_type, m_style, m_stored;
    bool m_hasFormula = false;
    bool m_isPhonetic = false;
    int m_firstColumn = maxColumns;
    int m_lastColumn = -1;
    std::int64_t m_filledRows = 0;
    std::int64_t m_cellCount = 0;
    std::int64_t m_bytes = 0;
    int m_formulasWithoutValue = 0;
};

std::vector<std::string> namesIn(const WorkbookIndex& index)
{
    std::vector<std::string> names(index.sheets.size());
    std::ranges::transform(index.sheets, names.begin(), &WorkbookIndex::Entry::name);
    return names;
}

std::unique_ptr<Source> readWorkbook(const ZipArchive& archive, Dialect dialect, const StopToken& stop)
{
    const WorkbookIndex index = indexOf(archive);
    const std::vector<std::string> names = namesIn(index);
    dialect.encoding = "UTF-8";
    dialect.separator = ',';
    dialect.quote = '"';
    dialect.decimalMark = dialect.decimalMark.value_or('.');
    const WorkbookCells cells(archive, index.stringsPart, index.stylesPart, index.countsFrom1904, *dialect.decimalMark,
                              stop);

    std::optional<WorksheetText> text;
    std::size_t chosen = dialect.sheet.empty() ? 0 : placeOfSheet(archive.name(), names, dialect.sheet);
    // A cover or a page of notes often comes before the table.
    for (std::size_t place = 0; dialect.sheet.empty() && names.size() > 1 && place < names.size() && !text; ++place) {
        if (!index.sheets[place].isVisible)
            continue;
        text.emplace(archive, index.sheets[place].part, cells, stop);
        if (text->filledRows() < 2 || text->width() < 2)
            text.reset();
        else
            chosen = place;
    }
    if (!text)
        text.emplace(archive, index.sheets[chosen].part, cells, stop);

    Notes notes;
    if (dialect.sheet.empty() && names.size() > 1)
        notes.push_back({"sheet-guessed",
                         fmt::format("The sheets are {}, of which {} is read", listed(names), inQuotes(names[chosen])),
                         overruledBy({Setting::Sheet})});
    if (text->formulasWithoutValue() > 0)
        notes.push_back({"formulas-without-value",
                         fmt::format("The workbook has {} with no stored result, read as missing",
                                     counted(text->formulasWithoutValue(), "formula")),
                         "open it in a spreadsheet, and save it again"});
    ByteStream bytes(TableFile{archive.name(), text->take()});
    bytes.setPath(archive.path());
    return openDelimitedText(TextStream(std::move(bytes), dialect.encoding), dialect, notes);
}

template <typename Action>
auto refusingDamage(const ZipArchive& archive, const Action& action)
{
    try {
        return action();
    } catch (const BadContents& fault) {
        throw InputError("damaged-workbook",
                         fmt::format("{} cannot be read, since {}", archive.name(), fault.note().cause),
                         "open it in a spreadsheet, and save it again");
    }
}

} // namespace

bool isWorkbook(const ZipArchive& archive)
{
    return archive.has(workbookPart);
}

std::vector<std::string> sheetsOfWorkbook(const ZipArchive& archive)
{
    return refusingDamage(archive, [&] { return namesIn(indexOf(archive)); });
}

std::unique_ptr<Source> openWorkbook(const ZipArchive& archive, const Dialect& dialect, const StopToken& stop)
{
    return refusingDamage(archive, [&] { return readWorkbook(archive, dialect, stop); });
}

} // namespace icd
