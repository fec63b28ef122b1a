#pragma once

#include "core/data/interpreting/read_options.h"

#include <memory>
#include <optional>

namespace icd {

/// One distinct text in a column.
struct Spelling {
    std::string text;
    std::int64_t firstLine = 0;
    int rows = 0;
};

/// A column's cells, before anyone decides what they mean.
///
/// Usually each row has a code into `spellings`. A column of many different bare numbers holds them in `numbers`
/// instead, with NaN for a missing value, and then `spellings` has only the ways in which its missing values were
/// written.
struct SheetColumn {
    std::string name;
    std::vector<Spelling> spellings;
    std::shared_ptr<const std::vector<int>> codes;
    std::shared_ptr<const std::vector<double>> numbers;
    std::optional<ValueKind> declared = {};       ///< If the source knows, and so nothing need be guessed.
    std::optional<Role> declaredRole = {};        ///< Label or Ignored.
    std::vector<std::string> declaredValues = {}; ///< Each is a category of its own, whatever it looks like.
    std::vector<std::string> written = {};        ///< Each row's text as it was, if that was asked for.
    bool hasDecimalComma = false;                 ///< As `numbers` were written.
    bool declaresWeights = false;

    /// For showing. A missing value among `numbers` is empty.
    std::string cell(int row) const
    {
        if (codes)
            return spellings[(*codes)[row]].text;
        return std::isnan((*numbers)[row]) ? "" : numberText((*numbers)[row]);
    }
};

/// How to read a number that its own column leaves in doubt, such as "1,234".
struct DecimalHint {
    std::optional<char> mark;
    bool isForced = false; ///< The user chose it, so it overrules the column too.
    bool isShown = false;  ///< Other numbers of the file show it.
};

/// What a sparse file's columns are called, before their numbers.
inline constexpr std::string_view sparseColumnPrefix = "feature ";

/// The cells of a source.
struct Sheet {
    std::string name;
    int rows = 0;
    std::vector<SheetColumn> columns;
    DecimalHint decimal;
    Notes notes;
    std::string path = {}; ///< Absolute, if they come from a file.
    bool isSparse = false; ///< A numbered feature that it lacks is 0 in every row.

    /// By exact name, then by name in any letter case and with spaces for underscores.
    std::optional<int> findColumn(const std::string& wanted) const;
    /// Also by position from 1. Throws InputError, with the names that there are.
    int column(const std::string& nameOrPosition) const;
};

/// Of its first rows.
Fingerprint fingerprintOf(const Sheet& sheet, int rows);

/// Which of a file's sheets is `wanted`, by name or by position from 1. Throws InputError, with those that there are.
std::size_t placeOfSheet(const std::string& file, const std::vector<std::string>& sheets, const std::string& wanted);

} // namespace icd
