#include "core/data/writing/csv_writer.h"
#include "core/pipeline/predict/prediction.h"
#include "core/serving/export/export.h"
#include "core/serving/export/side_file.h"
#include "tests/support/testing.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <set>

namespace icd::test {
namespace {

/// An identifier, the label in the middle, dates, and texts that spreadsheets would run.
std::shared_ptr<const Table> awkwardTable()
{
    const std::array<std::string, 3> colours{R"csv("=HYPERLINK(""x"")")csv", "\"dark, red\"", "?"};
    std::string text = "id,class,mass,=colour,day\n";
    for (int row = 0; row < 100; ++row)
        text += fmt::format("{}{}{},{},2024-01-{}\n", row + 1, row < 50 ? ",-low," : ",@high,", 1000.25 + row,
                            colours[row % 3], 10 + row % 19);
    return std::make_shared<const Table>(tableOf(text));
}

} // namespace

class ExportTest : public QObject {
    Q_OBJECT

private slots:
    void hasTheSourcesColumnsUnitsAndCategories()
    {
        Run run = runOf(awkwardTable(), mini(), {.points = 12, .steps = 30});
        proceed(run);
        const Result made = exportRun(run);
        QVERIFY(made.written.files.csv.starts_with("id,class,mass,'=colour,day\n,"));
        QVERIFY(made.written.files.csv.find(",=") == std::string::npos);
        const Table written = tableOf(made.written.files.csv);
        QCOMPARE(written.rows, 12);
        QCOMPARE(written.classes(), run.data()->table->classes());
        for (const std::string& category : written.columns[3].categories)
            QVERIFY((std::set<std::string>{"=HYPERLINK(\"x\")", "dark, red", "?"}).contains(category));
        QVERIFY(std::ranges::min(*written.columns[2].numbers) > 500 && written.columns[4].kind == ValueKind::Date);
    }

    void thePapersStepZeroIsRealRows()
    {
        const Run run = runOf(awkwardTable(), mini(), {.points = 6, .steps = 0, .recipe = Recipe::Paper});
        QVERIFY(run.isFinished());
        const Result made = exportRun(run);
        const std::string source = csvText(*run.data()->table);
        for (const QString& line : QString::fromStdString(made.written.files.csv).split('\n').mid(1))
            VERIFY_MENTIONS(source, line.toStdString());
        QCOMPARE(made.closeness.copies, 6);
        QCOMPARE(made.audit.smallestGroup, 1);
    }

    void theReportedScoreIsThatOfTheWrittenFile()
    {
        const Scratch scratch;
        Run run = runOf(example("orchard", 600), kernel(), {.points = 15, .steps = 60, .rate = 0.1});
        for (int step = 0; step < 20; ++step) // Mid-run, so that writing has to round.
            stepOnce(run);
        const Result made = exportStep(run, *run.history().last(), run.request());
        writeExport(made.written.files, scratch.path("out.csv"));
        std::string queries = csvLine(run.data()->table->columnNames());
        for (const int row : run.data()->split.test)
            queries += csvLine(run.data()->table->cells(row));
        const PredictionSummary summary =
            predictFile({scratch.path("out.csv"), scratch.write("q.csv", queries), scratch.path("p.csv")});
        QCOMPARE(summary.scores.loss(), made.distilled.loss());
        QVERIFY(std::abs(run.test(run.history().last()->context).loss() - made.distilled.loss()) > 1e-5);

        const QJsonDocument side = QJsonDocument::fromJson(QByteArray::fromStdString(scratch.read("out.icd.json")));
        QCOMPARE(side["test"]["distilled"]["auc"].toDouble(), summary.scores.classes().auc);
        QCOMPARE(side["settings"]["rate"].toDouble(), 0.1);
        COMPARE_TEXT(side["model_sha256"].toString().toStdString(), kernel().sha256);
    }

