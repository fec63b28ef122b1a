#include "core/base/random.h"
#include "core/pipeline/predict/prediction.h"
#include "core/pipeline/saving/archive.h"
#include "core/pipeline/saving/run_file.h"
#include "core/serving/export/export.h"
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
        const Request options{.points = 12,
                              .steps = isBest ? 75 : 30,
                              .batch = 64,
                              .recipe = isBest ? Recipe::Best : Recipe::Paper,
                              .realistic = realistic};
        Run steady = runOf(example("orchard"), model, options);
        proceed(steady);
        for (const int stopAt : {0, 13, 30, 37}) { // While learning, at the turn, and while annealing.
            Run first = runOf(example("orchard"), model, options);
            for (int step = 0; step < stopAt; ++step)
                stepOnce(first, false);
            saveRun(first.saved(), scratch.path("r.icdrun"));
            Run second(loadRun(scratch.path("r.icdrun")), model);
            proceed(second);
            QVERIFY(second.history().last()->context == steady.history().last()->context);
            COMPARE_TEXT(exportRun(second).written.files.sideFile, exportRun(steady).written.files.sideFile);
        }
    }

    void moreStepsEqualAskingForThemAtFirst()
    {
        for (Recipe recipe : {Recipe::Paper, Recipe::Best}) {
            Run longer =
                runOf(example("orchard"), kernel(), {.points = 12, .steps = 100, .batch = 64, .recipe = recipe});
            proceed(longer);
            Run extended =
                runOf(example("orchard"), kernel(), {.points = 12, .steps = 50, .batch = 64, .recipe = recipe});
            proceed(extended);
            extended.adjust({longer.settings().rate, 100});
            proceed(extended);
            QVERIFY(extended.best().context == longer.best().context);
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
        QCOMPARE(saved.data->table->rows, 200);
        COMPARE_TEXT(saved.data->table->columns[7].name, "variety");
        QCOMPARE(saved.settings, (DistillSettings{9, 20, 0.03, 5, 128, 200, 3, Recipe::Best}));
        QCOMPARE(saved.history.snapshots().size(), 21U);
        Run run(saved, reopenModel(automaticModel, saved.model, Device::cpu()));
        const ContextParameters& parameters = run.best().context.parameters;
        QVERIFY(parameters.curves.size() == 9 && parameters.labelShifts.rows() == 9 &&
                parameters.columnWeights.rows() == 20);
        COMPARE_TEXT(exportRun(run).written.files.csv, readFile(sourcePath("tests/run/fixtures/v1.csv"), 1 << 20));

        const double loss = run.test(run.best().context).loss();
        run.adjust({saved.settings.rate, 60});
        proceed(run);
        QVERIFY(run.history().last()->step == 60 && !run.teacher()->isEmpty());
        QCOMPARE_LT(run.test(run.best().context).loss(), loss);
    }

    void anOldUpdateStartsAgainWithItsParentAndItsTestRows()
    {
        const SavedRun saved = loadRun(sourcePath("tests/run/fixtures/v2-update.icdrun"));
        const Run run(saved, mini());
        COMPARE_TEXT(exportRun(run).written.files.csv,
                     readFile(sourcePath("tests/run/fixtures/v2-update.csv"), 1 << 20));
        QVERIFY(run.request().points == 8 && run.request().steps == 10 && !run.request().minutes &&
                !run.request().rate);

        Request request = run.request();
        request.seed = 1;
        const Run again = restartRun(run, request);
        QCOMPARE(again.data()->sourceRows(), 220);
        const auto firstCells = [](const Dataset& data) {
            std::vector<double> cells = *decodeRows(data.test, data.encoding).columns[0].numbers;
            std::ranges::sort(cells);
            return Eigen::ArrayXd(Eigen::Map<Eigen::ArrayXd>(cells.data(), std::ssize(cells)));
        };
        QCOMPARE(again.data()->test.size(), 100);
        QCOMPARE_LT((firstCells(*again.data()) - firstCells(*run.data())).abs().maxCoeff(), 1e-5);
    }

    void anOldRunAndExportOfANumberGiveWhatTheyDid()
    {
        const std::string fixtures = sourcePath("tests/run/fixtures/");
        const Run run(loadRun(fixtures + "v2-numbers.icdrun"), kernel());
        COMPARE_TEXT(exportRun(run).written.files.csv, readFile(fixtures + "v3.csv", 1 << 20));
        QVERIFY(run.request().free && run.best().validation->numbers().rmse > 0);

        const Scratch scratch;
        predictFile({fixtures + "v3.csv", fixtures + "v3-queries.csv", scratch.path("p.csv")});
        const Sheet then = readSheet({fixtures + "v3-predictions.csv"});
        const Sheet now = readSheet({scratch.path("p.csv")});
        QCOMPARE(now.rows, 20);
        for (int column = 0; column < 3; ++column) {
            for (int row = 0; row < now.rows; ++row)
                QCOMPARE_LT(
                    std::abs(std::stod(now.columns[column].cell(row)) / std::stod(then.columns[column].cell(row)) - 1),
                    1e-4);
        }
    }

    void aRunOfVoteGivesTheExportThatItDid()
    {
        const Run run(loadRun(sourcePath("tests/run/fixtures/v3.icdrun")), vote());
        COMPARE_TEXT(exportRun(run).written.files.csv, readFile(sourcePath("tests/run/fixtures/v3-run.csv"), 1 << 20));
    }

    void anExportOfVotePredictsWhatItDid()
    {
        const Scratch scratch;
        const std::string fixtures = sourcePath("tests/run/fixtures/");
        predictFile({fixtures + "v4.csv", fixtures + "v3-queries.csv", scratch.path("p.csv")});
        const auto numbersOf = [](const std::string& path) {
            const Sheet sheet = readSheet({path});
            return Matrix::NullaryExpr(sheet.rows, 3,
                                       [&](Eigen::Index row, Eigen::Index column) {
                                           return std::log(
                                               std::stof(sheet.columns[column].cell(static_cast<int>(row))));
                                       })
                .eval();
        };
        QCOMPARE_LT(largestDifference(numbersOf(scratch.path("p.csv")), numbersOf(fixtures + "v4-predictions.csv")),
                    1e-4F);

        // Its side file still holds a copy of the rows, by which they are known in any order.
        QStringList rows =
            QString::fromStdString(readFile(fixtures + "v4.csv", 1 << 20)).split('\n', Qt::SkipEmptyParts);
        std::reverse(rows.begin() + 1, rows.end());
        scratch.write("v4.icd.json", readFile(fixtures + "v4.icd.json", 1 << 20));
        predictFile({scratch.write("v4.csv", rows.join('\n').toStdString()), fixtures + "v3-queries.csv",
                     scratch.path("q.csv")});
        QCOMPARE_LT(largestDifference(numbersOf(scratch.path("p.csv")), numbersOf(scratch.path("q.csv"))), 1e-4F);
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
        VERIFY_MENTIONS(whyRefused(std::string(intact).replace(8, 1, "\x04")), "newer ICD Explorer");
        VERIFY_MENTIONS(whyRefused("x,y\n"), "not a saved run");
    }

    void damageBehindAGoodChecksumIsStillSafe()
    {
        const Scratch scratch;
        Random random(0, Stream::Sample);
        int refused = 0;
        const std::string rows =
            scratch.write("rows.csv", readFile(sourcePath("tests/run/fixtures/v1-source.csv"), 1 << 20));
        saveRun(startRun({.source = rows, .split = {.test = rows}, .points = 6}, Device::cpu()).saved(),
                scratch.path("v3.icdrun"));
        const std::array versions{sourcePath("tests/run/fixtures/v1.icdrun"),
                                  sourcePath("tests/run/fixtures/v2.icdrun"), scratch.path("v3.icdrun")};
        for (int trial = 0; trial < 240; ++trial) {
            std::string bytes = readFile(versions.at(trial % 3), 1 << 20);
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
        const Run run = runOf(example("moons"), mini(), {});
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
            Snapshot best;
            snapshot.context.features = Matrix::Zero(1, cells);
            const int last = cells > 1000 ? 1003 : 20'003;
            for (snapshot.step = 0; snapshot.step <= last; ++snapshot.step) {
                best.step = std::min(snapshot.step, 777);
                history.add(snapshot, best);
            }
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
