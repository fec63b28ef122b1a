#pragma once

#include "core/data/interpreting/read_options.h"
#include "core/data/reading/zip_archive.h"

namespace icd {

/// Turns what a workbook stores for a cell into the text that it stands for.
class WorkbookCells {
public:
    /// Either part may be empty, for none.
    WorkbookCells(const ZipArchive& archive, const std::string& stringsPart, const std::string& stylesPart,
                  bool countsFrom1904, const Dialect& dialect, const StopToken& stop);

    /// `type` and `style` are the cell's attributes `t` and `s`.
    std::string text(const std::string& stored, std::string_view type, std::string_view style) const;

private:
    /// A date is a number with a format that shows it as one.
    struct Format {
        bool showsDate = false;
        bool showsTime = false;
        std::size_t digits = 0; ///< Of a format such as 00000.
        bool isPercent = false;
    };

    static Format formatOf(std::string_view code);
    void readStyles(ByteStream bytes);
    std::string numberIn(double value, const Format& format) const;

    std::vector<std::string> m_strings;
    std::vector<Format> m_styles;
    bool m_countsFrom1904;
    std::optional<char> m_decimalMark;
    bool m_keepsFractions;
};

} // namespace icd
