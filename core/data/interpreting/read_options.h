#pragma once

#include "core/base/error.h"
#include "core/data/table/table.h"

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace icd {

inline constexpr std::int64_t maxCells = 500'000'000;
inline constexpr int maxColumns = 5'000;
/// A number that is this many times its column's spread from the others is a fault, not a measurement.
inline constexpr double absurdSpreads = 1e6;

/// How to turn a file into cells. Whatever is left unset is guessed, and the guess is reported.
struct Dialect {
    std::string encoding = {};
    std::optional<char> separator = {};
    std::optional<int> skipLines = {}; ///< Lines above the header, or above the first row if there is none.
    std::optional<bool> header = {};
    std::optional<char> decimalMark = {};
    bool skipBadRows = false; ///< Leave out rows with too few or too many cells, instead of refusing the file.
    std::optional<char> quote = {};
    std::string sheet = {};         ///< Of a workbook, or a table of a ZIP archive: a name, or a position from 1.
    bool keepsWrittenCells = false; ///< A batch's columns also have each cell's own text.

    /// A workbook's percentages stay fractions, and Parquet's durations and periods whole numbers, as up to 1.1.0.
    bool keepsStoredNumbers = false;

    bool operator==(const Dialect&) const = default;
};

/// How to turn cells into a table. Whatever is left unset is guessed, and the guess is reported.
struct ColumnChoices {
    std::optional<std::string> label = {};  ///< A name, or a position from 1.
    std::map<std::string, Role> roles = {}; ///< By name or position. Never Role::Label.
    std::optional<DateOrder> dateOrder = {};
    std::vector<std::string> missing = {};    ///< More spellings of a missing value.
    std::vector<std::string> notMissing = {}; ///< Spellings that are real categories.
    bool keepSpellings = false;               ///< Do not merge categories or classes that are spelt almost alike.
    int quantileClasses = 0;                  ///< Cut a numeric label into this many classes.
    int minClassRows = 0;                     ///< Leave out the classes with fewer rows.
    std::optional<Task> task = {};
    std::string weight = {}; ///< The column that says how much each row counts, if its name or its file does not tell.

    void giveRole(const std::vector<std::string>& names, Role role)
    {
        for (const std::string& name : names) {
            if (roles.try_emplace(name, role).first->second != role)
                throw InputError("two-roles", fmt::format("The column {} is given two roles", inQuotes(name)),
                                 "keep one", name);
        }
    }
    bool operator==(const ColumnChoices&) const = default;
};

struct ReadOptions {
    Dialect dialect = {};
    ColumnChoices columns = {};

    bool operator==(const ReadOptions&) const = default;
};

} // namespace icd
