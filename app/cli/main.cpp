// icd: the command line.

#include "app/cli/commands.h"

int main(int argc, char** argv)
{
    using namespace icd::cli;
    const Program program{"icd",
                          "In-context distillation: a few rows that stand for a large table.",
                          {distillCommand(), predictCommand(), explainCommand(), compareCommand(), benchmarkCommand(),
                           inspectCommand(), exampleCommand(), modelsCommand(), pretrainCommand(), speedCommand()}};
    return program.run({argv + 1, argv + argc});
}
