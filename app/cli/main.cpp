// The commands of icd that need LibTorch. The launcher starts this in its own place.

#include "app/cli/actions.h"
#include "app/cli/commands/commands.h"

int main(int argc, char** argv)
{
    using namespace icd::cli;
    const std::map<std::string, void (*)(const Arguments&)> actions{
        {"distill", distill},     {"merge", merge},           {"convert", convert},
        {"predict", predict},     {"explain", explain},       {"compare", compareLearners},
        {"benchmark", benchmark}, {"inspect", inspect},       {"example", writeExample},
        {"models", models},       {"pretrain", train},        {"speed", timeModel},
        {"devices", showDevices}, {"held-out", scoreOnPrior}, {"check-cuda", checkCuda}};
    const auto run = [&](const std::string& command, const Arguments& arguments) { actions.at(command)(arguments); };
    return runIcd({argv + 1, argv + argc}, run);
}