    void learnedLabelsFollowTheirRowsThroughASpreadsheet()
    {
        const Scratch scratch;
        Run run = runOf(example("orchard"), kernel(), {.points = 15, .steps = 30});
        proceed(run);
        const Result made = exportStep(run, *run.history().last(), run.request());
        writeExport(made.written.files, scratch.path("out.csv"));
        const std::string queries = scratch.write("q.csv", csvText(*run.data()->table));
        const auto predictWith = [&](const QStringList& lines) {
            return predictFile(
                {scratch.write("out.csv", lines.join("\r\n").toStdString()), queries, scratch.path("p.csv")});
        };
        const auto expectedLoss = [&](const Context& context) {
            const Dataset& data = *run.data();
            return kernel().model.score(context, encodeRows(*data.table, data.encoding, indices(400))).loss();
        };
        QStringList lines = QString::fromStdString(made.written.files.csv).trimmed().split('\n');
        const QString firstRow = lines.takeAt(1);
        std::sort(lines.begin() + 1, lines.end());
        QCOMPARE_LT(std::abs(predictWith(lines).scores.loss() - expectedLoss(made.written.points.without(0))), 1e-4);
        QCOMPARE_LT(std::abs(predictWith(lines << firstRow).scores.loss() - expectedLoss(made.written.points)), 1e-4);
        VERIFY_MENTIONS(joined(predictWith(lines << firstRow).notes), "no learned label for 1 new or changed row");
    }

    void changedRowsThatWereSortedGetNoOtherRowsVotes()
    {
        Run run = runOf(example("orchard"), vote(), {.points = 9, .steps = 5});
        proceed(run);
        const Context points = exportRun(run).written.points;
        const DetachedParameters detached = DetachedParameters::of(points);
        Context oneChanged = points;
        oneChanged.features(4, 0) += 1;
        QCOMPARE(detached.attachTo(oneChanged, true), 0);
        QVERIFY(oneChanged.parameters.labelShifts == points.parameters.labelShifts);
        Context allChanged = points.select({8, 7, 6, 5, 4, 3, 2, 1, 0});
        allChanged.features.col(0).array() += 1;
        QCOMPARE(detached.attachTo(allChanged, true), 9);
    }

    void damagedParametersAreRefused()
    {
        const Run run = runOf(example("orchard"), kernel(), {.points = 6, .steps = 0});
        const QJsonObject intact =
            QJsonDocument::fromJson(QByteArray::fromStdString(exportRun(run).written.files.sideFile)).object();
        const auto whyRefused = [&](const QString& part, const QJsonValue& value) {
            QJsonObject side = intact;
            QJsonObject parameters = side["tuning"].toObject();
            parameters[part] = value;
            side["tuning"] = parameters;
            return refusal([&] { parseSideFile(QJsonDocument(side).toJson().toStdString(), "s.json"); });
        };
        for (const QString& part : intact["tuning"].toObject().keys()) {
            QJsonArray items = intact["tuning"][part].toArray();
            VERIFY_MENTIONS(whyRefused(part, items), "nothing was thrown");
            VERIFY_MENTIONS(whyRefused(part, "text"), "is damaged");
            items.append("one more");
            VERIFY_MENTIONS(whyRefused(part, items), "is damaged");
        }
    }

