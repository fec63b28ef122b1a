#include "core/pretrain/pretrain.h"

#include <QCommandLineParser>
#include <QSaveFile>
#include <iostream>

int main(int argc, char** argv)
{
    const QCoreApplication application(argc, argv);
    QCommandLineParser parser;
    parser.addOptions({{"out", "The weight file.", "FILE"}, {"minutes", "How long to train.", "N", "45"}});
    parser.process(application);
    if (parser.positionalArguments().value(0) != "pretrain")
        parser.showHelp(2);
    icd::prepareComputeThread(0);
    const auto report = [](const icd::PretrainProgress& progress) {
        if (progress.steps % 100 == 0)
            std::cerr << progress.share << " step " << progress.steps << " loss " << progress.loss << '\n';
    };
    const auto save = [&](const std::string& bytes) {
        QSaveFile file(parser.value("out"));
        if (!file.open(QIODevice::WriteOnly) || file.write(bytes.data(), bytes.size()) < 0 || !file.commit())
            throw icd::Error(file.errorString().toStdString());
    };
    icd::pretrain({parser.positionalArguments().value(1).toStdString(), parser.value("minutes").toDouble()},
                  {report, save, {}});
}
