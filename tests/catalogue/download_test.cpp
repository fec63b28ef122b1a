#include "core/user_data/model_download.h"
#include "tests/catalogue/weight_server.h"
#include "tests/support/testing.h"

#include <QDir>
#include <QSignalSpy>

#include <future>

namespace icd::test {
namespace {

QDir cacheFolder()
{
    return QFileInfo(QString::fromStdString(cachePath(catalogue().back()))).dir();
}

/// "succeeded", or the message of the failure.
std::string fetch(const CatalogueEntry& entry, const ReportProgress& progress = {}, const StopToken& stop = {})
{
    // The server needs this thread's events.
    std::future<void> download = std::async(std::launch::async, [&] { downloadModel(entry, progress, stop); });
    while (download.wait_for(std::chrono::milliseconds(1)) != std::future_status::ready)
        QCoreApplication::processEvents();
    try {
        download.get();
        return "succeeded";
    } catch (const std::exception& failure) {
        return sentence(noteOf(failure));
    }
}

} // namespace

class DownloadTest : public QObject {
    Q_OBJECT

private slots:
    void cleanup() { cacheFolder().removeRecursively(); }

    void followsRedirectsAndChecksTheHash()
    {
        const WeightServer server;
        const CatalogueEntry entry = server.entry("/moved");
        QVERIFY(findWeights(entry).empty());
        COMPARE_TEXT(fetch(entry), "succeeded");
        COMPARE_TEXT(findWeights(entry), cachePath(entry));
        COMPARE_TEXT(loadModel(cachePath(entry), Device::cpu()).info().architecture, "tabpfn-v2");
    }

    void aFailureSaysWhyAndLeavesNothing_data()
    {
        QTest::addColumn<QString>("path");
        QTest::addColumn<QString>("cause");
        QTest::newRow("refusal") << "/forbidden" << "HTTP status 403";
        QTest::newRow("wrong hash") << "/altered" << "SHA-256";
        QTest::newRow("too long") << "/padded" << "more than the published file";
        QTest::newRow("cut off") << "/cut" << "network failed";
        QTest::newRow("endless redirects") << "/loop" << "network failed";
    }

    void aFailureSaysWhyAndLeavesNothing()
    {
        QFETCH(const QString, path);
        QFETCH(const QString, cause);
        const WeightServer server;
        const std::string message = fetch(server.entry(path));
        VERIFY_MENTIONS(message, cause.toStdString());
        VERIFY_MENTIONS(message, cachePath(server.entry(path)));
        QVERIFY(cacheFolder().isEmpty());
    }

    void cancellingLeavesNothing()
    {
        const WeightServer server;
        bool hasBegun = false;
        COMPARE_TEXT(
            fetch(
                server.entry("/stalled"), [&](double) { hasBegun = true; }, StopToken([&] { return hasBegun; })),
            "Stopped.");
        QVERIFY(cacheFolder().isEmpty());
    }

    void goesThroughAProxy()
    {
        const WeightServer proxy;
        CatalogueEntry entry = proxy.entry("/weights");
        entry.url = "http://weights.invalid/weights"; // No such host can exist, so only the proxy can answer.
        qputenv("http_proxy", "http://127.0.0.1:" + QByteArray::number(proxy.port()));
        const std::string outcome = fetch(entry);
        qunsetenv("http_proxy");
        COMPARE_TEXT(outcome, "succeeded");
        QCOMPARE(proxy.requests(), 1);
    }

    void reusesThePythonPackagesCopy()
    {
        const WeightServer server;
        const CatalogueEntry entry = server.entry("/weights");
        QDir::home().mkpath("tabpfn"); // The tests' home is their cache folder too.
        const std::string copy = QDir::home().filePath("tabpfn/").toStdString() + entry.fileName;
        writeFile(copy, "too short");
        QVERIFY(findWeights(entry).empty());
        writeFile(copy, readFile(sourcePath("tests/parity/fixtures/v2.ckpt"), 1 << 20));
        COMPARE_TEXT(findWeights(entry), copy);
        std::filesystem::remove(copy);
    }

    void onlyThePublishedFileGetsThePublishedName()
    {
        VERIFY_MENTIONS(refusal([] { openModel("tabpfn-v2", Device::cpu()); }), "icd models download tabpfn-v2");
        const CatalogueEntry& entry = *findEntry("tabpfn-v2");
        cacheFolder().mkpath(".");
        writeFile(cachePath(entry), std::string(entry.bytes, 'x'));
        VERIFY_MENTIONS(refusal([] { openModel("tabpfn-v2", Device::cpu()); }), "does not have the SHA-256");

        const NamedModel file = openModel(sourcePath("tests/parity/fixtures/v2.ckpt"), Device::cpu());
        COMPARE_TEXT(file.title, "v2.ckpt (weight file)");
        COMPARE_TEXT(file.attribution(), "Built with PriorLabs-TabPFN");
        QVERIFY(mini().attribution().empty());
    }
};

const bool isDownloadTestRegistered = registerTest<DownloadTest>();

} // namespace icd::test

#include "download_test.moc"
