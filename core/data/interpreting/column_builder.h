#pragma once

#include "core/data/interpreting/codes.h"
#include "core/data/interpreting/sheet.h"

#include <fast_float/fast_float.h>
#include <functional>
#include <unordered_map>

namespace icd {

struct CellRun;

/// Collects one column's cells in whichever of SheetColumn's two forms suits them, changing form when it must.
class ColumnBuilder {
public:
    /// How it holds its cells now.
    enum class Form : std::uint8_t { Spellings, Wholes, Decimals };

    /// `head` has the name and any declarations.
    ColumnBuilder(SheetColumn head, DecimalHint decimal)
        : m_head(std::move(head)), m_decimal(decimal), m_triedNumbers(m_head.declared == ValueKind::Category)
    {
    }

    Form form() const
    {
        return !m_holdsNumbers || m_mark == ',' ? Form::Spellings : m_mark ? Form::Decimals : Form::Wholes;
    }
    /// Reads a number that would leave a column in that form, from text that is not empty. Returns where it ends, or
    /// null if there is none.
    [[gnu::flatten]] static const char* parseInForm(const char* text, const char* end, Form form, double& value)
    {
        if (form == Form::Decimals) {
            // The sign is taken with no branch: mispredicting it costs half as much as the digits do.
            const int minus = *text == '-' ? 1 : 0;
            if (text + minus == end || text[minus] == '-')
                return nullptr;
            const auto [after, error] = fast_float::from_chars(text + minus, end, value);
            value *= 1 - 2 * minus;
            return error == std::errc() && std::isfinite(value) ? after : nullptr;
        }
        std::int64_t whole = 0;
        const auto [after, error] = std::from_chars(text, end, whole);
        value = static_cast<double>(whole);
        return error == std::errc() && !isPaddedCode({text, after}) ? after : nullptr;
    }

    void add(std::string_view cell, std::int64_t line);
    /// One that was made for the present form.
    void add(const CellRun& run, std::int64_t firstLine);
    void expectRows(std::size_t rows) { m_expectedRows = rows; }
    SheetColumn finish();

private:
    struct TextHash : std::hash<std::string_view> {
        using is_transparent = void; // NOLINT(readability-identifier-naming): the standard's name.
    };

    int codeOf(std::string_view cell, std::int64_t line);
    bool addNumber(std::string_view cell, std::int64_t line);
    void tryNumbers();
    void backToSpellings(std::int64_t line);

    SheetColumn m_head;
    DecimalHint m_decimal;
    bool m_triedNumbers;
    std::size_t m_expectedRows = 0;
    std::unordered_map<std::string, int, TextHash, std::equal_to<>> m_codeOfText;
    std::vector<Spelling> m_spellings;
    std::vector<int> m_codes;

    bool m_holdsNumbers = false;
    std::optional<char> m_mark; ///< Unset while all the numbers are whole.
    std::vector<double> m_numbers;
};

/// One column of consecutive lines, parsed ahead for a builder's form. Among numbers, `texts` are those of the missing
/// values.
struct CellRun {
    std::vector<double> numbers;
    std::vector<std::string_view> texts;

    /// False if that cell would change the form.
    bool takeText(std::string_view text, ColumnBuilder::Form form);
};

/// A sheet whose cells come from the program rather than from a file, with decimal points.
Sheet makeSheet(std::string name, const std::vector<std::string>& header, int rows,
                const std::function<std::vector<std::string>(int row)>& cellsOf);

/// The cells of a table, so that it can be given another label without its file.
Sheet sheetOf(const Table& table);

} // namespace icd
