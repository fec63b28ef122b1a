#pragma once

#include "core/data/interpreting/sheet.h"
#include "core/serving/export/fitted_context.h"

// Bringing the tables and encodings of different runs to common terms. Columns, categories and classes go by name.

namespace icd {

/// Interprets new rows of a parent's table as that was. Throws InputError if they lack one of its columns.
Table interpretLike(Sheet sheet, ColumnChoices choices, const Encoding& earlier);

/// The parts' rows, one after the other, in the columns of the first. Where a part does not use a column that another
/// does, its cells are drawn from theirs. Throws InputError if the parts are not of one table.
Table joinedTables(const std::vector<Table>& parts, std::uint64_t seed);

/// Rows of one encoding in another. A feature that the first lacks is at its mean.
Matrix translated(const Matrix& rows, const Encoding& from, const Encoding& to);

/// For each of `names`, its place among `known` however it is spelt, or -1.
std::vector<int> placesAmong(const std::vector<std::string>& known, int missingCode,
                             const std::vector<std::string>& names);

} // namespace icd
