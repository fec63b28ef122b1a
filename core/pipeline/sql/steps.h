#pragma once

#include <span>
#include <string>
#include <vector>

namespace icd::sql {

// SQL that DuckDB, PostgreSQL and Spark all read alike.

/// They share no name for the type of a double, but this has it, and is 1.
inline constexpr const char* doubleOne = "EXP(0)";

std::string number(double value);
/// They differ over quotes, backslashes and dollars, so those are written by their codes.
std::string text(std::string_view words);
std::string identifier(std::string_view name);

/// In nested halves, since parsers limit the depth of an expression.
std::string sum(std::span<const std::string> terms);

/// A binary search for `value`: `results` has one more than `edges`, which rise, and each holds below its edge.
std::string choice(const std::string& value, std::span<const double> edges, std::span<const std::string> results);

struct Definition {
    std::string name;
    std::string expression;
};

/// A chain of common table expressions, each of which computes columns from the last. None joins or groups, so rows
/// stream through in any number.
class Steps {
public:
    /// Columns of the same names are replaced, and all others are passed on.
    void add(const std::vector<Definition>& definitions);
    /// From the next step on, columns whose names start so are not passed on.
    void drop(std::string_view prefix);
    std::string query(const std::vector<Definition>& results) const;

private:
    std::string m_text;
    std::string m_last = "queries q";
    std::vector<std::string> m_columns;
    int m_count = 0;
};

} // namespace icd::sql
