#include "app/computing/model_tools.h"

#include "app/terminal/progress_line.h"
#include "core/architectures/loading.h"
#include "core/platform/files.h"
#include "core/platform/process.h"
#include "core/pretrain/pretrain.h"
#include "core/tensors/allocation.h"

namespace icd::cli {

Recipe recipeOf(const Arguments& arguments)
{
    return Recipe::named(arguments.text("recipe", Recipe::best().name()));
}

Device startComputing(const Arguments& arguments)
{
    tuneAllocation();
    prepareComputeThread(threadsOf(arguments));
    return chooseDevice(arguments.text("device", "auto"));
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
            arguments.number("classes", 1, 1000).value_or(usual.classes)};
}

Model modelToTime(const std::string& name, const Arguments& arguments, Device device)
{
    return arguments.has("reference-size") ? untrainedModel(name, device) : openModel(name, device).model;
}

} // namespace icd::cli
