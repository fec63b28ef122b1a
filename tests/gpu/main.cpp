// The compiled half of scripts/check-gpu. Both commands run in the repository's root, on the device that "auto" takes.
//   icd-gpu-check checks   prints the checks as Markdown, and fails if one does
//   icd-gpu-check times    prints a line for each model: its name, and its seconds for a step and for bulk prediction

#include "core/architectures/loading.h"
#include "core/base/stopwatch.h"
#include "core/base/text.h"
#include "core/fused/path.h"
#include "core/pretrain/pretrain.h"
#include "core/tensors/allocation.h"
#include "core/tensors/gpus.h"
#include "core/tensors/recorder.h"
#include "tests/devices/mixed_table.h"

#include <iostream>
#include <utility>

namespace icd::test {
namespace {

constexpr std::array checkedModels{"kernel-reference", "kernel", "mini", "tiny-v1", "tiny-v2"};

Model checkedModel(const std::string& name, Device device)
{
    if (name == "kernel-reference")
        return untrainedModel("kernel", device);
    return loadModel(name.starts_with("tiny-") ? concat("tests/parity/fixtures/", name.substr(5), ".ckpt")
                                               : concat("resources/", name, ".ckpt"),
                     device);
}

struct Finding {
    bool passes;
    std::string words;
};

/// On a CPU, where there is no other device to compare, that one runs the GPU's operators.
Finding agreement(const std::string& name, Device device)
{
    Disagreement worst;
    for (const SpeedCase& size : {SpeedCase(), SpeedCase{37, 101, 3, 7}, SpeedCase{2500, 3000, 8, 3}}) {
        const Answers expected = answersToCase(checkedModel(name, Device::cpu()), size);
        const fused::PathChoice plain(fused::Path::Plain);
        const Disagreement found = disagreementOf(expected, answersToCase(checkedModel(name, device), size));
        if (!found.isSlight())
            return {false, concat("probabilities differ by ", found.probabilities, ", gradients by ", found.gradient)};
        worst = {std::max(worst.probabilities, found.probabilities), std::max(worst.gradient, found.gradient)};
    }
    return {true, concat("probabilities within ", numberText(worst.probabilities, 2), ", gradients within ",
                         numberText(worst.gradient, 2), " of the largest")};
}

Finding replaying(const std::string& name, const Recipe& recipe, Device device)
{
    const MixedTable table(2000, 8);
    const Model model = checkedModel(name, device);
    const auto distil = [&] {
        Distiller distiller(model, table.task(), {.points = 60, .steps = 40, .patience = 0, .recipe = recipe});
        const int replays = stepToTheEnd(distiller);
        return std::pair(replays, distiller.state().now.points.values);
    };
    const auto [replays, replayed] = distil();
    const auto makers = std::exchange(recorderMakers(), {});
    const Matrix plain = distil().second;
    recorderMakers() = makers;
    const float apart = (replayed - plain).cwiseAbs().mean();
    return {(replays > 0 || device.isCpu()) && apart < 0.01F,
            concat(replays, " steps were replays, and cells end ", numberText(apart, 2), " from those of plain steps")};
}

Finding distilling(bool isPortable, Device device)
{
    const MixedTable table(10'000, 20);
    const Model model = checkedModel("kernel", device);
    const Stopwatch watch;
    DistillSettings settings = defaultSettings(table.training, 100, Recipe::best());
    settings.recipe.portable = isPortable;
    settings.steps = isPortable ? 50 : 300;
    Distiller distiller(model, table.task(), settings);
    distiller.learnFrom(table.task(), teach(table.task(), model, 0, {}, {}));
    stepToTheEnd(distiller);
    const Snapshot& best = distiller.best();
    const std::string took = concat(" in ", decimalText(watch.seconds(), 1), " s, with the teacher");
    if (isPortable) {
        const float first = distiller.state().origin.misfit.value_or(0);
        return {best.misfit < first,
                concat("the loss fell from ", decimalText(first), " to ", decimalText(best.misfit.value_or(0)), took)};
    }
    const double distilled = model.score(best.context, table.test).auc;
    const double random = model.score(randomContext(table.training, settings.points, 0), table.test).auc;
    return {distilled > random + 0.05,
            concat("AUC ", decimalText(distilled), " against ", decimalText(random), " for random rows", took)};
}

Finding pretraining(const std::string& architecture, Device device)
{
    PretrainProgress last;
    pretrain({architecture, 0.05, 0, device, ""},
             {[&](const PretrainProgress& now) { last = now; }, [](const std::string&) {}, {}});
    return {last.loss > 0 && std::isfinite(last.loss),
            concat(last.steps, " steps, with a mean loss of ", decimalText(last.loss))};
}

bool runChecks()
{
    // The CPU goes first, as when the window is switched to a GPU later.
    answersToCase(checkedModel("kernel", chooseDevice("cpu")), {8, 8, 2, 2});
    for (const DeviceEntry& entry : listDevices())
        std::cout << "- " << entry.title << (entry.trouble ? ". " + sentence(*entry.trouble) : ".") << '\n';
    const Device device = chooseDevice("auto");
    std::cout << (device.isCpu() ? "\n**No GPU was used.** The CPU ran every check in its place.\n" : "")
              << "\n| Check, on " << deviceName(device) << " | | Found |\n|---|---|---|\n";
    bool allPass = true;
    const auto check = [&](const std::string& title, const std::function<Finding()>& find) {
        Finding finding{};
        try {
            finding = find();
        } catch (const std::exception& failure) {
            finding = {false, noteOf(failure).cause};
        }
        allPass = allPass && finding.passes;
        std::cout << concat("| ", title, " | ", finding.passes ? "Passed" : "**Failed**", " | ", finding.words, " |\n")
                  << std::flush;
    };
    for (const char* name : checkedModels)
        check(concat("`", name, "` agrees with the CPU"), [&] { return agreement(name, device); });
    for (const char* name : {"kernel", "mini", "tiny-v2"}) {
        for (const Recipe& recipe : {Recipe::best(), Recipe::paper()})
            check(concat("Recorded steps of `", name, "`, ", recipe.name()),
                  [&] { return replaying(name, recipe, device); });
    }
    check("10,000 generated rows to 100 points", [&] { return distilling(false, device); });
    check("The same to portable rows", [&] { return distilling(true, device); });
    for (const char* architecture : {"kernel", "mini"})
        check(concat("Pretraining `", architecture, "`"), [&] { return pretraining(architecture, device); });
    return allPass && (!device.isCpu() || nvidiaCards().empty());
}

void printTimes()
{
    const Device device = chooseDevice("auto");
    std::cout << deviceName(device) << '\n';
    for (const char* name : {"kernel-reference", "kernel", "mini"}) {
        const Model model = checkedModel(name, device);
        std::cout << concat(name, " ", stepSeconds(model, {}), " ", predictSeconds(model, {.queries = 16'384}), "\n");
    }
}

} // namespace
} // namespace icd::test

int main(int argc, char** argv)
{
    try {
        icd::tuneAllocation();
        icd::prepareComputeThread(0);
        if (argc == 2 && std::string_view(argv[1]) == "times") {
            icd::test::printTimes();
            return 0;
        }
        return icd::test::runChecks() ? 0 : 1;
    } catch (const std::exception& failure) {
        std::cerr << failure.what() << '\n';
        return 1;
    }
}
