#include "core/pipeline/saving/run_file.h"
#include "core/user_data/recovery.h"
#include "tests/app/programs.h"

#include <csignal>

namespace icd::test {
namespace {

QStringList briefly(const QString& input, const QString& out, const QStringList& more = {})
{
    return QStringList{"distill", input, "--out", out, "--points=9", "--steps=5", "--threads=1"} + more;
}

} // namespace

class LostWorkTest : public QObject {
    Q_OBJECT

private slots:
    void cleanup() { std::ranges::for_each(abandonedRuns(), discardIfAbandoned); }

    void aRunOutlivesItsExportsFolder()
    {
        const Scratch scratch;
        std::filesystem::create_directory(scratch.path("out"));
        QProcess process;
        process.start(program("icd"),
                      briefly(orchard(), scratch.qtPath("out/o.csv"), {"--steps=1000000", "--patience=0"}));
        QVERIFY(waitForNotes(process));
        std::filesystem::remove(scratch.path("out"));
        kill(static_cast<pid_t>(process.processId()), SIGTERM);
        QVERIFY(process.waitForFinished(hangMilliseconds) && process.exitCode() != 0);
        QCOMPARE(abandonedRuns().size(), 1U);
        VERIFY_MENTIONS(process.readAll().toStdString(), abandonedRuns()[0]);
        QCOMPARE(icd(briefly(QString::fromStdString(abandonedRuns()[0]), scratch.qtPath("o.csv"))).status, 0);
        QVERIFY(abandonedRuns().empty());
    }

    void aSaveThatFailsDoesNotCostTheExport()
    {
        const Scratch scratch;
        const Outcome outcome = run("prlimit", QStringList{"--fsize=100000", program("icd")} +
                                                   briefly(orchard(), scratch.qtPath("o.csv"),
                                                           {"--model=kernel", "--save", scratch.qtPath("r.icdrun")}));
        QCOMPARE(outcome.status, 1);
        VERIFY_MENTIONS(outcome.errors, "r.icdrun (File too large)");
        QCOMPARE(tableOf(scratch.read("o.csv")).rows, 9);
    }

    void aSavedRunNeverReplacesItsSource()
    {
        const Scratch scratch;
        const std::string source = readFile(orchard().toStdString(), 1 << 20);
        std::filesystem::create_directory(scratch.path("a"));
        scratch.write("a/t.csv", source);
        run("env",
            QStringList{"-C", scratch.qtPath("a"), program("icd")} + briefly("t.csv", "o.csv", {"--save=r.icdrun"}));
        for (const std::string folder : {"a", "moved"}) {
            std::filesystem::rename(scratch.path("a"), scratch.path(folder));
            const QString saved = scratch.qtPath(folder + "/r.icdrun");
            const QString table = scratch.qtPath(folder + "/t.csv");
            VERIFY_MENTIONS(icd(briefly(saved, table)).errors, "overwrite the input");
            VERIFY_MENTIONS(icd(briefly(saved, scratch.qtPath("o.csv"), {"--save", table})).errors,
                            "overwrite the input");
            COMPARE_TEXT(scratch.read(folder + "/t.csv"), source);
        }
    }

    void twoSpellingsOfOneOutputAreRefused()
    {
        const Scratch scratch;
        std::filesystem::create_symlink("x.csv", scratch.path("link"));
        for (const char* other : {"./x.csv", "././x.icd.json", "link"}) {
            const Outcome outcome = icd(briefly(orchard(), scratch.qtPath("x.csv"), {"--save", scratch.qtPath(other)}));
            QCOMPARE(outcome.status, 2);
            VERIFY_MENTIONS(outcome.errors, "export's own files");
        }
    }

    void aFreshRunSetsAnOlderSaveAside()
    {
        const Scratch scratch;
        const QStringList save{"--save", scratch.qtPath("r.icdrun")};
        icd(briefly(orchard(), scratch.qtPath("o.csv"), save));
        const std::string first = scratch.read("r.icdrun");
        VERIFY_MENTIONS(icd(briefly(orchard(), scratch.qtPath("o.csv"), save + QStringList{"--seed=1"})).errors,
                        "r.1.icdrun");
        QVERIFY(scratch.read("r.1.icdrun") == first && loadRun(scratch.path("r.icdrun")).settings.seed == 1);
        QCOMPARE(icd(briefly(scratch.qtPath("r.icdrun"), scratch.qtPath("o.csv"), save)).status, 0);
        QVERIFY(!QFile::exists(scratch.qtPath("r.2.icdrun")));
    }

    void twoExportsNeverShareASideFile()
    {
        for (const auto& [first, second] : {std::pair("z", "z.csv"), {"z.csv", "z"}}) {
            const Scratch scratch;
            for (int repeat = 0; repeat < 2; ++repeat)
                QCOMPARE(icd(briefly(orchard(), scratch.qtPath(first))).status, 0);
            const std::string side = scratch.read("z.icd.json");
            VERIFY_MENTIONS(icd(briefly(orchard(), scratch.qtPath(second), {"--seed=1"})).errors, "the side file of");
            COMPARE_TEXT(scratch.read("z.icd.json"), side);
        }
    }
};

const bool isLostWorkTestRegistered = registerTest<LostWorkTest>();

} // namespace icd::test

#include "lost_work_test.moc"
