#include "app/cli/actions.h"
#include "app/common/progress_line.h"
#include "app/common/terminal.h"
#include "core/base/platform/files.h"
#include "core/base/platform/process.h"
#include "core/nn/architectures/loading.h"
#include "core/nn/pretrain/held_out.h"
#include "core/nn/pretrain/pretrain.h"
#include "core/user_data/model_download.h"

#include <iostream>

namespace icd::cli {
namespace {

void listModels(bool asJson)
{
    Json described;
    for (const CatalogueEntry& entry : catalogue()) {
        const std::string path = entry.isBuiltIn() ? "" : findWeights(entry);
        const std::string state = entry.isBuiltIn() ? openModel(entry.name, Device::cpu()).model.info().provenance
                                  : path.empty()    ? fmt::format("not here; \"icd models download {}\" fetches {} MB",
                                                                  entry.name, entry.bytes / 1'000'000)
                                                    : "at " + path;
        described.push_back({{"name", entry.name},
                             {"available", entry.isBuiltIn() || !path.empty()},
                             {"path", path.empty() ? Json() : Json(path)},
                             {"licence", entry.licence}});
        if (!asJson)
            std::cout << fmt::format("{}\n  {}\n  Licence: {}\n  Weights: {}\n", entry.name, entry.summary,
                                     entry.licence, state);
    }
    if (asJson)
        printJson({{"models", described}});
}

std::string download(const CatalogueEntry& entry)
{
    if (const std::string existing = findWeights(entry); sha256OfFile(existing) == entry.sha256)
        return existing;
    printNotes({{"fetching", fmt::format("Fetching {}. Licence: {}", entry.title, entry.licence)}});
    ProgressLine progress("Downloading");
    downloadModel(entry, progress.reporter(), catchInterrupts());
    return cachePath(entry);
}

} // namespace

void models(const Arguments& arguments)
{
    const std::vector<std::string>& operands = arguments.operands();
    if (operands.empty()) {
        listModels(arguments.has("json"));
        return;
    }
    const CatalogueEntry* entry = findEntry(operands.back());
    if (operands[0] != "download" || operands.size() < 2 || entry == nullptr || entry->isBuiltIn())
        throw usageError(R"(Use "icd models download NAME", with a listed model that is not built in)");
    const std::string path = download(*entry);
    if (arguments.has("json"))
        printJson({{"name", entry->name}, {"path", path}});
    else
        std::cout << entry->title << " is at " << path << '\n';
}

void train(const Arguments& arguments)
{
    const std::string out = arguments.text("out");
    const PretrainSettings settings{arguments.operands()[0],
                                    arguments.number("minutes", 0.0, 1e6).value_or(PretrainSettings().minutes),
                                    seedOf(arguments), startComputing(arguments),
                                    arguments.has("from") ? readFile(arguments.text("from"), 1 << 30) : ""};
    std::optional<ProgressLine> line(std::in_place);
    const auto report = [&](const PretrainProgress& progress) {
        line->show(progress.share, fmt::format("Step {}, loss {}", progress.steps, numberText(progress.loss, 3)));
    };
    pretrain(settings, {report, [&](const std::string& bytes) { writeFile(out, bytes); }, catchInterrupts()});
    line.reset();
    summary(out) << "Wrote " << out << " (" << loadModel(out, Device::cpu()).info().provenance << ").\n";
}

void scoreOnPrior(const Arguments& arguments)
{
    const int tables = arguments.number("tasks", 1, 100'000).value_or(100);
    const Model model = openModel(arguments.text("model", "kernel"), startComputing(arguments)).model;
    for (const auto& [family, scores] : scoreHeldOut(model, tables))
        std::cout << family << ": loss " << scores.loss() << ", AUC " << scores.classes().auc << '\n';
}

} // namespace icd::cli