    void predictionMatchesColumnsByName()
    {
        const Scratch scratch;
        const Run run = runOf(awkwardTable(), mini(), {.points = 20, .steps = 0});
        writeExport(exportRun(run).written.files, scratch.path("out.csv"));
        const auto predict = [&](const std::string& queries) {
            const PredictionSummary summary =
                predictFile({scratch.path("out.csv"), scratch.write("q.csv", queries), scratch.path("p.csv")});
            return std::pair(scratch.read("p.csv"), joined(summary.notes));
        };
        const std::string plain =
            predict("mass,=colour,day\n1010.5,\"dark, red\",2024-01-20\n1090,?,2024-01-15\n").first;
        QVERIFY(plain.starts_with("prediction,p_-low,p_@high\n'-low,0."));
        COMPARE_TEXT(
            predict("Day;extra;class;=colour;MASS_\n20.01.2024;x;@high;Dark, Red;1010,5\n15.01.2024;y;-low;;1090\n")
                .first,
            plain);

        const auto [odd, notes] = predict("mass,=colour,day\n,green,2024-01-20\n,,\n1000,?,\n");
        QCOMPARE(std::ranges::count(odd, '\n'), 4);
        VERIFY_MENTIONS(notes, "\"green\" on line 2");
        VERIFY_MENTIONS(refusal([&] { predict("mass,day\n1000,2024-01-20\n"); }), "lacks the column \"=colour\"");
        COMPARE_TEXT(scratch.read("p.csv"), odd);
    }

    void aPlainContextReachesTheModelAsItIs()
    {
        const Scratch scratch;
        const std::string context = scratch.write("c.csv", "id,x,class\n1,100,10\n2,,2\n3,300,2\n4,120,10\n");
        predictFile({context, scratch.write("q.csv", "x,id\n110,1\n,4\n"), scratch.path("p.csv")});
        const float gap = std::nanf("");
        const Matrix expected =
            mini()
                .model.prepare(Context({Matrix{{1, 100}, {2, gap}, {3, 300}, {4, 120}}, {{1, 0, 0, 1}, 2}}))
                .answers(Matrix{{1, 110}, {4, gap}})
                .probabilities();
        VERIFY_MENTIONS(scratch.read("p.csv"), "prediction,p_2,p_10\n");
        for (int row = 0; row < 2; ++row)
            VERIFY_MENTIONS(scratch.read("p.csv"), fmt::format(",{},{}\n", expected(row, 0), expected(row, 1)));
    }

