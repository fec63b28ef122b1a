#include "app/common/computing.h"

#include "app/common/terminal.h"
#include "core/nn/tensors/allocation.h"
#include "core/nn/tensors/gpus.h"

namespace icd::cli {

Recipe recipeOf(const Arguments& arguments)
{
    return recipeNamed(arguments.text("recipe", recipeName(Recipe::Best)));
}

Request requestOf(const Arguments& arguments)
{
    if (arguments.has("all-rows") && arguments.has("hold-out"))
        throw usageError("--all-rows and --hold-out contradict each other", "give one of them");
    return {.reading = readOptionsOf(arguments),
            .split = {.group = arguments.text("group"),
                      .order = arguments.text("order"),
                      .test = arguments.text("test"),
                      .isRandom = arguments.has("random-split")},
            .parents = arguments.has("from") ? std::vector{arguments.text("from")} : std::vector<std::string>(),
            .model = arguments.text("model", automaticModel),
            .points = arguments.number("points", 2, maxContextRows),
            .steps = arguments.number("steps", 0, maxSteps),
            .batch = arguments.number("batch", 1, 100'000),
            .patience = arguments.number("patience", 0, maxSteps),
            .rate = arguments.number("rate", 1e-9, 1e38),
            .seed = seedOf(arguments),
            .minutes = arguments.number("minutes", 0.0, maxMinutes),
            .recipe = recipeOf(arguments),
            .realistic = arguments.has("realistic"),
            .portable = arguments.has("portable"),
            .free = arguments.has("free"),
            .allRows = arguments.has("all-rows") || arguments.has("hold-out") ? std::optional(arguments.has("all-rows"))
                                                                              : std::nullopt,
            .noCopies = arguments.has("no-copies"),
            .minGroup = arguments.number("min-group", 1, largestMinGroup),
            .teacher = arguments.text("teacher"),
            .answers = arguments.text("answers"),
            .threshold = arguments.given("threshold"),
            .costs = arguments.given("costs")};
}

Device startComputing(const Arguments& arguments)
{
    tuneAllocation();
    prepareComputeThread(threadsOf(arguments));
    const std::string wish = arguments.text("device", "auto");
    if (wish == "cpu") // A command never changes its mind, so it need not load CUDA in case it does.
        return Device::cpu();
    const Device device = chooseDevice(wish);
    printNotes(deviceNotes(wish));
    return device;
}

std::string deviceText(Device device, const Arguments& arguments)
{
    const std::optional<Note> reason = device.isCpu() ? whyNotGpu(arguments.text("device", "auto")) : std::nullopt;
    return deviceName(device) + (reason && reason->code == noDriverCode ? " (there is no NVIDIA driver)"
                                 : reason                               ? " (no GPU can be used)"
                                                                        : "");
}

} // namespace icd::cli
