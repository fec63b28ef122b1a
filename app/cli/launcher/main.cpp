// icd: the command line. Loading LibTorch takes longer than reading most tables does, so this small program gives help,
// inspects tables and predicts with vote itself, and for anything else becomes the plug-in of the same name.

#include "app/cli/commands/commands.h"
#include "app/cli/commands/predict_command.h"
#include "app/cli/commands/table_report.h"
#include "core/base/platform/plugins.h"
#include "core/base/platform/process.h"
#include "core/data/reading/run_file_name.h"
#include "core/data/writing/export_paths.h"

int main(int argc, char** argv)
{
    using namespace icd;
    using namespace icd::cli;
    const auto run = [argv](const std::string& command, const Arguments& arguments) {
        if (command == "predict" && predictIfVote(arguments))
            return;
        if (command == "inspect" && (arguments.has("against") || arguments.has("test")) &&
            !hasOwnSideFile(arguments.operands()[0]))
            throw usageError("Only an export can be audited", "name one that has its side file beside it");
        if (command != "inspect" || isRunFile(arguments.operands()[0]) || hasOwnSideFile(arguments.operands()[0]) ||
            arguments.operands()[0].ends_with(attemptFileSuffix))
            becomePlugin("icd", argv);
        keepFreedMemory();
        printTableReport(readWithProgress(arguments.operands()[0], readOptionsOf(arguments)), arguments);
    };
    askThreadsToWaitPassively();
    return runIcd({argv + 1, argv + argc}, run);
}
