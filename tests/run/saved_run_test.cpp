#include "core/base/random.h"
#include "core/pipeline/export/export.h"
#include "core/pipeline/saving/archive.h"
#include "core/pipeline/saving/run_file.h"
#include "core/user_data/recovery.h"
#include "tests/support/testing.h"

#include <QDir>
#include <zlib.h>

namespace icd::test {

struct OlderRecord {
    int count = 0;
    friend void describe(auto& archive, OlderRecord& record) { archive.field("count", record.count); }
};

struct NewerRecord {
    std::string extra = "default";
    int count = 0;

    friend void describe(auto& archive, NewerRecord& record)
    {
        archive.laterField("extra", record.extra);
        archive.field("count", record.count);
    }
};

class SavedRunTest : public QObject {
    Q_OBJECT

private slots:
    void resumingEqualsNeverStopping_data()
    {
        QTest::addColumn<bool>("isBest");
        QTest::addColumn<bool>("realistic");
        QTest::newRow("paper") << false << false;
        QTest::newRow("best") << true << false;
        QTest::newRow("realistic") << true << true;
    }

    void resumingEqualsNeverStopping()
    {
        QFETCH(bool, isBest);
        QFETCH(bool, realistic);
        const NamedModel& model = isBest ? kernel() : mini();
        const Scratch scratch;
        const RunOptions options{.points = 12,
                                 .steps = isBest ? 75 : 30,
                                 .batch = 64,
                                 .recipe = isBest ? Recipe::best() : Recipe::paper(),
                                 .realistic = realistic};
        Run steady(example("orchard"), model, options);
        steady.finish();
        for (const int stopAt : {0, 13, 30, 37}) { // While learning, at the turn, and while annealing.
            Run first(example("orchard"), model, options);
            for (int step = 0; step < stopAt; ++step)
                first.step({}, false);
            saveRun(first.saved(), scratch.path("r.icdrun"));
            Run second(loadRun(scratch.path("r.icdrun")), model);
            second.finish();
            QVERIFY(second.history().last()->context == steady.history().last()->context);
            COMPARE_TEXT(makeExport(second, second.distiller().best()).sideFile,
                         makeExport(steady, steady.distiller().best()).sideFile);
        }
    }

    void moreStepsEqualAskingForThemAtFirst()
    {
        for (const Recipe& recipe : {Recipe::paper(), Recipe::best()}) {
            Run longer(example("orchard"), kernel(), {.points = 12, .steps = 100, .batch = 64, .recipe = recipe});
            longer.finish();
            Run extended(example("orchard"), kernel(), {.points = 12, .steps = 50, .batch = 64, .recipe = recipe});
            extended.finish();
            extended.adjust({longer.settings().rate, 100});
            extended.finish();
            QVERIFY(extended.distiller().best().context == longer.distiller().best().context);
        }
    }

    void everyVersionOpensWholeAndResumes_data()
    {
        QTest::addColumn<QString>("name");
        QTest::newRow("1") << "v1.icdrun";
        QTest::newRow("2") << "v2.icdrun";
    }

    void everyVersionOpensWholeAndResumes()
    {
        QFETCH(QString, name);
        const SavedRun saved = loadRun(sourcePath("tests/run/fixtures/" + name.toStdString()));
        const Note& guess = saved.data->table->notes.at(0);
        COMPARE_TEXT(sentence(guess), "The label is taken to be \"class\" (--label).");
        QCOMPARE(guess.remedy, overruledBy({Setting::Label}));
        QCOMPARE(saved.data->table->rows, 200);
        COMPARE_TEXT(saved.data->table->columns[7].name, "variety");
        QCOMPARE(saved.settings,
                 (DistillSettings{9, 20, 0.03, 5, 128, 200, 3, {true, true, true, true, true, true, true}}));
        QCOMPARE(saved.history.snapshots().size(), 21U);
        Run run(saved, reopenModel(automaticModel, saved.model, Device::cpu()));
        const ContextParameters& parameters = run.distiller().best().context.parameters;
        QVERIFY(parameters.curves.size() == 9 && parameters.labelShifts.rows() == 9 &&
                parameters.columnWeights.rows() == 20);
        COMPARE_TEXT(makeExport(run, run.distiller().best()).csv,
                     readFile(sourcePath("tests/run/fixtures/v1.csv"), 1 << 20));

        // What 1.0.0 made of ten more steps. Other processors round differently, and steps amplify that.
        const Matrix expected =
            QueryReader(saved.data->encoding).features(readSheet({sourcePath("tests/run/fixtures/v1-resumed.csv")}));
        const auto distance = [&] {
            return (FittedContext::of(run, run.distiller().best()).points.features - expected).cwiseAbs().mean();
        };
        QCOMPARE_GT(distance(), 0.02F);
        run.adjust({saved.settings.rate, 30});
        run.finish();
        QCOMPARE_LT(distance(), 0.002F);
    }

