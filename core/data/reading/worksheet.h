#pragma once

#include "core/data/reading/workbook_cells.h"
#include "core/data/reading/xml_events.h"

namespace icd {

/// The cells of one sheet of a workbook. Time and memory follow those that exist.
class Worksheet {
public:
    Worksheet(const ZipArchive& archive, const std::string& part, const WorkbookCells& cells, const StopToken& stop);

    std::int64_t filledRows() const { return m_filledRows; }
    int width() const { return static_cast<int>(std::ranges::count(m_isUsed, true)); }
    int formulasWithoutValue() const { return m_formulasWithoutValue; }
    int hiddenRows() const { return m_hiddenRows; }

    /// As lines of CSV. Empty columns at the left are dropped, and elsewhere a run of many becomes a few.
    std::string take();

private:
    struct Cell {
        int column = 0;
        std::string text;
    };
    using Line = std::vector<Cell>; ///< From left to right.

    void open(const XmlTag& tag);
    void close(std::string_view name, const std::string& text, const WorkbookCells& cells);
    void put(Line& line, int column, std::string text);
    /// A cell that is merged over several rows gives its value to each.
    void fillDown(std::string_view range);

    std::string m_name;
    std::vector<Line> m_lines;
    std::vector<bool> m_isUsed; ///< For each column.

    // Of the row and the cell that are open.
    bool m_isHidden = false;
    int m_column = -1;
    std::string m_type, m_style, m_stored;
    bool m_hasFormula = false;
    bool m_isPhonetic = false;

    std::int64_t m_filledRows = 0;
    std::int64_t m_cellCount = 0;
    std::int64_t m_bytes = 0;
    int m_formulasWithoutValue = 0;
    int m_hiddenRows = 0;
};

} // namespace icd