    void aLongFileIsStreamedInOrder()
    {
        const Scratch scratch;
        std::string queries = "x\n";
        for (int row = 0; row < 20'003; ++row)
            queries += row % 3 == 0 ? "-1\n" : "1\n";
        const std::string context = scratch.write("c.csv", "x,class\n-1,a\n-1.1,a\n-0.9,a\n1,b\n1.1,b\n0.9,b\n");
        QCOMPARE(predictFile({context, scratch.write("q.csv", queries), scratch.path("p.csv")}).rows, 20'003);
        const QStringList lines = QString::fromStdString(scratch.read("p.csv")).split('\n');
        for (const int row : {0, 1, 19'998, 20'000, 20'001, 20'002})
            QCOMPARE(lines[row + 1][0], row % 3 == 0 ? 'a' : 'b');
    }

    void aFailedExportLeavesTheOlderFileWhole()
    {
        const Scratch scratch;
        const Run run = runOf(example("moons"), mini(), {.steps = 0});
        scratch.write("out.csv", "older");
        std::filesystem::create_directory(scratch.path("out.icd.json"));
        VERIFY_MENTIONS(refusal([&] { writeExport(exportRun(run).written.files, scratch.path("out.csv")); }),
                        "Cannot write");
        COMPARE_TEXT(scratch.read("out.csv"), "older");
    }

    void version1PredictsWhatItDid()
    {
        const Scratch scratch;
        for (const std::string name : {"v1", "v1-mini"}) {
            const std::string stem = sourcePath("tests/run/fixtures/" + name);
            const PredictionSummary summary =
                predictFile({stem + ".csv", sourcePath("tests/run/fixtures/v1-source.csv"), scratch.path("p.csv")});
            QCOMPARE(std::ranges::count(summary.notes, "other-weights", &Note::code), 0);
            const Table now = readTable({scratch.path("p.csv")});
            const Table then = readTable({stem + "-predictions.csv"});
            QCOMPARE(now.columnNames(), then.columnNames());
            QCOMPARE(now.rows, 200);
            for (int column = 1; column < 4; ++column) {
                for (int row = 0; row < now.rows; ++row)
                    QCOMPARE_LT(std::abs(now.columns[column].numbers->at(row) - then.columns[column].numbers->at(row)),
                                1e-5);
            }
        }
    }

    void everyReleasedWeightFileIsFoundByItsHash()
    {
        // Add to this list at each release, and never take from it.
        for (const StoredModel& released :
             {StoredModel{"kernel", "19f16d1a44105bb59a19cc23f03360f88b1059d10056da9680bc6dfc7bc7a0e9"},
              {"mini", "05a135291b2fe57b8428f2f1154b5ba910966814b200e992d17472945dcb32a2"}}) {
            for (const std::string& wish : {std::string(automaticModel), released.name})
                COMPARE_TEXT(reopenModel(wish, released, Device::cpu()).sha256, released.sha256);
            COMPARE_TEXT(reopenModel(automaticModel, {"/gone/weights.ckpt", released.sha256}, Device::cpu()).name,
                         released.name);
        }
    }

    void whatWasMadeForTheFirstTabpfnV2StillAsksForThoseWeights()
    {
        const StoredModel released{"tabpfn-v2", "f65a35685aeef42e31b796d9bfa34e68d6fc780bc98e7bff7763802964cf435f"};
        for (const std::string& wish : {std::string(automaticModel), released.name}) {
            std::string chosen;
            try {
                chosen = reopenModel(wish, released, Device::cpu()).name;
            } catch (const InputError& absent) { // Unless this computer has downloaded them.
                chosen = absent.note().remedy.choices.at(0).value;
            }
            COMPARE_TEXT(chosen, "tabpfn-v2-original");
        }
    }

    void aFittedContextIsExactlyWhatItsFilesGiveBack()
    {
        const Scratch scratch;
        std::string text = "moment,tiny,huge,class\n";
        for (int row = 0; row < 60; ++row)
            text += fmt::format("2024-03-{} 0{}:15:{},{},{},k{}\n", 10 + row % 19, row % 10, 10 + row % 47,
                                row * row * 1e-30, 1e17 + row * 1e14, row % 2);
        for (const auto& table : {awkwardTable(), example("orchard"), std::make_shared<const Table>(tableOf(text))}) {
            Run run = runOf(table, kernel(), {.points = 30, .steps = 30});
            for (int step = 0; step < 5; ++step)
                stepOnce(run);
            const Result made = exportStep(run, *run.history().last(), run.request());
            writeExport(made.written.files, scratch.path("out.csv"));
            QVERIFY(readExport(scratch.path("out.csv")).points == made.written.points);
        }
    }

    void aStopLeavesTheExportWholeButUnscored()
    {
        const Run run = runOf(example("orchard"), kernel(), {.points = 9, .steps = 0});
        const Result made = exportStep(run, run.best(), run.request(), StopToken([] { return true; }));
        QVERIFY(!made.isWhole && std::isnan(made.distilled.classes().auc));
        COMPARE_TEXT(made.written.files.csv, exportRun(run).written.files.csv);
        QCOMPARE(parseSideFile(made.written.files.sideFile, "s.json").parameters.rowKeys.size(), 9U);
    }

    void aDamagedOrNewerSideFileIsRefused()
    {
        const QString intact = QString::fromStdString(readFile(sourcePath("tests/run/fixtures/v1.icd.json"), 1 << 20));
        const auto whyRefused = [&](const QString& text) {
            return refusal([&] { parseSideFile(text.toStdString(), "s.icd.json"); });
        };
        VERIFY_MENTIONS(whyRefused(intact.left(300)), "damaged");
        VERIFY_MENTIONS(whyRefused(QString(intact).replace("\"scale\"", "\"size\"")), "damaged");
        VERIFY_MENTIONS(whyRefused(QString(intact).replace("\"version\": 1", "\"version\": 5")), "newer ICD Explorer");
    }
};

const bool isExportTestRegistered = registerTest<ExportTest>();

} // namespace icd::test

#include "export_test.moc"
