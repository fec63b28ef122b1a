// Leaves each ingredient of the best recipe out in turn, and prints scores on held-out rows. It never reads test rows.
// Usage: icd-ablation POINTS STEPS SEED VARIANTS TABLE..., where each table's label is called class. VARIANTS is "all",
// or some of the names below, joined by commas.

#include "core/base/stopwatch.h"
#include "core/reading/formats.h"
#include "core/run/run.h"
#include "core/tensors/allocation.h"

#include <filesystem>
#include <iostream>

namespace {

using namespace icd;

struct Variant {
    const char* name;
    bool Recipe::* leftOut;
};

constexpr auto variants = std::to_array<Variant>({{"best", nullptr},
                                                  {"teacher", &Recipe::taught},
                                                  {"centres", &Recipe::startsAtCentres},
                                                  {"relocation", &Recipe::relocates},
                                                  {"real-cells", &Recipe::realCells},
                                                  {"own-class", &Recipe::keepsClasses},
                                                  {"real-shares", &Recipe::realShares},
                                                  {"annealing", &Recipe::anneals},
                                                  {"quick-adam", &Recipe::quickAdam},
                                                  {"hard-rows", &Recipe::seeksHardRows},
                                                  {"even-columns", &Recipe::evensColumns},
                                                  {"learned-labels", &Recipe::learnsLabels},
                                                  {"column-weights", &Recipe::weighsColumns}});

void print(const Table& table, const std::string& variant, const Scores& scores, double seconds)
{
    std::cout << concat(std::filesystem::path(table.name).filename().string(), ",", variant, ",",
                        decimalText(scores.auc, 4), ",", decimalText(scores.accuracy, 4), ",",
                        decimalText(scores.loss, 4), ",", decimalText(seconds, 1), "\n")
              << std::flush;
}

/// Validation rows choose the step, and more so without a teacher. So the scores come from a quarter of the training
/// rows, which is kept back. The teacher's own scores, in brackets, are on the validation rows.
void ablate(const std::string& path, const std::string& wanted, const RunOptions& usual)
{
    const auto table = std::make_shared<const Table>(readTable({path}, {.columns = {.label = "class"}}));
    const NamedModel model = openModel(modelFor(automaticModel, *table), Device::cpu());
    Notes unused;
    Split split = splitRows(*table, 0, {}, true, unused);
    const auto kept = split.training.begin() + std::ssize(split.training) * 3 / 4;
    split.test.assign(kept, split.training.end());
    split.training.erase(kept, split.training.end());
    std::shared_ptr<const Teaching> teaching; // No variant changes it, and it takes as long as the steps do.
    for (const Variant& variant : variants) {
        if (wanted != "all" && wanted.find(variant.name) == std::string::npos)
            continue;
        RunOptions options = usual;
        options.split = split;
        if (variant.leftOut != nullptr)
            options.recipe.*variant.leftOut = false;
        if (!options.recipe.anneals)
            options.steps = usual.steps.value() / 2; // It then settles for as long again.
        Run run(table, model, options);
        if (!teaching && options.recipe.taught) {
            run.prepare();
            teaching = run.teaching();
            const std::array members{"(kernel)", "(boosted trees)", "(extra trees)", "(their mixture)"};
            for (std::size_t member = 0; member < members.size(); ++member)
                print(*table, members.at(member), teaching->validation.at(member), run.seconds());
        }
        const Stopwatch watch;
        Distiller distiller(model.model, run.task(), run.settings());
        if (options.recipe.taught)
            distiller.learnFrom(run.task(), *teaching);
        while (distiller.schedule().phase != Phase::Finished)
            distiller.step();
        print(*table, variant.name, run.test(asExported(distiller.best().context, run.data()->encoding)),
              watch.seconds());
    }
}

} // namespace

int main(int argc, char** argv)
{
    try {
        const std::vector<std::string> words(argv + 1, argv + argc);
        const RunOptions options{.points = std::stoi(words.at(0)),
                                 .steps = std::stoi(words.at(1)),
                                 .patience = 0,
                                 .seed = std::stoul(words.at(2))};
        const std::string& wanted = words.at(3);
        tuneAllocation();
        prepareComputeThread(1);
        for (const std::string& path : std::span(words).subspan(4))
            ablate(path, wanted, options);
        return 0;
    } catch (const std::exception& error) {
        std::cerr << "Give the points, the steps, a seed, the variants and some tables. " << error.what() << '\n';
        return 2;
    }
}
