// Prints how a default run's validation AUC rises with time: a line of table, seconds, points and AUC for some of its
// steps. Usage: icd-pace MINUTES TABLE..., where each table's label is called class. It never reads test rows. It also
// compiles in the tree of 1.0.0, which gives the baseline.

#include "core/base/stopwatch.h"
#include "core/run/run.h"

#if __has_include("core/reading/formats.h")
#include "core/reading/formats.h"
#include "core/tensors/allocation.h"
#define ICD_IS_CURRENT
#else
#include "core/table/interpret.h"
#endif

#include <filesystem>
#include <iostream>

namespace {

using namespace icd;

void follow(const std::string& path, double minutes)
{
    ReadOptions reading;
    reading.columns.label = "class";
    const auto table = std::make_shared<const Table>(readTable({path}, reading));
    RunOptions options;
    options.minutes = minutes;
#ifdef ICD_IS_CURRENT
    options.recipe.guardsAgainstLeaks = false; // So that both have the same validation rows.
#endif
    const NamedModel model = openModel("kernel", chooseDevice("cpu"));
    const Stopwatch watch;
    Run run(table, model, options);
    std::vector<std::pair<double, LabelledRows>> moments;
    const auto note = [&] {
        if (moments.empty() || watch.seconds() > 1.08 * moments.back().first || run.isFinished())
            moments.emplace_back(watch.seconds(),
                                 run.isFinished() ? run.distiller().best().context : run.history().last()->context);
        return true;
    };
    note();
#ifdef ICD_IS_CURRENT
    run.proceed(note, {}, true);
#else
    for (; !run.isFinished(); note())
        run.step();
#endif
    for (const auto& [seconds, context] : moments)
        std::cout << std::filesystem::path(path).filename().string() << ',' << seconds << ',' << context.size() << ','
                  << model.model.score(context, run.data()->validation.head(4000)).auc << '\n';
    std::cout << std::flush;
}

} // namespace

int main(int argc, char** argv)
{
    try {
        const std::vector<std::string> words(argv + 1, argv + argc);
#ifdef ICD_IS_CURRENT
        tuneAllocation();
#endif
        prepareComputeThread(2);
        for (std::size_t place = 1; place < words.size(); ++place)
            follow(words[place], std::stod(words[0]));
        return 0;
    } catch (const std::exception& error) {
        std::cerr << "Give the minutes and some tables. " << error.what() << '\n';
        return 2;
    }
}
