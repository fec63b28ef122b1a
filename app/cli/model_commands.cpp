#include "app/cli/commands.h"
#include "app/cli/terminal.h"
#include "core/home/model_download.h"
#include "core/distill/speed.h"
#include "core/pretrain/pretrain.h"

#include <QEventLoop>
#include <QJsonArray>
#include <QTimer>
#include <iostream>

namespace icd::cli {
namespace {

void listModels(bool asJson)
{
    QJsonArray described;
    for (const CatalogueEntry& entry : catalogue()) {
        const std::string path = entry.isBuiltIn() ? "" : findWeights(entry);
        const std::string state = entry.isBuiltIn() ? openModel(entry.name, Device::Cpu).model.info().provenance
                                  : path.empty() ? concat("not here; \"icd models download ", entry.name, "\" fetches ",
                                                          entry.bytes / 1'000'000, " MB")
                                                 : "at " + path;
        described.append(QJsonObject{{"name", QString::fromStdString(entry.name)},
                                     {"available", entry.isBuiltIn() || !path.empty()},
                                     {"path", path.empty() ? QJsonValue() : QString::fromStdString(path)},
                                     {"licence", QString::fromStdString(entry.licence)}});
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
    printNotes({concat("Fetching ", entry.title, ". Licence: ", entry.licence, ".")});
    const StopToken stop = catchInterrupts();
    ProgressLine progress;
    QEventLoop loop;
    ModelDownload transfer(entry);
    QString failure;
    QObject::connect(&transfer, &ModelDownload::progressed, [&](qint64 received, qint64 total) {
        progress.show(static_cast<double>(received) / static_cast<double>(total), "Downloading");
    });
    QObject::connect(&transfer, &ModelDownload::succeeded, &loop, &QEventLoop::quit);
    QObject::connect(&transfer, &ModelDownload::failed, [&](const QString& message) {
        failure = message;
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
    if (!failure.isEmpty())
        throw Error(failure.toStdString());
    return cachePath(entry);
}

void models(const Arguments& arguments)
{
    const std::vector<std::string> operands = arguments.operands();
    if (operands.empty()) {
        listModels(arguments.has("json"));
        return;
    }
    const CatalogueEntry* entry = findEntry(operands[1]);
    if (operands[0] != "download" || entry == nullptr || entry->isBuiltIn())
        throw InputError(R"(Use "icd models download NAME", with a listed model that is not built in.)");
    const std::string path = download(*entry);
    if (arguments.has("json"))
        printJson({{"name", QString::fromStdString(entry->name)}, {"path", QString::fromStdString(path)}});
    else
        std::cout << entry->title << " is at " << path << '\n';
}

void train(const Arguments& arguments)
{
    const std::string out = arguments.requiredText("out");
    const PretrainSettings settings{arguments.operands()[0],
                                    arguments.number("minutes", 0.001, 1e6).value_or(PretrainSettings().minutes),
                                    seedOf(arguments), startComputing(arguments)};
    {
        ProgressLine line;
        const auto report = [&](const PretrainProgress& progress) {
            line.show(progress.share, concat("Step ", progress.steps, ", loss ", numberText(progress.loss, 3)));
        };
        pretrain(settings, {report, [&](const std::string& bytes) { writeFile(out, bytes); }, catchInterrupts()});
    }
    std::cout << "Wrote " << out << " (" << Model::load(out, Device::Cpu).info().provenance << ").\n";
}

void timeModel(const Arguments& arguments)
{
    const SpeedCase usual;
    const SpeedCase size{arguments.number("points", 2, maxContextRows).value_or(usual.points),
                         arguments.number("queries", 1, 100'000).value_or(usual.queries),
                         arguments.number("features", 1, maxColumns).value_or(usual.features),
                         arguments.number("classes", 2, 1000).value_or(usual.classes)};
    const Device device = startComputing(arguments);
    const std::string name = modelFor(arguments.text("model", automaticModel), size.features, size.classes);
    const Model model =
        arguments.has("reference-size") ? Model::untrained(name, device) : openModel(name, device).model;
    const Speed speed = measureSpeed(model, size, catchInterrupts());
    if (arguments.has("json")) {
        printJson({{"model", QString::fromStdString(name)},
                   {"device", QString::fromStdString(deviceName(device))},
                   {"threads", computeThreads()},
                   {"step_seconds", speed.stepSeconds},
                   {"predict_seconds", speed.predictSeconds}});
        return;
    }
    std::cout << concat("On ", deviceName(device), " with ", counted(computeThreads(), "thread"), ", a step takes ",
                        numberText(speed.stepSeconds, 3), " s, and predicting takes ",
                        numberText(speed.predictSeconds, 3), " s.\n");
}

} // namespace

Command modelsCommand()
{
    return {"models", "[download NAME] [--json]", "List the models, or fetch one.", {0, 2}, {jsonOption()}, models};
}

Command pretrainCommand()
{
    const OptionList own{{"out", "Where to write the weights, once a minute and at the end.", "FILE"},
                         {"minutes", "How long to train. Default: 45.", "N"},
                         seedOption()};
    return {"pretrain",
            "ARCHITECTURE --out FILE [OPTIONS]",
            "Train a built-in model (mini or kernel) from nothing, on synthetic tables.",
            {1},
            own + computeOptions(),
            train};
}

Command speedCommand()
{
    const OptionList own{
        {"points", "Default: 1000.", "N"},
        {"queries", "Default: 1024.", "N"},
        {"features", "Default: 20.", "N"},
        {"classes", "Default: 2.", "N"},
        {"reference-size",
         "Time a built-in architecture with fresh weights, at the size that the speed figures are for."},
        modelOption(),
        jsonOption()};
    return {"speed",  "[OPTIONS]", "Time one step of distillation, and one prediction.", {0}, own + computeOptions(),
            timeModel};
}

} // namespace icd::cli
