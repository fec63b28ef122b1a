#pragma once

#include "core/interpreting/sheet.h"

#include <functional>
#include <unordered_map>

namespace icd {

/// Collects one column's cells in whichever of SheetColumn's two forms suits them, changing form when it must.
class ColumnBuilder {
public:
    ColumnBuilder(std::string name, DecimalHint decimal) : m_name(std::move(name)), m_decimal(decimal) {}

    void add(std::string_view cell, std::int64_t line);
    void expectRows(std::size_t rows) { m_expectedRows = rows; }
    /// For text that is known to be text, however much of it looks like numbers.
    void keepAsText() { m_triedNumbers = true; }
    SheetColumn finish();

private:
    struct TextHash : std::hash<std::string_view> {
        using is_transparent = void; // NOLINT(readability-identifier-naming): the standard's name.
    };

    int codeOf(std::string_view cell, std::int64_t line);
    bool addNumber(std::string_view cell, std::int64_t line);
    void tryNumbers();
    void backToSpellings(std::int64_t line);

    std::string m_name;
    DecimalHint m_decimal;
    std::size_t m_expectedRows = 0;
    std::unordered_map<std::string, int, TextHash, std::equal_to<>> m_codeOfText;
    std::vector<Spelling> m_spellings;
    std::vector<int> m_codes;

    bool m_triedNumbers = false;
    bool m_holdsNumbers = false;
    std::optional<char> m_mark; ///< Unset while all the numbers are whole.
    std::vector<double> m_numbers;
};

/// A sheet whose cells come from the program rather than from a file, with decimal points.
Sheet makeSheet(std::string name, const std::vector<std::string>& header, int rows,
                const std::function<std::vector<std::string>(int row)>& cellsOf);

/// The cells of a table, so that it can be given another label without its file.
Sheet sheetOf(const Table& table);

} // namespace icd
