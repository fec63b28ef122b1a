#include "core/pipeline/sql/steps.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <algorithm>
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace icd::sql {

std::string number(double value)
{
    const std::string digits =
        static_cast<float>(value) == value ? fmt::format("{:.9g}", value) : fmt::format("{}", value);
    return digits.find('e') == std::string::npos ? digits + "e0" : digits;
}

std::string text(std::string_view words)
{
    std::string written = "'";
    for (const char letter : words) {
        const bool isPlain =
            letter != '\'' && letter != '\\' && letter != '$' && static_cast<unsigned char>(letter) >= ' ';
        written += isPlain ? std::string(1, letter) : fmt::format("' || CHR({}) || '", int{letter});
    }
    return written + "'";
}

std::string identifier(std::string_view name)
{
    // To Spark, the first two would hide the closing quote, and the last is a variable.
    if (name.ends_with('\\') || name.find("\\\"") != std::string_view::npos ||
        name.find("${") != std::string_view::npos)
        throw InputError("no-sql", fmt::format("No quoting of the name {} is safe in every database", inQuotes(name)),
                         "take its backslash or its dollar sign out, and distil again");
    std::string written = "\"";
    for (const char letter : name)
        written.append(letter == '"' ? 2 : 1, letter);
    return written + '"';
}

std::string sum(std::span<const std::string> terms)
{
    if (terms.size() <= 16)
        return fmt::format("({})", fmt::join(terms, " + "));
    return fmt::format("({} + {})", sum(terms.first(terms.size() / 2)), sum(terms.subspan(terms.size() / 2)));
}

std::string choice(const std::string& value, std::span<const double> edges, std::span<const std::string> results)
{
    if (edges.empty())
        return results[0];
    // A few branches at each level keep the text short, and the search nearly as quick.
    const std::size_t stride = (results.size() + 3) / 4;
    std::string written = "CASE";
    std::size_t first = 0;
    for (; first + stride < results.size(); first += stride)
        written += fmt::format(" WHEN {} < {} THEN {}", value, number(edges[first + stride - 1]),
                               choice(value, edges.subspan(first, stride - 1), results.subspan(first, stride)));
    return fmt::format("{} ELSE {} END", written, choice(value, edges.subspan(first), results.subspan(first)));
}

void Steps::add(const std::vector<Definition>& definitions)
{
    if (definitions.empty())
        return;
    std::erase_if(m_columns, [&](const std::string& name) {
        return std::ranges::count(definitions, name, &Definition::name) > 0;
    });
    std::string list = fmt::format("{}", fmt::join(m_columns, ", "));
    for (const auto& [name, expression] : definitions) {
        list += fmt::format("{}\n    {} AS {}", list.empty() ? "" : ",", expression, name);
        m_columns.push_back(name);
    }
    // OFFSET 0 keeps PostgreSQL from pasting each expression into every use of its column.
    m_text += fmt::format("{}step_{} AS (SELECT {}\n    FROM {} OFFSET 0)", m_count == 0 ? "WITH " : ",\n", m_count + 1,
                          list, m_last);
    m_last = fmt::format("step_{} q", ++m_count);
}

void Steps::drop(std::string_view prefix)
{
    std::erase_if(m_columns, [&](const std::string& name) { return name.starts_with(prefix); });
}

std::string Steps::query(const std::vector<Definition>& results) const
{
    std::string list;
    for (const auto& [name, expression] : results)
        list += fmt::format("{}\n    {} AS {}", list.empty() ? "" : ",", expression, identifier(name));
    return fmt::format("{}\nSELECT{}\nFROM {}\n", m_text, list, m_last);
}

} // namespace icd::sql
