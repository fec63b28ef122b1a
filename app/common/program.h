#pragma once

#include "app/common/options.h"

#include <functional>

namespace icd::cli {

/// A word of a command that is no option.
struct Operand {
    std::string name;
    std::string help;
    bool isRequired = true;
    int most = 1; ///< How many words it takes.
};

/// A program, or one of its subcommands.
struct Command {
    std::string name;
    std::string summary;
    std::vector<Operand> operands = {};
    OptionList options = {};
    std::function<void(const Arguments&)> run = {};
};

/// A command throws this to end with a status of its own, having said why.
struct Exit : std::exception {
    explicit Exit(int code) : status(code) {}
    int status;
};

/// Runs the subcommand that `words` name, or the program itself if it has none, or gives help. Returns the exit status.
int runProgram(const Command& program, const std::vector<Command>& subcommands, const std::vector<std::string>& words);

} // namespace icd::cli
