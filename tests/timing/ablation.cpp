// Leaves each ingredient of the best recipe out in turn, and prints validation scores. It never reads test rows.
// Usage: icd-ablation POINTS STEPS TABLE..., where each table's label is called class.

#include "core/export/export.h"
#include "core/reading/formats.h"
#include "core/tensors/allocation.h"

#include <iostream>

namespace {

using namespace icd;

struct Variant {
    const char* name;
    bool Recipe::* leftOut;
};

constexpr std::array<Variant, 8> variants{{{"best", nullptr},
                                           {"real shares", &Recipe::realShares},
                                           {"annealing", &Recipe::anneals},
                                           {"quick Adam", &Recipe::quickAdam},
                                           {"hard rows", &Recipe::seeksHardRows},
                                           {"even columns", &Recipe::evensColumns},
                                           {"learned labels", &Recipe::learnsLabels},
                                           {"column weights", &Recipe::weighsColumns}}};

void ablate(const std::string& path, const NamedModel& model, int points, int steps)
{
    ReadOptions reading;
    reading.columns.label = "class";
    const auto table = std::make_shared<const Table>(readTable({path}, reading));
    for (const Variant& variant : variants) {
        RunOptions options{.points = points, .steps = steps, .batch = points, .patience = 0};
        if (variant.leftOut != nullptr)
            options.recipe.*variant.leftOut = false;
        if (!options.recipe.anneals && std::ranges::count(table->columns, Role::Categorical, &Column::role) > 0)
            options.steps = steps / 2; // It then settles for as long again.
        Run run(table, model, options);
        run.finish();
        const LabelledRows written = asExported(run.distiller().best().context, run.data()->encoding);
        const Scores scores = model.model.score(written, run.data()->validation);
        std::cout << concat(table->name, ",", variant.name, ",", scores.auc, ",", scores.accuracy, "\n") << std::flush;
    }
}

} // namespace

int main(int argc, char** argv)
{
    try {
        const std::vector<std::string> words(argv + 1, argv + argc);
        const int points = std::stoi(words.at(0));
        const int steps = std::stoi(words.at(1));
        tuneAllocation();
        prepareComputeThread(1);
        const NamedModel model = openModel("kernel", Device::Cpu);
        for (const std::string& path : std::span(words).subspan(2))
            ablate(path, model, points, steps);
        return 0;
    } catch (const std::exception& error) {
        std::cerr << "Give the points, the steps and some tables. " << error.what() << '\n';
        return 2;
    }
}