    void aNewFieldNeedsNoNewVersion()
    {
        const auto bytesOf = [](const auto& value) {
            std::string bytes;
            ArchiveWriter([&](std::string_view more) { bytes += more; })(value);
            return bytes;
        };
        OlderRecord older;
        ArchiveReader(bytesOf(NewerRecord{"text", 5}), true)(older);
        QCOMPARE(older.count, 5);
        NewerRecord newer;
        ArchiveReader(bytesOf(older), true)(newer);
        QVERIFY(newer.count == 5 && newer.extra == "default");
    }

    void damageIsNamed()
    {
        const Scratch scratch;
        const std::string intact = readFile(sourcePath("tests/run/fixtures/v1.icdrun"), 1 << 20);
        const auto whyRefused = [&](const std::string& bytes) {
            return refusal([&] { loadRun(scratch.write("r.icdrun", bytes)); });
        };
        VERIFY_MENTIONS(whyRefused(intact.substr(0, intact.size() / 2)), "damaged or cut short");
        VERIFY_MENTIONS(whyRefused(std::string(intact).replace(9000, 3, "xyz")), "damaged or cut short");
        VERIFY_MENTIONS(whyRefused(std::string(intact).replace(8, 1, "\x03")), "newer ICD Explorer");
        VERIFY_MENTIONS(whyRefused("x,y\n"), "not a saved run");
    }

    void damageBehindAGoodChecksumIsStillSafe()
    {
        const Scratch scratch;
        Random random(0, Stream::Sample);
        int refused = 0;
        for (int trial = 0; trial < 200; ++trial) {
            std::string bytes =
                readFile(sourcePath(fmt::format("tests/run/fixtures/v{}.icdrun", 1 + trial % 2)), 1 << 20);
            bytes.resize(bytes.size() - 4);
            bytes[12 + random.below(static_cast<int>(bytes.size()) - 12)] = static_cast<char>(random.below(256));
            const auto checksum = std::bit_cast<std::array<char, 4>>(
                static_cast<std::uint32_t>(crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size())));
            bytes.append(checksum.begin(), checksum.end());
            refused +=
                refusal([&] { Run(loadRun(scratch.write("r.icdrun", bytes)), kernel()); }).starts_with("Cannot open")
                    ? 1
                    : 0;
        }
        QCOMPARE_GT(refused, 10);
    }

    void onlyAnAbandonedAutosaveIsOffered()
    {
        const Run run(example("moons"), mini(), {});
        const QDir folder(QDir::home().filePath("icd-explorer/recovery"));
        const std::string leftover = folder.filePath("killed.icdrun").toStdString();
        {
            Autosave autosave({}, 0);
            QVERIFY(autosave.saveIfDue(run).empty());
            QVERIFY(abandonedRuns().empty());
            std::filesystem::copy_file(folder.entryInfoList({"*.icdrun"}).at(0).filesystemFilePath(), leftover);
        }
        QCOMPARE(abandonedRuns(), std::vector{leftover});
        discardIfAbandoned(std::filesystem::relative(leftover));
        QVERIFY(folder.isEmpty());
        Autosave unwritable("/no/such/folder.icdrun", 0);
        VERIFY_MENTIONS(joined(unwritable.saveIfDue(run)), "cannot save itself");
    }

    void historyStaysBoundedAndKeepsWhatMatters()
    {
        for (const int cells : {32, 50'000}) {
            History history;
            Snapshot snapshot;
            snapshot.context.features = Matrix::Zero(1, cells);
            const int last = cells > 1000 ? 1003 : 20'003;
            for (snapshot.step = 0; snapshot.step <= last; ++snapshot.step)
                history.add(snapshot, std::min(snapshot.step, 777));
            QVERIFY(history.snapshots().size() <= 1500 && history.curve().size() <= 1500 &&
                    history.bytes() <= 32 << 20);
            for (const int step : {0, 100, 200, 400, 777, last})
                QCOMPARE(history.at(step)->step, step);
        }
    }
};

const bool isSavedRunTestRegistered = registerTest<SavedRunTest>();

} // namespace icd::test

#include "saved_run_test.moc"
