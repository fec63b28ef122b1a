#pragma once

#include "core/base/note.h"
#include "core/base/text.h"

#include <memory>

namespace icd {

/// One each for training, validation and testing.
inline constexpr int minRowsPerClass = 3;

enum class Role : std::uint8_t { Numeric, Categorical, Label, Ignored };
enum class ValueKind : std::uint8_t { Number, Date, DateAndTime, Category };

/// A column whose meaning is settled. Copies share the cells.
struct Column {
    std::string name;
    Role role = Role::Ignored;
    ValueKind kind = ValueKind::Category;
    std::shared_ptr<const std::vector<double>> numbers = {}; ///< Unless a Category. NaN is missing; dates are in days.
    std::shared_ptr<const std::vector<int>> codes = {}; ///< For a Category, into `categories`. A query may have -1.
    std::vector<std::string> categories = {};           ///< Sorted; by value if they are all numbers.
    int missingCode = -1; ///< The category that stands for a gap, spelt as in the source. It comes last.
    int missing = 0;      ///< How many cells are.

    std::string cell(int row) const;
    /// Its range, or its first categories.
    std::string summary() const;
};

/// Labelled data in the user's own units, with every column of its source.
struct Table {
    std::string name;
    int rows = 0;
    std::vector<Column> columns;
    int labelColumn = 0;
    std::vector<double> classEdges; ///< If the label was cut into quantiles: each class's upper end, but the last's.
    Notes notes;
    std::string path = {}; ///< Absolute, if it was read from a file.
    /// If rows of the source were left out: -1 for each of those, and for the others their place here. Not saved.
    std::vector<int> rowOfSource = {};

    const Column& label() const { return columns[labelColumn]; }
    const std::vector<std::string>& classes() const { return label().categories; }
    std::vector<std::string> columnNames() const;
    std::vector<std::string> cells(int row) const;
    std::vector<int> classSizes() const;
    int countFeatures() const;
};

/// "numeric", "categorical", "label" or "ignored".
std::string roleName(Role role);

/// A number or a date as an export writes it, with at most `digits` significant digits.
std::string quantityText(double value, ValueKind kind, int digits = 17);

/// The nearest day or second, which is what that text holds.
double roundedDate(double days, ValueKind kind);

} // namespace icd
