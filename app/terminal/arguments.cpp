#include "app/terminal/arguments.h"

#include <CLI/CLI.hpp>
#include <fmt/format.h>
#include <ranges>

namespace icd::cli {

OptionList operator+(OptionList first, const OptionList& second)
{
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

std::string describeOptions(const OptionList& options)
{
    std::string text;
    for (const Option& option : options)
        text += fmt::format("  --{:<20}{}\n", option.name + " " + option.valueName, option.help);
    return text;
}

Arguments::Arguments(const std::vector<std::string>& words, const OptionList& options)
{
    CLI::App parser;
    parser.set_help_flag();
    parser.add_option("OPERANDS", m_operands);
    for (const Option& option : options) {
        if (option.valueName.empty())
            parser.add_flag("--" + option.name)->disable_flag_override();
        else
            parser.add_option("--" + option.name)->take_all();
    }
    std::vector<std::string> reversed;
    for (const std::string& word : std::views::reverse(words)) {
        if (word.starts_with("--") && word.find('=') + 1 == word.size())
            reversed.emplace_back(); // The empty value of "--missing=", where CLI11 would take the next word.
        reversed.push_back(word);
    }
    try {
        parser.parse(reversed);
    } catch (const CLI::ExtrasError&) {
        throw usageError("Unknown option " + inQuotes(parser.remaining().front()), "see --help");
    } catch (const CLI::ParseError& error) {
        throw usageError(concat("Missing or unexpected value (", printable(error.what(), 100), ")"), "see --help");
    }
    for (const Option& option : options) {
        if (const CLI::Option* parsed = parser.get_option("--" + option.name); !parsed->empty())
            m_values[option.name] = parsed->results();
    }
}

std::string Arguments::text(const std::string& option, const std::string& fallback) const
{
    return has(option) ? m_values.at(option).back() : fallback;
}

std::string Arguments::requiredText(const std::string& option) const
{
    if (text(option).empty())
        throw usageError("This command needs --" + option, "see --help");
    return text(option);
}

std::vector<std::string> Arguments::texts(const std::string& option) const
{
    return has(option) ? m_values.at(option) : std::vector<std::string>();
}

} // namespace icd::cli
