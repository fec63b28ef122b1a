// The compiled half of scripts/check-gpu. Both commands run in the repository's root, on the device that "auto" takes.
//   icd-gpu-check checks   prints the checks as Markdown, and fails if one does
//   icd-gpu-check times    prints a line for each model: its name, and its seconds for a step and for bulk prediction

#include "core/base/stopwatch.h"
#include "core/base/text.h"
#include "core/nn/architectures/loading.h"
#include "core/nn/architectures/vote/vote.h"
#include "core/nn/pretrain/pretrain.h"
#include "core/nn/tensors/allocation.h"
#include "core/nn/tensors/gpus.h"
#include "core/simd/path.h"
#include "tests/devices/mixed_table.h"

#include <future>
#include <iostream>
#include <utility>

namespace icd::test {
namespace {

constexpr std::array checkedModels{"vote", "kernel", "mini", "tiny-v1", "tiny-v2"};

Model checkedModel(const std::string& name, Device device)
{
    if (name == "vote")
        return voteModel(device);
    return loadModel(name.starts_with("tiny-") ? fmt::format("tests/parity/fixtures/{}.ckpt", name.substr(5))
                                               : fmt::format("resources/{}.ckpt", name),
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
        const CaseOutputs expected = outputsOfCase(checkedModel(name, Device::cpu()), size);
        const fused::PathChoice plain(fused::Path::Plain);
        const Disagreement found = disagreementOf(expected, outputsOfCase(checkedModel(name, device), size));
        if (!found.isSlight())
            return {false,
                    fmt::format("probabilities differ by {}, gradients by {}", found.probabilities, found.gradient)};
        worst = {std::max(worst.probabilities, found.probabilities), std::max(worst.gradient, found.gradient)};
    }
    return {true, fmt::format("probabilities within {}, gradients within {} of the largest",
                              numberText(worst.probabilities, 2), numberText(worst.gradient, 2))};
}

Finding distilling(const std::string& name, bool isPortable, Device device)
{
    const MixedTable table(10'000, 20);
    const Model model = checkedModel(name, device);
    const Stopwatch watch;
    DistillSettings settings =
        model.info().isVote() ? defaultVoteSettings(100) : defaultSettings(table.training, 100, Recipe::Best);
    settings.portable = isPortable;
    settings.steps = isPortable ? 50 : 300;
    DistillProblem problem = table.problem();
    const Teacher teacher = fitTeacher(problem, {Effort::Draft}, {});
    problem.teacher = &teacher;
    Distiller distiller(model, problem, settings);
    stepToTheEnd(distiller);
    const Snapshot& best = distiller.best();
    const std::string took = fmt::format(" in {} s, with the teacher", decimalText(watch.seconds(), 1));
    if (isPortable) {
        const float first = distiller.state().origin.heldOutLoss.value_or(0);
        return {best.heldOutLoss < first, fmt::format("the loss fell from {} to {}{}", decimalText(first),
                                                      decimalText(best.heldOutLoss.value_or(0)), took)};
    }
    const double distilled = model.score(best.context, table.test).classes().auc;
    const double random = model.score(randomContext(table.training, settings.points, 0), table.test).classes().auc;
    return {distilled > random + 0.05,
            fmt::format("AUC {} against {} for random rows{}", decimalText(distilled), decimalText(random), took)};
}

Finding agreementOnGaps(const std::string& name, Device device)
{
    Context context = gaussianRows(200, 6, 3, 1);
    Matrix queries = gaussianRows(500, 6, 3, 2).features;
    for (Matrix* cells : {&context.features, &queries})
        *cells = (cells->array() > 1.3F).select(std::nanf(""), *cells);
    const Matrix expected = checkedModel(name, Device::cpu()).prepare(context).answers(queries).probabilities();
    const fused::PathChoice plain(fused::Path::Plain);
    const Matrix found = checkedModel(name, device).prepare(context).answers(queries).probabilities();
    const float gap = (found - expected).cwiseAbs().maxCoeff<Eigen::PropagateNaN>();
    return {gap < 1e-4F, "probabilities within " + numberText(gap, 2)};
}

/// The test scores of a brief run, at its start and its end.
std::pair<Scores, Scores> briefRun(const std::string& name, const MixedTable& table, Device device)
{
    const Model model = checkedModel(name, device);
    DistillSettings settings =
        model.info().isVote() ? defaultVoteSettings(50) : defaultSettings(table.training, 50, Recipe::Best);
    settings.steps = 60;
    DistillProblem problem{table.training, table.validation};
    const Teacher teacher = fitTeacher(problem, {Effort::Draft}, {});
    problem.teacher = &teacher;
    Distiller distiller(model, problem, settings);
    const Scores start = model.score(distiller.snapshot().context, table.test);
    stepToTheEnd(distiller);
    return {start, model.score(distiller.best().context, table.test)};
}

Finding numericLabel(const std::string& name, Device device)
{
    MixedTable table(4000, 8);
    for (LabelledRows* rows : {&table.training, &table.validation, &table.test}) {
        const Eigen::VectorXf numbers = rows->features.col(3).cwiseProduct(rows->features.col(4));
        rows->labels = Labels({numbers.begin(), numbers.end()}, LabelScale{1, {-0.3F, 0.3F}});
    }
    const auto [start, end] = briefRun(name, table, device);
    return {end.numbers().r2 > start.numbers().r2 + 0.1,
            fmt::format("R² went from {} to {}", decimalText(start.numbers().r2), decimalText(end.numbers().r2))};
}

Finding twoAtOnce(Device device)
{
    const MixedTable table(4000, 8);
    const auto lossOf = [&](const char* name) {
        prepareComputeThread(1);
        return briefRun(name, table, device).second.loss();
    };
    const auto start = [&](const char* name) { return std::async(std::launch::async, lossOf, name); };
    const std::array alone{start("vote").get(), start("kernel").get()};
    std::array together{start("vote"), start("kernel")};
    const double gap = std::abs(together[0].get() - alone[0]) + std::abs(together[1].get() - alone[1]);
    prepareComputeThread(0);
    // A GPU adds in no fixed order, and learning makes such differences grow.
    return {gap < 0.05, fmt::format("losses within {} of those of each run alone", numberText(gap, 2))};
}

Finding pretraining(const std::string& architecture, Device device)
{
    PretrainProgress last;
    pretrain({architecture, 0.05, 0, device, ""},
             {[&](const PretrainProgress& now) { last = now; }, [](const std::string&) {}, {}});
    return {last.loss > 0 && std::isfinite(last.loss),
            fmt::format("{} steps, with a mean loss of {}", last.steps, decimalText(last.loss))};
}

bool runChecks()
{
    // The CPU goes first, as when the window is switched to a GPU later.
    outputsOfCase(checkedModel("kernel", chooseDevice("cpu")), {8, 8, 2, 2});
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
        std::cout << fmt::format("| {} | {} | {} |\n", title, finding.passes ? "Passed" : "**Failed**", finding.words)
                  << std::flush;
    };
    for (const char* name : checkedModels)
        check(fmt::format("`{}` agrees with the CPU", name), [&] { return agreement(name, device); });
    for (const char* name : {"vote", "kernel"})
        check(fmt::format("10,000 generated rows to 100 points of `{}`", name),
              [&] { return distilling(name, false, device); });
    check("The same to portable rows", [&] { return distilling("kernel", true, device); });
    for (const char* name : {"vote", "kernel"})
        check(fmt::format("A numeric label with `{}`", name), [&] { return numericLabel(name, device); });
    for (const char* name : {"kernel", "mini", "tiny-v2"})
        check(fmt::format("`{}` reads gaps as the CPU does", name), [&] { return agreementOnGaps(name, device); });
    check("Two runs at once", [&] { return twoAtOnce(device); });
    for (const char* architecture : {"kernel", "mini"})
        check(fmt::format("Pretraining `{}`", architecture), [&] { return pretraining(architecture, device); });
    return allPass && (!device.isCpu() || nvidiaCards().empty());
}

void printTimes()
{
    const Device device = chooseDevice("auto");
    std::cout << deviceName(device) << '\n';
    for (const char* name : {"kernel", "mini"}) {
        const Model model = checkedModel(name, device);
        std::cout << fmt::format("{} {} {}\n", name, stepSeconds(model, {}),
                                 predictSeconds(model, {.queries = 16'384}));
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
