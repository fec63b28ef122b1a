// icd: the command line. Loading LibTorch takes longer than reading most tables does, so this small program gives help
// and inspects tables itself, and for anything else becomes the one in app/cli.

#include "app/commands/commands.h"
#include "app/commands/table_report.h"
#include "core/export/paths.h"
#include "core/platform/companions.h"
#include "core/platform/process.h"
#include "core/run/run_file_name.h"

int main(int argc, char** argv)
{
    using namespace icd;
    using namespace icd::cli;
    const auto run = [argv](const std::string& command, const Arguments& arguments) {
        if (command != "inspect" || isRunFile(arguments.operands()[0]) || hasOwnSideFile(arguments.operands()[0]) ||
            arguments.operands()[0].ends_with(attemptFileSuffix))
            becomeCompanion("icd", argv);
        keepFreedMemory();
        printTableReport(readWithProgress(arguments.operands()[0], readOptionsOf(arguments)), arguments);
    };
    return icdProgram(run).run({argv + 1, argv + argc});
}
