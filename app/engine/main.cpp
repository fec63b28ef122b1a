// icd-engine: trains, times, and checks CUDA against the CPU, on machines that have no Qt.

#include "app/computing/model_tools.h"
#include "app/terminal/program.h"
#include "core/base/json.h"
#include "core/pretrain/held_out.h"

#include <iostream>

namespace {

using namespace icd;
using namespace icd::cli;

constexpr int skipped = 77;

Model chosenModel(const Arguments& arguments, Device device)
{
    return modelToTime(arguments.text("model", "kernel"), arguments, device);
}

void train(const Arguments& arguments)
{
    const auto seed = arguments.number<std::uint64_t>("seed", 0, std::numeric_limits<std::uint64_t>::max());
    pretrainInto(arguments.text("architecture", "mini"), seed.value_or(0), arguments);
}

void timeModel(const Arguments& arguments)
{
    const Device device = startComputing(arguments);
    const Speed speed = measureSpeed(chosenModel(arguments, device), speedCaseOf(arguments));
    std::cout << Json{{"device", deviceName(device)},
                      {"step_seconds", speed.stepSeconds},
                      {"predict_seconds", speed.predictSeconds}}
              << '\n';
}

void scoreOnPrior(const Arguments& arguments)
{
    const int tasks = std::max(1, arguments.number("tasks", 0, std::numeric_limits<int>::max()).value_or(100));
    for (const auto& [family, scores] : scoreHeldOut(chosenModel(arguments, startComputing(arguments)), tasks))
        std::cout << family << ": loss " << scores.loss << ", AUC " << scores.auc << '\n';
}

void checkCuda(const Arguments& arguments)
{
    const SpeedCase size = speedCaseOf(arguments);
    const Device device = startComputing(arguments);
    if (const std::optional<Note> reason = device.isCpu() ? whyNotGpu("auto") : std::nullopt) {
        std::cout << "Skipped: " << sentence(*reason) << '\n';
        throw Exit(skipped);
    }
    const Model onCard = chosenModel(arguments, device.isCpu() ? chooseDevice("cuda") : device);
    const Disagreement found =
        disagreementOf(answersToCase(chosenModel(arguments, Device::cpu()), size), answersToCase(onCard, size));
    const bool agrees = found.isSlight();
    std::cout << (agrees ? "Passed" : "Failed") << ": probabilities differ by " << found.probabilities
              << ", and gradients by " << found.gradient << " of the largest entry.\n";
    if (!agrees)
        throw Exit(1);
}

} // namespace

int main(int argc, char** argv)
{
    const OptionList model =
        OptionList{{"model", "A model's name, or a weight file. Default: kernel.", "M"}} + computeOptions();
    const Program program{
        "icd-engine",
        "Trains, times and checks the models, on a machine without Qt.",
        {{"pretrain",
          "--out FILE [OPTIONS]",
          "Train a built-in model on synthetic tables.",
          {0},
          OptionList{{"architecture", "mini, the default, or kernel.", "NAME"}} + pretrainOptions(),
          train},
         {"held-out",
          "[OPTIONS]",
          "Score a model on fixed synthetic tasks.",
          {0},
          OptionList{{"tasks", "For each family. Default: 100.", "N"}} + model,
          scoreOnPrior},
         {"speed", "[OPTIONS]", "Time one step and one prediction.", {0}, speedCaseOptions() + model, timeModel},
         {"devices", "[--json]", "List the processor and the GPUs.", {0}, {jsonOption()}, showDevices},
         {"check-cuda",
          "[OPTIONS]",
          "Compare the GPU with the CPU. Without one, exit with 77.",
          {0},
          speedCaseOptions() + model,
          checkCuda}}};
    return program.run({argv + 1, argv + argc});
}
