#include "app/cli/actions.h"
#include "app/common/progress_line.h"
#include "app/common/terminal.h"
#include "core/base/platform/process.h"
#include "core/distill/speed.h"
#include "core/nn/tensors/gpus.h"

#include <iostream>

namespace icd::cli {
namespace {

constexpr int skippedStatus = 77; // As test harnesses know it.

SpeedCase speedCaseOf(const Arguments& arguments)
{
    const SpeedCase usual;
    return {arguments.number("points", 1, maxContextRows).value_or(usual.points),
            arguments.number("queries", 1, 100'000).value_or(usual.queries),
            arguments.number("features", 1, maxColumns).value_or(usual.features),
            arguments.number("classes", 1, 1000).value_or(usual.classes), recipeOf(arguments)};
}

} // namespace

void showDevices(const Arguments& arguments)
{
    prepareComputeThread(0);
    const Device automatic = chooseDevice("auto");
    Json described;
    for (const auto& [device, title, trouble] : listDevices()) {
        const std::string name = device ? deviceName(*device) : "cuda";
        described.push_back({{"name", name},
                             {"title", title},
                             {"usable", !trouble},
                             {"code", trouble ? Json(trouble->code) : Json()},
                             {"reason", trouble ? Json(trouble->cause) : Json()},
                             {"remedy", trouble ? Json(trouble->remedy.advice) : Json()}});
        if (!arguments.has("json"))
            std::cout << fmt::format("{:<8}{}. {}\n", name, title,
                                     trouble               ? sentence(*trouble)
                                     : device == automatic ? "This is what auto takes."
                                                           : "It works.");
    }
    if (arguments.has("json"))
        printJson({{"auto", deviceName(automatic)}, {"devices", described}});
}

void timeModel(const Arguments& arguments)
{
    const SpeedCase size = speedCaseOf(arguments);
    const Device device = startComputing(arguments);
    const std::string name = modelFor(arguments.text("model", automaticModel), size.features, size.classes);
    const Speed speed =
        measureSpeed(openModel(name, device).model, size, ProgressLine("Timing").ticking(catchInterrupts()));
    if (arguments.has("json")) {
        printJson({{"model", name},
                   {"device", deviceName(device)},
                   {"threads", computeThreads()},
                   {"step_seconds", speed.stepSeconds},
                   {"predict_seconds", speed.predictSeconds}});
        return;
    }
    std::cout << fmt::format("On {} with {}, a step takes {} s, and predicting takes {} s.\n",
                             deviceText(device, arguments), counted(computeThreads(), "thread"),
                             numberText(speed.stepSeconds, 3), numberText(speed.predictSeconds, 3));
}

void checkCuda(const Arguments& arguments)
{
    const SpeedCase size = speedCaseOf(arguments);
    const Device device = startComputing(arguments);
    if (const std::optional<Note> reason = device.isCpu() ? whyNotGpu("auto") : std::nullopt) {
        std::cout << "Skipped: " << sentence(*reason) << '\n';
        throw Exit(skippedStatus);
    }
    const auto answersOn = [&](Device chosen) {
        return outputsOfCase(openModel(arguments.text("model", "kernel"), chosen).model, size);
    };
    const Disagreement found =
        disagreementOf(answersOn(Device::cpu()), answersOn(device.isCpu() ? chooseDevice("cuda") : device));
    std::cout << (found.isSlight() ? "Passed" : "Failed") << ": probabilities differ by " << found.probabilities
              << ", and gradients by " << found.gradient << " of the largest entry.\n";
    if (!found.isSlight())
        throw Exit(1);
}

} // namespace icd::cli
