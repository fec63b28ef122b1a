#pragma once

#include "app/terminal/options.h"

namespace icd::cli {

struct Command {
    std::string name;
    std::string synopsis; ///< What follows the name.
    std::string summary;
    std::vector<std::size_t> operandCounts;
    OptionList options;
    std::function<void(const Arguments&)> run = {};
};

/// A command throws this to end with a status of its own, having said why.
struct Exit : std::exception {
    explicit Exit(int code) : status(code) {}
    int status;
};

/// A program that is a list of commands.
struct Program {
    std::string name;
    std::string summary;
    std::vector<Command> commands;

    /// Runs the command that `words` name, or gives help. Returns the exit status.
    int run(const std::vector<std::string>& words) const;
};

} // namespace icd::cli
