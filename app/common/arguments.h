#pragma once

#include "core/base/error.h"
#include "core/base/text.h"

#include <map>

namespace icd::cli {

struct Option {
    std::string name; ///< Without its dashes.
    std::string help;
    std::string valueName = {};            ///< Empty for a switch.
    std::vector<std::string> choices = {}; ///< If it takes only these.
    bool isRequired = false;
};

using OptionList = std::vector<Option>;

OptionList operator+(OptionList first, const OptionList& second);

inline InputError usageError(std::string cause, Remedy remedy = {})
{
    return {"usage", std::move(cause), std::move(remedy)};
}

/// A parsed command line.
class Arguments {
public:
    Arguments(std::map<std::string, std::vector<std::string>> values, std::vector<std::string> operands)
        : m_values(std::move(values)), m_operands(std::move(operands))
    {
    }

    bool has(const std::string& option) const { return m_values.contains(option); }
    /// The last, if it is given more than once.
    std::string text(const std::string& option, const std::string& fallback = {}) const;

    std::optional<std::string> given(const std::string& option) const
    {
        return has(option) ? std::optional(text(option)) : std::nullopt;
    }
    std::vector<std::string> texts(const std::string& option) const;
    const std::vector<std::string>& operands() const { return m_operands; }

    /// Not CLI11's conversion, which reads 010 as eight and follows the locale.
    template <typename Number>
    std::optional<Number> number(const std::string& option, Number least, Number most) const
    {
        if (!has(option))
            return {};
        const std::string word = text(option);
        Number value{};
        const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
        if (error != std::errc() || *end != '\0' || !(value >= least && value <= most)) {
            throw usageError(fmt::format("--{} needs a {}number from {} to {}, not {}", option,
                                         std::is_integral_v<Number> ? "whole " : "", least, most, inQuotes(word)));
        }
        return value;
    }

    /// For an option with two choices.
    template <typename Value>
    std::optional<Value> either(const std::string& option, const std::string& first, Value ifFirst,
                                Value otherwise) const
    {
        return has(option) ? std::optional(text(option) == first ? ifFirst : otherwise) : std::nullopt;
    }

private:
    std::map<std::string, std::vector<std::string>> m_values;
    std::vector<std::string> m_operands;
};

} // namespace icd::cli
