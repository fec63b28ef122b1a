#pragma once

#include "core/base/error.h"
#include "core/base/text.h"

#include <map>

namespace icd::cli {

struct Option {
    std::string name; ///< Without its dashes.
    std::string help;
    std::string valueName = {}; ///< Empty for a switch.
};

using OptionList = std::vector<Option>;

OptionList operator+(OptionList first, const OptionList& second);

/// One line for each option, for a help text.
std::string describeOptions(const OptionList& options);

inline InputError usageError(std::string cause, Remedy remedy = {})
{
    return {"usage", std::move(cause), std::move(remedy)};
}

/// A parsed command line. Whatever is wrong with it becomes an InputError.
class Arguments {
public:
    Arguments(const std::vector<std::string>& words, const OptionList& options);

    bool has(const std::string& option) const { return m_values.contains(option); }
    /// The last, if it is given more than once.
    std::string text(const std::string& option, const std::string& fallback = {}) const;
    std::string requiredText(const std::string& option) const;
    std::vector<std::string> texts(const std::string& option) const;
    const std::vector<std::string>& operands() const { return m_operands; }

    /// Not CLI11's conversion, which reads 010 as eight and follows the locale.
    template <typename Number>
    std::optional<Number> number(const std::string& option, Number least, Number most) const
    {
        if (!has(option))
            return {};
        const std::string given = text(option);
        Number value{};
        const auto [end, error] = std::from_chars(given.data(), given.data() + given.size(), value);
        if (error != std::errc() || *end != '\0' || !(value >= least && value <= most)) {
            throw usageError(concat("--", option, " needs a ", std::is_integral_v<Number> ? "whole " : "",
                                    "number from ", least, " to ", most, ", not ", inQuotes(given)));
        }
        return value;
    }

    template <typename Value>
    std::optional<Value> choice(const std::string& option,
                                const std::vector<std::pair<std::string, Value>>& choices) const
    {
        if (!has(option))
            return {};
        std::vector<std::string> names;
        for (const auto& [name, value] : choices) {
            if (name == text(option))
                return value;
            names.push_back(name);
        }
        throw usageError(
            concat("--", option, " takes ", listed(names, names.size()), ", not ", inQuotes(text(option))));
    }

private:
    std::map<std::string, std::vector<std::string>> m_values;
    std::vector<std::string> m_operands;
};

} // namespace icd::cli
