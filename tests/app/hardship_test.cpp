#include "core/pipeline/saving/run_file.h"
#include "tests/app/programs.h"

namespace icd::test {
namespace {

QStringList shortRun(const QString& table, const QString& out, int seed = 0)
{
    return {"distill",     table,        "--out",       out,
            "--points=30", "--steps=40", "--threads=1", "--seed=" + QString::number(seed)};
}

bool endsWell(QProcess& process)
{
    return process.waitForFinished(2 * hangMilliseconds) && process.exitStatus() == QProcess::NormalExit &&
           process.exitCode() == 0;
}

} // namespace

/// The programs on a machine that is against them. CommandLineTest has the full disk.
class HardshipTest : public QObject {
    Q_OBJECT

private slots:
    void bothProgramsWorkWithAHomeThatCannotBeWritten()
    {
        const Scratch scratch;
        const QString home =
            QString::fromStdString(scratch.write("home", "A plain file, so that not even root can write in it."));
        QStringList homeless;
        for (const char* variable : {"HOME=", "XDG_CACHE_HOME=", "XDG_CONFIG_HOME=", "XDG_DATA_HOME="})
            homeless << variable + home;
        QCOMPARE(
            run("env", homeless + QStringList{program("icd")} + shortRun(orchard(), scratch.qtPath("a.csv"))).status,
            0);
        QCOMPARE(run("env", homeless + QStringList{program("icd-explorer"), "--steps=5", "--threads=1", "--screenshot",
                                                   scratch.qtPath("a.png")})
                     .status,
                 0);
        QCOMPARE(QDir(scratch.qtPath("")).entryList(QDir::Files),
                 (QStringList{"a.csv", "a.icd.json", "a.png", "home"}));
    }

    void aMemoryCapEndsInOneSentenceAndHarmsNoFile()
    {
        if (isSanitized)
            QSKIP("A sanitizer reserves more memory than any cap allows.");
        const Scratch scratch;
        scratch.write("wide.csv", lettersCsv(1500));
        scratch.write("o.csv", "older");
        const Outcome outcome =
            run("prlimit", {"--data=400000000", program("icd"), "distill", scratch.qtPath("wide.csv"), "--points=10000",
                            "--steps=1", "--threads=1", "--device=cpu", "--out", scratch.qtPath("o.csv")});
        VERIFY_MENTIONS(outcome.errors, "not enough memory");
        QCOMPARE(outcome.status, 1);
        COMPARE_TEXT(scratch.read("o.csv"), "older");
        QCOMPARE(QDir(scratch.qtPath("")).entryList(QDir::Files).size(), 2);
    }

    void aTableThatChangesAfterItIsReadChangesNothing()
    {
        const Scratch scratch;
        QVERIFY(QFile::copy(orchard(), scratch.qtPath("t.csv")));
        QProcess process;
        process.start(program("icd"), shortRun(scratch.qtPath("t.csv"), scratch.qtPath("a.csv")));
        QVERIFY(waitForNotes(process));
        scratch.write("t.csv", "something,else\n");
        QVERIFY(endsWell(process));
        icd(shortRun(orchard(), scratch.qtPath("b.csv")));
        COMPARE_TEXT(scratch.read("a.csv"), scratch.read("b.csv"));
    }

    void aTableThatChangesWhileItIsReadIsRefused()
    {
        const Scratch scratch;
        std::string text = "a,b,class\n";
        for (int row = 0; row < 300'000; ++row)
            text += fmt::format("{},{},k{}\n", row, row % 7, row % 2);
        const auto reader = openSource({scratch.write("t.csv", text)}, {});
        std::filesystem::resize_file(scratch.path("t.csv"), text.find('\n', text.size() - 1000) + 1);
        VERIFY_MENTIONS(refusal([&] { reader->readAll({}, {}, anyRows); }), "changed while");
    }

    void twoCopiesThatWriteTheSameFilesLeaveThemWhole()
    {
        const Scratch scratch;
        std::array<QProcess, 2> copies;
        for (const int seed : {0, 1})
            copies.at(seed).start(program("icd"), shortRun(orchard(), scratch.qtPath("a.csv"), seed)
                                                      << "--save" << scratch.qtPath("r.icdrun"));
        QVERIFY(endsWell(copies[0]) && endsWell(copies[1]));
        QCOMPARE(loadRun(scratch.path("r.icdrun")).distiller.now.schedule.step, 40);
        QVERIFY(QDir(scratch.qtPath("")).entryList({".*"}, QDir::Files | QDir::Hidden).isEmpty());
        QCOMPARE(icd({"predict", scratch.qtPath("a.csv"), orchard(), "--threads=1", "--out", scratch.qtPath("p.csv")})
                     .status,
                 0);
    }

    void aWorkbookThatIsCutShortReplacesNothing()
    {
        const Scratch scratch;
        icd({"distill", orchard(), "--out", scratch.qtPath("a.csv"), "--points=9", "--steps=0", "--hold-out"});
        scratch.write("p.xlsx", "older");
        // Room for the packed workbook, but not for its sheet before that is packed.
        const Outcome outcome = run("prlimit", {"--fsize=100000", program("icd"), "predict", scratch.qtPath("a.csv"),
                                                orchard(), "--out", scratch.qtPath("p.xlsx")});
        VERIFY_MENTIONS(outcome.errors, "cut short");
        QCOMPARE(outcome.status, 1);
        COMPARE_TEXT(scratch.read("p.xlsx"), "older");
    }

    void aProgramThatWaitsOnASilentPipeEndsOnSigterm()
    {
        const Scratch scratch;
        const char* script =
            R"(mkfifo silent; "$0" distill silent --out o.csv & exec 3>silent; kill $!; wait $!; echo $?)";
        const Outcome outcome = run("bash", {"-c", script, program("icd")}, scratch.qtPath(""));
        QVERIFY2(outcome.status == 0 && outcome.output.trimmed().toInt() > 0, outcome.output.data());
    }

    void aContextMayComeThroughAPipe()
    {
        const Scratch scratch;
        const QString context = QString::fromStdString(scratch.write("c.csv", "x,class\n-1,a\n-2,a\n1,b\n2,b\n"));
        icd({"predict", context, context, "--out", scratch.qtPath("p.csv")});
        QCOMPARE(run("bash", {"-c", R"(cat "$1" | "$0" predict /dev/stdin "$1" --out "$2")", program("icd"), context,
                              scratch.qtPath("q.csv")})
                     .status,
                 0);
        COMPARE_TEXT(scratch.read("q.csv"), scratch.read("p.csv"));
    }
};

const bool isHardshipTestRegistered = registerTest<HardshipTest>();

} // namespace icd::test

#include "hardship_test.moc"
