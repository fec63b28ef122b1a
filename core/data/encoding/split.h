#pragma once

#include "core/data/interpreting/sheet.h"

namespace icd {

/// Indices of a table's rows. Each part is shuffled, so its first rows are a fair sample of it.
struct Split {
    std::vector<int> training;
    std::vector<int> validation;
    std::vector<int> test;

    bool operator==(const Split&) const = default;
};

/// How the user wants the rows split. Columns are given by name or position.
struct SplitRule {
    std::string group = {}; ///< Rows that share this column's value stay in one part.
    std::string order = {}; ///< The rows with this column's highest values are the test rows, and the next validate.
    std::shared_ptr<const Sheet> test = {}; ///< The user's own test rows. The table then has none.
    ColumnChoices testChoices = {};

    bool operator==(const SplitRule&) const = default;
};

/// 80/10/10 within each of the target's strata, with at least one row of it in each part.
Split splitRows(const Table& table, std::uint64_t seed);
/// By the rule, and if it `keepsRepeats`, with all rows that have the same features in one part.
Split splitRows(const Table& table, std::uint64_t seed, const SplitRule& rule, bool keepsRepeats, Notes& notes);

/// For each of `rows`, a number that it shares with its copies, and with the rest of its `group` if that names a
/// column.
std::vector<int> bundlesOf(const Table& table, const std::string& group, const std::vector<int>& rows);

/// By name, as a sheet finds it. Throws InputError if there is none.
int findColumn(const Table& table, const std::string& nameOrPosition);

/// A caller's split of the source's rows, as one of the table's. Throws InputError if it cannot serve.
Split adoptSplit(const Table& table, const Split& given, std::uint64_t seed);

} // namespace icd
