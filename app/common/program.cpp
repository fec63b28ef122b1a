#include "app/common/program.h"

#include "app/common/terminal.h"
#include "core/base/platform/process.h"

#include <CLI/CLI.hpp>
#include <iostream>

namespace icd::cli {
namespace {

void declare(CLI::App& parser, const Command& command)
{
    std::vector<const CLI::Option*> positionals;
    positionals.reserve(command.operands.size());
    for (const Operand& operand : command.operands) // With extra arguments, a name such as "[a,b]" would be a list.
        positionals.push_back(parser.add_option(operand.name)
                                  ->description(operand.help)
                                  ->expected(1, operand.most)
                                  ->allow_extra_args(false)
                                  ->required(operand.isRequired)
                                  ->option_text(" "));
    for (const Option& option : command.options) {
        const std::string flag = "--" + option.name;
        if (option.valueName.empty()) {
            parser.add_flag(flag, option.help)->disable_flag_override();
            continue;
        }
        CLI::Option* added = parser.add_option(flag)
                                 ->description(option.help)
                                 ->option_text(option.valueName)
                                 ->take_all()
                                 ->required(option.isRequired);
        if (!option.choices.empty())
            added->check(CLI::IsMember(option.choices));
    }
    parser.callback([&parser, &command, positionals] {
        std::map<std::string, std::vector<std::string>> values;
        for (const Option& option : command.options) {
            if (const CLI::Option* parsed = parser.get_option("--" + option.name); !parsed->empty())
                values[option.name] = parsed->results();
        }
        if (values.contains("quiet"))
            beQuiet();
        std::vector<std::string> operands;
        for (const CLI::Option* positional : positionals)
            operands.insert(operands.end(), positional->results().begin(), positional->results().end());
        command.run({values, operands});
    });
}

/// As CLI11 takes them: the last first.
std::vector<std::string> wordsToParse(std::vector<std::string> words, const std::vector<Command>& subcommands)
{
    if (!subcommands.empty()) {
        if (!words.empty() && words[0] == "help") {
            words.erase(words.begin());
            words.emplace_back("--help");
        }
        // CLI11 would only say that a subcommand is required.
        if (!words.empty() && !words[0].starts_with('-') &&
            std::ranges::count(subcommands, words[0], &Command::name) == 0)
            throw usageError("There is no command " + inQuotes(words[0]), "\"icd help\" lists them");
    }
    std::vector<std::string> reversed;
    for (const std::string& word : words) {
        reversed.push_back(word);
        if (word.starts_with("--") && word.find('=') + 1 == word.size())
            reversed.emplace_back(); // The empty value of "--missing=", where CLI11 would take the next word.
    }
    std::ranges::reverse(reversed);
    return reversed;
}

void parseAndRun(const Command& program, const std::vector<Command>& subcommands, const std::vector<std::string>& words)
{
    CLI::App parser(program.summary, program.name);
    parser.set_version_flag("--version", program.name + " " ICD_VERSION, "Show the version.");
    parser.set_help_flag("-h,--help", "Show this.");
    parser.get_formatter()->column_width(24);
    if (subcommands.empty())
        declare(parser, program);
    else
        parser.require_subcommand(1);
    for (const Command& command : subcommands)
        declare(*parser.add_subcommand(command.name, command.summary), command);
    try {
        parser.parse(wordsToParse(words, subcommands));
    } catch (const CLI::Success& helpOrVersion) {
        parser.exit(helpOrVersion);
    } catch (const CLI::ParseError& mistake) {
        throw usageError(printable(mistake.what(), 200), "see --help");
    }
}

} // namespace

int runProgram(const Command& program, const std::vector<Command>& subcommands, const std::vector<std::string>& words)
{
    prepareStreams();
    try {
        parseAndRun(program, subcommands, words);
        if (!std::cout.flush())
            throw Error("cannot-write", "The result could not be written to standard output", "check where it is sent");
        return 0;
    } catch (const Exit& exit) {
        return exit.status;
    } catch (const std::exception& error) {
        return reportFailure(error, std::ranges::count(words, "--json") > 0);
    }
}

} // namespace icd::cli
