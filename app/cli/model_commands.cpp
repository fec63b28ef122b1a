#include "app/cli/actions.h"
#include "app/computing/model_tools.h"
#include "app/terminal/progress_line.h"
#include "app/terminal/terminal.h"
#include "core/architectures/loading.h"
#include "core/home/model_download.h"
#include "core/platform/process.h"

#include <QCoreApplication>
#include <QEventLoop>
#include <QTimer>
#include <iostream>

namespace icd::cli {
namespace {

void listModels(bool asJson)
{
    Json described;
    for (const CatalogueEntry& entry : catalogue()) {
        const std::string path = entry.isBuiltIn() ? "" : findWeights(entry);
        const std::string state = entry.isBuiltIn() ? openModel(entry.name, Device::cpu()).model.info().provenance
                                  : path.empty() ? concat("not here; \"icd models download ", entry.name, "\" fetches ",
                                                          entry.bytes / 1'000'000, " MB")
                                                 : "at " + path;
        described.push_back({{"name", entry.name},
                             {"available", entry.isBuiltIn() || !path.empty()},
                             {"path", path.empty() ? Json() : Json(path)},
                             {"licence", entry.licence}});
        if (!asJson)
            std::cout << concat(entry.name, "\n  ", entry.summary, "\n  Licence: ", entry.licence,
                                "\n  Weights: ", state, "\n");
    }
    if (asJson)
        printJson({{"models", described}});
}

std::string download(const CatalogueEntry& entry)
{
    if (const std::string existing = findWeights(entry); sha256OfFile(existing) == entry.sha256)
        return existing;
    printNotes({{"fetching", concat("Fetching ", entry.title, ". Licence: ", entry.licence)}});
    int noWords = 0;
    const QCoreApplication application(noWords, nullptr);
    const StopToken stop = catchInterrupts();
    ProgressLine progress;
    QEventLoop loop;
    ModelDownload transfer(entry);
    std::optional<Note> failure;
    QObject::connect(&transfer, &ModelDownload::progressed, [&](qint64 received, qint64 total) {
        progress.show(static_cast<double>(received) / static_cast<double>(total), "Downloading");
    });
    QObject::connect(&transfer, &ModelDownload::succeeded, &loop, &QEventLoop::quit);
    QObject::connect(&transfer, &ModelDownload::failed, [&](const Note& note) {
        failure = note;
        loop.quit();
    });
    QTimer poll;
    poll.callOnTimeout([&] {
        if (stop.requested())
            loop.quit();
    });
    poll.start(100);
    transfer.start();
    loop.exec();
    stop.check();
    if (failure)
        throw Error(*failure);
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
    const CatalogueEntry* entry = findEntry(operands[1]);
    if (operands[0] != "download" || entry == nullptr || entry->isBuiltIn())
        throw usageError(R"(Use "icd models download NAME", with a listed model that is not built in)");
    const std::string path = download(*entry);
    if (arguments.has("json"))
        printJson({{"name", entry->name}, {"path", path}});
    else
        std::cout << entry->title << " is at " << path << '\n';
}

void train(const Arguments& arguments)
{
    pretrainInto(arguments.operands()[0], seedOf(arguments), arguments);
    const std::string out = arguments.text("out");
    summary(out) << "Wrote " << out << " (" << loadModel(out, Device::cpu()).info().provenance << ").\n";
}

void timeModel(const Arguments& arguments)
{
    const SpeedCase size = speedCaseOf(arguments);
    const Device device = startComputing(arguments);
    const std::string name = modelFor(arguments.text("model", automaticModel), size.features, size.classes);
    const Speed speed =
        measureSpeed(modelToTime(name, arguments, device), size, ProgressLine("Timing").ticking(catchInterrupts()));
    if (arguments.has("json")) {
        printJson({{"model", name},
                   {"device", deviceName(device)},
                   {"threads", computeThreads()},
                   {"step_seconds", speed.stepSeconds},
                   {"predict_seconds", speed.predictSeconds}});
        return;
    }
    std::cout << concat("On ", deviceText(device, arguments), " with ", counted(computeThreads(), "thread"),
                        ", a step takes ", numberText(speed.stepSeconds, 3), " s, and predicting takes ",
                        numberText(speed.predictSeconds, 3), " s.\n");
}

} // namespace icd::cli
