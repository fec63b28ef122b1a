#pragma once

#include "core/base/note.h"
#include "core/base/task.h"
#include "core/base/text.h"

#include <memory>
#include <optional>

namespace icd {

/// One each for training, validation and testing.
inline constexpr int minRowsPerClass = 3;

/// In which portable rows say how much each counts.
inline constexpr const char* weightColumnName = "sample_weight";

enum class Role : std::uint8_t { Numeric, Categorical, Label, Ignored };
/// Dates count days since 1970, and a Time counts them since midnight.
enum class ValueKind : std::uint8_t { Number, Date, DateAndTime, Category, Time };

constexpr bool isDate(ValueKind kind)
{
    return kind == ValueKind::Date || kind == ValueKind::DateAndTime;
}

enum class DateOrder : std::uint8_t { DayFirst, MonthFirst };

/// What a number's letters mean.
enum class Suffixes : std::uint8_t { Units, Magnitudes, Durations };

/// Tells a source's rows from others, in any order. It has too few bits to give one of them away.
struct Fingerprint {
    std::int64_t rows = 0;
    std::uint16_t hash = 0;

    Fingerprint& operator+=(const Fingerprint& more)
    {
        rows += more.rows;
        hash += more.hash;
        return *this;
    }
    bool operator==(const Fingerprint&) const = default;
};

/// How a column's cells were written, so that queries can be read alike.
struct Notation {
    std::vector<std::string> missing = {}; ///< The user's own spellings of a missing value.
    std::optional<DateOrder> dateOrder = {};
    std::optional<char> decimalMark = {};
    int firstYear = 1969;     ///< Of the hundred in which a year of two digits falls. This one is POSIX's.
    int digits = 0;           ///< Of codes that are padded with zeros.
    bool dropsAbsurd = false; ///< A cell such as 1e30 is a missing value.

    Suffixes suffixes = Suffixes::Units;

    bool operator==(const Notation&) const = default;
};

/// A column whose meaning is settled. Copies share the cells.
struct Column {
    std::string name;
    Role role = Role::Ignored;
    ValueKind kind = ValueKind::Category;
    std::shared_ptr<const std::vector<double>> numbers = {}; ///< Unless a Category. NaN is missing; dates are in days.
    std::shared_ptr<const std::vector<int>> codes = {}; ///< For a Category, into `categories`. A query may have -1.
    std::vector<std::string> categories = {};           ///< Sorted; by value if they are all numbers.
    int missingCode = -1; ///< The category that stands for a missing value, spelt as in the source. It comes last.
    int missing = 0;      ///< How many cells are.
    Notation notation = {};

    bool isFeature() const { return role == Role::Numeric || role == Role::Categorical; }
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
    std::vector<double>
        classEdges; ///< If the label was cut into quantiles or bands: each class's upper end, but the last's.
    Notes notes;
    std::string path = {}; ///< Absolute, if it was read from a file.
    /// If rows of the source were left out: -1 for each of those, and for the others their place here. Not saved.
    std::vector<int> rowOfSource = {};
    bool isMadeUp = false; ///< An example or a painting, whose rows are about no one.
    Fingerprint fingerprint = {};
    int weightColumn = -1; ///< An ignored one whose numbers, all above 0, say how much each row counts.

    const Column& label() const { return columns[labelColumn]; }
    /// Such a label has its numbers, and also codes and categories, which are its bands.
    bool isRegression() const { return label().kind != ValueKind::Category; }
    const std::vector<std::string>& classes() const { return label().categories; }
    std::vector<std::string> columnNames() const;
    std::vector<std::string> columnSummaries() const;
    std::vector<std::string> cells(int row) const;
    std::vector<int> classSizes() const;
    int countFeatures() const;
};

/// "classification" or "regression".
std::string taskName(Task task);

/// "numeric", "categorical", "label" or "ignored".
std::string roleName(Role role);

/// A number or a date as an export writes it, with at most `digits` significant digits.
std::string quantityText(double value, ValueKind kind, int digits = 17);

/// Pads a text of digits to that many. Any other text stays as it is.
std::string withLeadingZeros(const std::string& text, int digits);
/// The nearest day or second, which is what that text holds.
double roundedDate(double days, ValueKind kind);

} // namespace icd
