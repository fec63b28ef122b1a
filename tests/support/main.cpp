// icd-tests CLASS [Qt Test's arguments]: runs one test class, with no display and in a home of its own.

#include "core/distill/speed.h"
#include "core/nn/tensors/allocation.h"
#include "tests/support/testing.h"

#include <QApplication>
#include <QProcess>
#include <iostream>

namespace icd::test {

std::map<QString, TestFactory>& registry()
{
    static std::map<QString, TestFactory> factories;
    return factories;
}

const NamedModel& mini()
{
    static const NamedModel model = openModel("mini", Device::cpu());
    return model;
}

const NamedModel& kernel()
{
    static const NamedModel model = openModel("kernel", Device::cpu());
    return model;
}

std::string lettersCsv(int columns)
{
    const Matrix centres = 4 * gaussianRows(26, columns, 26, 0).features;
    const Context noise = gaussianRows(260, columns, 26, 1);
    std::string text;
    for (int column = 0; column < columns; ++column)
        text += fmt::format("x{},", column);
    text += "class\n";
    for (int row = 0; row < noise.size(); ++row) {
        for (int column = 0; column < columns; ++column)
            text += fmt::format("{},", centres(noise.labels.stratum(row), column) + noise.features(row, column));
        text += std::string(1, static_cast<char>('A' + noise.labels.stratum(row))) + "\n";
    }
    return text;
}

void addRowPerArchitecture()
{
    QTest::addColumn<QString>("weights");
    QTest::newRow("mini") << "resources/mini.ckpt";
    QTest::newRow("kernel") << "resources/kernel.ckpt";

    QTest::newRow("v1") << "tests/parity/fixtures/v1.ckpt";
    QTest::newRow("v2") << "tests/parity/fixtures/v2.ckpt";
}

Model architectureOfRow()
{
    QFETCH(const QString, weights);
    return loadModel(sourcePath(weights.toStdString()), Device::cpu());
}

namespace {

/// Qt Test cannot go on after an exception, so the functions after the one that hung get a process of their own.
void runTheRest(const QObject& test, const Hang& hang, const QStringList& arguments)
{
    std::cerr << hang.what() << '\n';
    QStringList rest{arguments[1]};
    const QMetaObject& kind = *test.metaObject();
    for (int index = kind.indexOfSlot(hang.function + "()") + 1; index < kind.methodCount(); ++index) {
        const QString name = kind.method(index).name();
        const bool isFixture = name.startsWith("init") || name.startsWith("cleanup") || name.endsWith("_data");
        if (!isFixture && (arguments.size() == 2 || arguments.contains(name)))
            rest << name;
    }
    if (rest.size() > 1)
        QProcess::execute(QCoreApplication::applicationFilePath(), rest);
}

} // namespace

} // namespace icd::test

int main(int argc, char** argv)
{
    const auto& classes = icd::test::registry();
    if (argc < 2 || !classes.contains(argv[1])) {
        std::cerr << "Name one of these classes:\n";
        for (const auto& [name, factory] : classes)
            std::cerr << "  " << name.toStdString() << '\n';
        return 2;
    }
    const QTemporaryDir home;
    for (const char* variable : {"HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_RUNTIME_DIR"})
        qputenv(variable, home.path().toUtf8());
    for (const char* variable : {"HF_HOME", "TABPFN_MODEL_CACHE_DIR", "VIRTUAL_ENV", "CONDA_PREFIX", "http_proxy",
                                 "all_proxy", "no_proxy", "DISPLAY", "WAYLAND_DISPLAY"})
        qunsetenv(variable);
    qputenv("QT_QPA_PLATFORM", "offscreen");
    qputenv("QT_FONT_DPI", "96");
    const QApplication application(argc, argv);
    QApplication::setOrganizationName("icd-tests");
    icd::tuneAllocation();
    icd::prepareComputeThread(1);
    const std::unique_ptr<QObject> test = classes.at(argv[1])();
    try {
        return QTest::qExec(test.get(), argc - 1, argv + 1);
    } catch (const icd::test::Hang& hang) {
        icd::test::runTheRest(*test, hang, QApplication::arguments());
        return 1;
    }
}
