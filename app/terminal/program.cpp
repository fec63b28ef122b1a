#include "app/terminal/program.h"

#include "app/terminal/terminal.h"
#include "core/platform/process.h"

#include <fmt/format.h>
#include <iostream>

namespace icd::cli {
namespace {

/// It lacks its last full stop, as a note's cause does.
std::string overview(const Program& program)
{
    std::string text = fmt::format("Usage: {} COMMAND ...\n{}\n\n", program.name, program.summary);
    for (const Command& command : program.commands)
        text += fmt::format("  {:<11}{}\n", command.name, command.summary);
    return text + fmt::format("\n\"{} help COMMAND\" lists its options", program.name);
}

void dispatch(const Program& program, const std::vector<std::string>& words)
{
    const auto isHelp = [](const std::string& word) { return word == "--help" || word == "-h"; };
    if (words.empty())
        throw usageError(overview(program));
    if (words[0] == "--version") {
        std::cout << program.name << ' ' << ICD_VERSION << '\n';
        return;
    }
    if (isHelp(words[0]) || words == std::vector<std::string>{"help"}) {
        std::cout << overview(program) << ".\n";
        return;
    }
    const std::string& name = words[words[0] == "help" ? 1 : 0];
    const auto command = std::ranges::find(program.commands, name, &Command::name);
    if (command == program.commands.end())
        throw usageError("There is no command " + inQuotes(name), concat("\"", program.name, " help\" lists them"));
    const std::string usage = concat("Usage: ", program.name, " ", name, " ", command->synopsis);
    const OptionList options = command->options + OptionList{{"quiet", "Print no progress, notes or summary."}};
    if (words[0] == "help" || std::ranges::any_of(words, isHelp)) {
        std::cout << usage << '\n' << command->summary << "\n\n" << describeOptions(options);
        return;
    }
    const Arguments arguments({words.begin() + 1, words.end()}, options);
    if (std::ranges::count(command->operandCounts, arguments.operands().size()) == 0)
        throw usageError(usage);
    if (arguments.has("quiet"))
        beQuiet();
    command->run(arguments);
}

} // namespace

int Program::run(const std::vector<std::string>& words) const
{
    surviveFileSizeLimit();
    try {
        dispatch(*this, words);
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
