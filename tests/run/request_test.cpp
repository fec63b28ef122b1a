#include "core/data/writing/table_writer.h"
#include "core/desktop/session/edits.h"
#include "core/desktop/session/workbench.h"
#include "core/pipeline/saving/run_file.h"
#include "library/fitted.h"
#include "tests/app/programs.h"

#include <cfenv>
#include <thread>

namespace icd::test {
namespace {

Request everyFieldChanged()
{
    return {.source = "t.csv",
            .reading = {{"UTF-16LE", ';', 2, false, ',', true, '\'', "Sheet 2"},
                        {"y",
                         {{"a", Role::Numeric}, {"b", Role::Categorical}, {"c", Role::Ignored}},
                         DateOrder::MonthFirst,
                         {"?"},
                         {"NA"},
                         true,
                         4,
                         5,
                         Task::Regression,
                         "count"}},
            .split = {"subject", "day", "test.csv", Split{{0, 1}, {2}, {3}}, true, true, true, 3, Recipe::Best},
            .parents = {"old.csv"},
            .model = "mini",
            .points = 7,
            .steps = 8,
            .batch = 9,
            .patience = 0,
            .rate = 0.125,
            .seed = 11,
            .minutes = 1.5,
            .recipe = Recipe::Paper,
            .realistic = true,
            .portable = true,
            .free = true,
            .randomStart = true,
            .allRows = true,
            .noCopies = true,
            .minGroup = 3,
            .teacher = "kernel",
            .answers = "answers.csv",
            .threshold = "a=0.2",
            .costs = "a=3"};
}

void finish(Workbench& bench)
{
    while (!bench.run().isFinished())
        bench.stepForward();
}

} // namespace

class RequestTest : public QObject {
    Q_OBJECT

    /// An update with its own test rows, whose files are all gone.
    std::string savedUpdate() const
    {
        const Scratch gone;
        for (const auto& [name, seed] : {std::pair("old.csv", 0U), {"new.csv", 1U}, {"test.csv", 2U}})
            writeTable(makeExample("moons", {.rows = 100 + 10 * static_cast<int>(seed), .seed = seed}),
                       gone.path(name));
        Run parent = startRun({.source = gone.path("old.csv"), .points = 8, .steps = 10}, Device::cpu());
        proceed(parent);
        writeExport(exportRun(parent).written.files, gone.path("parent.csv"));
        Run update = startRun({.source = gone.path("new.csv"),
                               .split = {.test = gone.path("test.csv")},
                               .parents = {gone.path("parent.csv")},
                               .points = 8,
                               .steps = 10,
                               .allRows = false},
                              Device::cpu());
        proceed(update);
        saveRun(update.saved(), m_files.path("update.icdrun"));
        return m_files.path("update.icdrun");
    }

    Scratch m_files;

private slots:
    void everyFieldComesBackFromJson()
    {
        const Json changed = toJson(everyFieldChanged());
        QVERIFY(requestFrom(parseJson(jsonText(changed))) == everyFieldChanged());
        const Json plain = toJson(Request());
        QVERIFY(requestFrom(plain) == Request());
        for (const auto& [key, value] : plain.items())
            QVERIFY2(changed[key] != value, key.c_str());
    }

    void aWrongValueIsRefusedByName()
    {
        for (const char* text :
             {R"({"points": 2.5})", R"({"points": "ten"})", R"({"points": 1e12})", R"({"seed": -1})",
              R"({"task": "ranking"})", R"({"quote": ""})", R"({"free": "yes"})", R"({"split": {}})"}) {
            const Json json = parseJson(text);
            VERIFY_MENTIONS(refusal([&] { requestFrom(json); }), "The parameter " + json.begin().key() + " cannot be");
        }
    }

    void aRestartKeepsTheParentAndTheTestRows()
    {
        Workbench bench("cpu", [](const Note&) {});
        bench.openSaved(savedUpdate(), automaticModel);
        const Context result = bench.run().best().context;
        for (const std::uint64_t seed : {5, 0}) {
            Opening opening = bench.opening();
            opening.request.seed = seed;
            bench.open(opening);
            QCOMPARE(bench.run().data()->sourceRows(), 210);
            QCOMPARE(bench.run().data()->test.size(), 120);
        }
        finish(bench);
        QVERIFY(bench.run().best().context == result);
    }

    void runsOfOtherSizesKeepThemToo()
    {
        const Run run(loadRun(savedUpdate()), mini());
        const Run smaller = restartRun(run, requestsOfOtherSizes(run).at(0));
        QVERIFY(smaller.points() < run.points() && smaller.data()->test == run.data()->test &&
                smaller.setup().inputs == run.setup().inputs);
    }

    void afterABadEditEveryFrontEndHasOneBestStep()
    {
        Workbench bench("cpu", [](const Note&) {});
        bench.open({{.steps = 30, .allRows = false}, {example("moons")}});
        finish(bench);
        const int star = bench.frame().bestStep;
        Snapshot spoilt = withPinToggled(*bench.shown(), 0);
        spoilt.context.features *= -1;
        bench.commit(bench.run().data(), spoilt);
        bench.adjust({1e-6, 32, 0}); // Too slow and too brief to recover.
        finish(bench);
        QCOMPARE(bench.frame().bestStep, star);
        bench.save(m_files.path("edited.icdrun"));

        const auto printed = [](const QStringList& words) {
            return parseJson(icd(words + QStringList{"--json"}).output.toStdString());
        };
        QCOMPARE(printed({"inspect", m_files.qtPath("edited.icdrun")})["run"]["best_step"].get<int>(), star);
        QCOMPARE(
            printed({"distill", m_files.qtPath("edited.icdrun"), "--out", m_files.qtPath("edited.csv")})["best_step"]
                .get<int>(),
            star);
        COMPARE_TEXT(m_files.read("edited.csv"),
                     exportStep(bench.run(), *bench.run().history().at(star), bench.run().request()).written.files.csv);
    }

