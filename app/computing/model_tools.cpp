#include "app/computing/model_tools.h"

#include "app/terminal/progress_line.h"
#include "app/terminal/terminal.h"
#include "core/architectures/loading.h"
#include "core/platform/files.h"
#include "core/platform/process.h"
#include "core/pretrain/pretrain.h"
#include "core/tensors/allocation.h"
#include "core/tensors/gpus.h"

#include <fmt/format.h>
#include <iostream>

namespace icd::cli {

Recipe recipeOf(const Arguments& arguments)
{
    return Recipe::named(arguments.text("recipe", Recipe::best().name()));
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

void pretrainInto(const std::string& architecture, std::uint64_t seed, const Arguments& arguments)
{
    const std::string out = arguments.requiredText("out");
    const PretrainSettings settings{
        architecture, arguments.number("minutes", 0.0, 1e6).value_or(PretrainSettings().minutes), seed,
        startComputing(arguments), arguments.has("from") ? readFile(arguments.text("from"), 1 << 30) : ""};
    ProgressLine line;
    const auto report = [&](const PretrainProgress& progress) {
        line.show(progress.share, concat("Step ", progress.steps, ", loss ", numberText(progress.loss, 3)));
    };
    pretrain(settings, {report, [&](const std::string& bytes) { writeFile(out, bytes); }, catchInterrupts()});
}

SpeedCase speedCaseOf(const Arguments& arguments)
{
    const SpeedCase usual;
    return {arguments.number("points", 1, maxContextRows).value_or(usual.points),
            arguments.number("queries", 1, 100'000).value_or(usual.queries),
            arguments.number("features", 1, maxColumns).value_or(usual.features),
            arguments.number("classes", 1, 1000).value_or(usual.classes), recipeOf(arguments)};
}

Model modelToTime(const std::string& name, const Arguments& arguments, Device device)
{
    return arguments.has("reference-size") ? untrainedModel(name, device) : openModel(name, device).model;
}

} // namespace icd::cli