    void theSideFileRepeatsItsRun()
    {
        const auto exported = [](const Request& request) {
            Run run = startRun(request, Device::cpu());
            proceed(run);
            return exportRun(run).written.files;
        };
        const Request asked{.source = sourcePath("tests/run/fixtures/v1-source.csv"),
                            .reading = {.columns = {.roles = {{"ph", Role::Ignored}}}},
                            .points = 9,
                            .steps = 10,
                            .free = true,
                            .randomStart = true};
        const ExportFiles first = exported(asked);
        Request kept = requestFrom(parseJson(first.sideFile)["request"]);
        COMPARE_TEXT(std::exchange(kept.source, asked.source), "v1-source.csv"); // Its folder may name someone.
        QVERIFY(kept == asked);
        COMPARE_TEXT(exported(kept).csv, first.csv);
    }

    void aSavedRunKeepsWhatWasAskedAndNotWhatWasChosen()
    {
        Run run = runOf(example("orchard"), kernel(), {.steps = 10, .noCopies = true});
        proceed(run);
        run.adjust({0.1, 10, 0});
        saveRun(run.saved(), m_files.path("asked.icdrun"));
        QVERIFY(run.settings().chosePoints);
        QVERIFY(loadRun(m_files.path("asked.icdrun")).request ==
                (Request{.steps = 10, .rate = 0.1, .allRows = false, .noCopies = true}));

        const auto resumed = [&](const QStringList& words) {
            return icd(QStringList{"distill", m_files.qtPath("asked.icdrun"), "--out", m_files.qtPath("asked.csv")} +
                       words);
        };
        QCOMPARE(
            resumed({"--points", QString::number(run.settings().points), "--label", "class", "--seed", "0"}).status, 0);
        QCOMPARE(parseJson(m_files.read("asked.icd.json"))["closeness"]["copies"].get<int>(), 0);
        QVERIFY(parseJson(m_files.read("asked.icd.json"))["settings"]["no_copies"] == true);
        for (const QStringList& other :
             {QStringList{"--seed", "1"}, {"--free"}, {"--ignore", "ph"}, {"--test", orchard()}})
            VERIFY_MENTIONS(resumed(other).errors, "keeps its own " + other[0].toStdString());
    }

    void undoAndAnotherSizeKeepTheTeacher()
    {
        Workbench bench("cpu", [](const Note&) {});
        bench.open({{.steps = 30}, {example("moons")}});
        bench.commit(bench.run().data(), withPinToggled(*bench.shown(), 0));
        bench.stepForward();
        const std::shared_ptr<const Teacher> teacher = bench.run().teacher();
        QVERIFY(teacher != nullptr);
        bench.undo();
        QVERIFY(bench.run().teacher() == teacher);

        Opening opening = bench.opening();
        opening.request.points = 6;
        bench.open(opening);
        QVERIFY(bench.run().teacher() == teacher);
        opening.request.seed = 1;
        bench.open(opening);
        QVERIFY(bench.run().teacher() == nullptr);
    }

    /// Python predicts a few rows on its caller's thread.
    void aBorrowedThreadComputesAsOursDoAndIsLeftAsItWas()
    {
        const std::string fixtures = sourcePath("tests/run/fixtures/");
        const Fitted fitted = Fitted::of(readExport(fixtures + "v1.csv"), Device::cpu());
        std::array<bool, 2> flushes{};
        std::thread([&] {
            std::fesetenv(FE_DFL_ENV);
            const auto open = [&](const Dialect& dialect) { return openSource({fixtures + "v1-source.csv"}, dialect); };
            fitted.predict(open, {}, usualInterval,
                           StopToken([&] { return (flushes[0] = flushesDenormals(), false); }));
            flushes[1] = flushesDenormals();
        }).join();
        QCOMPARE(flushes, (std::array{true, false}));
    }

    void noThreadsMeansOneForEachCoreAgain()
    {
        const auto threadsWith = [](int threads) {
            int found = 0;
            std::thread([&] {
                prepareComputeThread(threads);
                found = computeThreads();
            }).join();
            return found;
        };
        const int usual = threadsWith(0);
        threadsWith(usual + 1);
        QCOMPARE(threadsWith(0), usual);
        prepareComputeThread(1);
    }

    void aFilesLastCharacterIsReadOrRefused()
    {
        const auto lastCell = [](const std::string& bytes, const std::string& encoding = {}) {
            return readSheet({"t.csv", bytes}, {.encoding = encoding}).columns.back().cell(1);
        };
        COMPARE_TEXT(lastCell("x,drink\n1,tea\n2,caf\xe9"), "café"); // In UTF-8 that byte would begin a character.
        VERIFY_MENTIONS(refusal([&] { lastCell("x,drink\n1,thé\n2,caf\xc3", "UTF-8"); }), "not all valid");
    }
};

const bool isRequestTestRegistered = registerTest<RequestTest>();

} // namespace icd::test

#include "request_test.moc"
