#include "core/base/random.h"
#include "core/data/encoding/landmarks.h"
#include "core/data/encoding/queries.h"
#include "core/data/interpreting/people.h"
#include "core/data/table/round_numbers.h"
#include "core/pipeline/export/later_audit.h"
#include "core/pipeline/onnx/onnx_model.h"
#include "core/pipeline/saving/run_file.h"
#include "core/serving/export/export.h"
#include "tests/support/testing.h"

#include <filesystem>

namespace icd::test {
namespace {

std::string madeUpWord(Random& random)
{
    std::string word(1, "BDFKLMPRSTVZ"[random.below(12)]);
    for (int syllable = 0; syllable < 3; ++syllable)
        word += {"aeiou"[random.below(5)], "bdklmnrst"[random.below(9)]};
    return word;
}

/// Visits to a clinic, with all that only a few people have.
struct Clinic {
    Clinic(std::uint64_t seed, int visitsEach)
    {
        Random random(seed, Stream::Sample);
        for (int person = 0; person < 480 / visitsEach; ++person) {
            const std::string name = secretTexts.emplace_back(madeUpWord(random) + " " + madeUpWord(random));
            const int common = random.below(3);
            const std::string diagnosis = person % 12 == 0 ? secretTexts.emplace_back(madeUpWord(random) + "itis")
                                                           : fmt::format("common{}", common);
            const double income = (random.below(600'000) * 10 + 2'000'007 + (person == 5 ? 900'000'000 : 0)) / 100.0;
            incomes.push_back(income);
            for (int visit = 0; visit < visitsEach; ++visit) {
                const double bmi = 26 + 4 * random.normal();
                const bool isRare = person >= 2 && person < 5;
                csv += fmt::format("{},{},{:.2f},{:.1f},{},{}\n", name, diagnosis, income, isRare ? 61.3 + person : bmi,
                                   random.below(4),
                                   isRare                                               ? "died"
                                   : random.chance(bmi + 2 * common > 28 ? 0.85 : 0.15) ? "back"
                                                                                        : "home");
            }
        }
    }

    std::shared_ptr<const Table> table(const std::string& label = "outcome") const
    {
        return std::make_shared<const Table>(tableOf(
            csv, {.columns = {.label = label, .task = label == "income" ? Task::Regression : Task::Classification}}));
    }

    /// The first secret that the bytes hold: as text, or as a float or a double, plain or scaled.
    std::string secretIn(const std::string& bytes, const FeatureEncoding& scale) const
    {
        const auto rawOf = [](auto number) {
            return std::string(reinterpret_cast<const char*>(&number), sizeof number);
        };
        std::vector<std::string> forms = secretTexts;
        for (const double income : incomes) {
            const float scaled = scale.encode(income);
            forms.insert(forms.end(), {fmt::format("{:.2f}", income), rawOf(income),
                                       numberText(roundedTo(scaled, 9)) + ",", rawOf(scaled)});
        }
        const auto found =
            std::ranges::find_if(forms, [&](const std::string& form) { return bytes.find(form) != std::string::npos; });
        return found == forms.end() ? "" : fmt::format("secret {}: {}", found - forms.begin(), printable(*found));
    }

    std::string secretIn(const FittedContext& written) const
    {
        const Encoding& encoding = written.encoding;
        const auto column = static_cast<int>(std::ranges::find(encoding.columns, "income") - encoding.columns.begin());
        const FeatureEncoding& scale =
            encoding.label ? *encoding.label : *std::ranges::find(encoding.features, column, &FeatureEncoding::column);
        const std::string onnx = written.model.name == voteModelName ? onnxModelOf(Predictor(written, vote())) : "";
        return secretIn(written.files.csv + written.files.sideFile + onnx, scale);
    }

    std::string csv = "who,diagnosis,income,bmi,ward,outcome\n";
    std::vector<std::string> secretTexts;
    std::vector<double> incomes;
};

Result exportedBy(std::shared_ptr<const Table> table, const NamedModel& model, const Request& request)
{
    Run run = runOf(std::move(table), model, request);
    proceed(run);
    return exportRun(run);
}

Column numberColumnOf(std::vector<double> cells)
{
    return {.name = "x",
            .kind = ValueKind::Number,
            .numbers = std::make_shared<const std::vector<double>>(std::move(cells))};
}

} // namespace

/// No file that leaves holds what fewer than five people share.
class DisclosureTest : public QObject {
    Q_OBJECT

private slots:
    void plantedValuesAreInNoFile_data()
    {
        QTest::addColumn<int>("visits");
        QTest::addColumn<QString>("label");
        QTest::addColumn<QString>("options");
        QTest::newRow("one row each") << 1 << "outcome" << R"({"steps": 10})";
        QTest::newRow("six rows each") << 6 << "outcome" << R"({"steps": 10})";
        QTest::newRow("no steps") << 1 << "outcome" << R"({"steps": 0, "free": true})";
        QTest::newRow("a number") << 6 << "income" << R"({"steps": 10})";
        QTest::newRow("portable") << 6 << "outcome" << R"({"steps": 5, "portable": true, "no_copies": true})";
        QTest::newRow("kernel") << 1 << "outcome" << R"({"steps": 5, "model": "kernel"})";
    }

    void plantedValuesAreInNoFile()
    {
        QFETCH(int, visits);
        QFETCH(QString, label);
        QFETCH(QString, options);
        const Clinic clinic(qHash(options, visits) % 1000, visits);
        Request request = requestFrom(parseJson(options.toStdString()));
        request.points = 12;
        const Result made =
            exportedBy(clinic.table(label.toStdString()), request.model == "kernel" ? kernel() : vote(), request);
        COMPARE_TEXT(clinic.secretIn(made.written), "");
        QCOMPARE_GE(made.audit.smallestGroup.value(), 5);
        COMPARE_TEXT(made.audit.subject, visits > 1 ? "who" : "");
        // The class of three has a bmi of over 60, which nothing may point to.
        const int bmi = made.written.points.columns() - (label == "income" ? 3 : 2);
        const float heavy = made.written.encoding.features[bmi].encode(45);
        QCOMPARE_LT(made.written.points.features.col(bmi).maxCoeff(), heavy);
        QVERIFY(!made.written.copula || made.written.copula->quantiles.col(bmi).maxCoeff() < heavy);
    }

    void withoutTheRuleTheSearchAndTheAuditFindThem()
    {
        const Clinic clinic(1, 1);
        const Scratch files;
        const Result made = exportedBy(clinic.table(), vote(), {.points = 12, .steps = 5, .minGroup = 1});
        VERIFY_MENTIONS(clinic.secretIn(made.written), "itis");
        QCOMPARE(made.audit.smallestGroup, 1);
        QCOMPARE(auditAgainst(made.written, files.write("all.csv", clinic.csv), "", {}, {}).smallestGroup, 1);

        // An update under the rule does not pass them on.
        writeExport(made.written.files, files.path("old.csv"));
        Run update = startRun({.source = files.write("new.csv", Clinic(2, 1).csv),
                               .parents = {files.path("old.csv")},
                               .points = 12,
                               .steps = 5,
                               .allRows = false},
                              Device::cpu());
        proceed(update);
        COMPARE_TEXT(clinic.secretIn(exportRun(update).written), "");
    }

    void theFirstVotesAreNoOnesLabels()
    {
        const Clinic clinic(1, 1);
        const Result made = exportedBy(clinic.table("income"), vote(), {.points = 12, .steps = 0, .free = true});
        COMPARE_TEXT(clinic.secretIn(made.written), "");
    }

    void anUpdateCountsSubjects()
    {
        const Scratch files;
        writeExport(exportedBy(Clinic(1, 6).table(), vote(), {.points = 6, .steps = 5}).written.files,
                    files.path("old.csv"));
        const Clinic later(2, 6);
        Run update = startRun(
            {.source = files.write("new.csv", later.csv), .parents = {files.path("old.csv")}, .points = 6, .steps = 5},
            Device::cpu());
        proceed(update);
        const Result made = exportRun(update);
        COMPARE_TEXT(made.audit.subject, "who");
        COMPARE_TEXT(later.secretIn(made.written), "");
        QVERIFY(made.written.files.sideFile.find(files.path("")) == std::string::npos);
    }

    void aVisitsNumberDoesNotHideThePatient()
    {
        std::string csv = "visit_id,patient_id,dose,class\n";
        for (int row = 0; row < 240; ++row)
            csv += fmt::format("V{:04},P{:03},{},k{}\n", row, row / 8, row % 7, row % 2);
        COMPARE_TEXT(subjectOf(tableOf(csv), "", usualMinGroup), "patient_id");
    }

    void aClassWithOneRowInTheCopulasSampleKeepsItsCells()
    {
        const int rows = 100'000;
        std::vector<int> classes(rows);
        LabelledRows all{Matrix::Zero(rows, 1)};
        for (const int row : {0, rows - 4, rows - 3, rows - 2, rows - 1})
            std::tie(classes[row], all.features(row, 0)) = std::pair(1, 3.0F);
        all.labels = Labels(classes, 2);
        Encoding encoding;
        encoding.features = {{.kind = ValueKind::Number}};
        QCOMPARE(Copula::of(all, encoding, usualMinGroup).quantiles.maxCoeff(), 0.0F);
    }

    void pointsOfEveryRowAreStillComparedWithHeldOutRows()
    {
        const Result made = exportedBy(Clinic(1, 1).table(), vote(), {.points = 12, .steps = 10, .allRows = true});
        QVERIFY(made.isOfAllRows && made.closeness.comparedRows > 0);
        QCOMPARE(made.closeness.toHeldOut.size(), 12U);
    }

    void aRowThatMeetsAPaddingKnotIsNoDisclosure()
    {
        const Clinic clinic(1, 1);
        const Scratch files;
        const FittedContext written =
            parseExport(exportedBy(clinic.table(), vote(), {.points = 12, .steps = 0}).written.files, "it");
        const float padding = written.points.parameters.curves[2].from.end()[-2];
        const std::string row =
            fmt::format("Someone Else,common1,50000.07,{},1,home\n", written.encoding.features[2].decode(padding));
        QCOMPARE_GE(auditAgainst(written, files.write("all.csv", clinic.csv + row), "", {}, {}).smallestGroup.value(),
                    5);
    }

    void aVeiledClassIsNotSaidToNeedAThreshold()
    {
        const std::string notes =
            joined(exportedBy(Clinic(1, 1).table(), vote(), {.points = 12, .steps = 10}).written.notes);
        VERIFY_MENTIONS(notes, "Only the frequency is learnt");
        QVERIFY2(notes.find("never predicted") == std::string::npos, notes.c_str());
    }

    void anExportOfTheFirstReleaseIsAuditedToo()
    {
        const Audit audit = auditIn(parseJson(readExport(sourcePath("tests/run/fixtures/v1.csv")).files.sideFile));
        QVERIFY(audit.minGroup == 0 && audit.smallestGroup == 1);
        VERIFY_MENTIONS(audit.note().cause, "disclose");
    }

    void anOldSplitOfANumericLabelIsNotGuessed()
    {
        const FittedContext old = readExport(sourcePath("tests/run/fixtures/v3.csv"));
        const std::string rows = sourcePath("tests/run/fixtures/v3-queries.csv");
        QCOMPARE(auditAgainst(old, rows, "", {}, {}).heldOutRows, 0);
        QCOMPARE(auditAgainst(old, rows, rows, {}, {}).heldOutRows, 20);
    }

    void theAttackTellsCopiedRowsFromOthers()
    {
        const Dataset data = makeDataset(example("orchard"), 0, kernel().model.info());
        const Context copies(data.training.head(100));
        MembershipAttack attack;
        attack.add(kernel().model.prepare(copies), copies, copies, data.test, {});
        QCOMPARE(attack.aucByDistance(), 1.0);
        MembershipAttack blind;
        blind.add(kernel().model.prepare(copies), copies, data.validation, data.test, {});
        QCOMPARE_LT(std::abs(blind.aucByDistance() - 0.5), 0.15);
    }

    void aRareCategoryAndANewOneGoToThePool()
    {
        const Clinic clinic(3, 1);
        const Result made = exportedBy(clinic.table(), vote(), {.points = 8, .steps = 0});
        const FittedContext read = parseExport(made.written.files, "x");
        const FeatureEncoding& diagnosis = read.encoding.features[0];
        QCOMPARE(diagnosis.categories.size(), 4U);
        const Matrix rows =
            QueryReader(read.encoding)
                .features(readSheet(
                    {"q", "diagnosis,income,bmi,ward\nnew,1,2,3\n" + clinic.secretTexts[1] + ",1,2,3\n"}, {}));
        QVERIFY((rows.col(0).array() == diagnosis.encode(diagnosis.pooledCode)).all());
        QVERIFY(!parseJson(made.written.files.sideFile).contains("written_table"));
    }

    void aSavedRunIsItsOwnersAlone()
    {
        using std::filesystem::perms;
        const Scratch files;
        const std::string path = files.write("run.icdrun", "an older file that all could read");
        saveRun(runOf(example("orchard"), vote(), {.points = 8}).saved(), path);
        QVERIFY(std::filesystem::status(path).permissions() == (perms::owner_read | perms::owner_write));
    }

    void columnsOfPeopleAreKnownByNameOrByForm()
    {
        const auto isSo = [](const std::string& name, const std::string& pattern, int count) {
            Random random(0, Stream::Sample);
            Column column{.name = name, .codes = std::make_shared<const std::vector<int>>()};
            while (std::ssize(column.categories) < count)
                column.categories.push_back(fmt::format(fmt::runtime(pattern), madeUpWord(random), madeUpWord(random)));
            return namesPeople(column);
        };
        QVERIFY(isSo("x", "{} {}", 12) && isSo("x", "{}, {}", 12) && isSo("x", "{}@{}.org", 3) &&
                isSo("x", "12 {} Road", 4));
        QVERIFY(isSo("Surname", "{}", 3) && isSo("patient", "{}", 12) && isSo("seen by", "{} {}", 4));
        QVERIFY(!isSo("city", "{} {}", 40) && !isSo("customer", "{}", 3) && !isSo("x", "{}", 40) &&
                !isSo("x", "{} {}", 5));
    }

    void numbersAreRoundedAsPeopleWould()
    {
        QCOMPARE(roundestIn(51'870.25, 52'749.48), 52'000.0);
        QCOMPARE(roundestIn(0.1234, 0.1271), 0.125);
        QCOMPARE(roundestIn(-3.2, 0.4), 0.0);
        COMPARE_TEXT(quantityText(roundestIn(19'010, 19'030, ValueKind::Date), ValueKind::Date), "2022-02-01");
        QCOMPARE(rounderNeighbours(52'300, ValueKind::Number), std::pair(52'000.0, 52'500.0));
    }

    void landmarksKeepCodesAndLoseExtremes()
    {
        std::vector<double> codes{7777};
        std::vector<double> amounts{1e9};
        Random random(0, Stream::Sample);
        for (int row = 1; row < 300; ++row) {
            codes.push_back(std::array{11, 25, 99}[row % 3]);
            amounts.push_back(row % 2 == 0 ? 0 : random.uniform(100, 200));
        }
        QCOMPARE(landmarksOf(numberColumnOf(codes), indices(300), {5}), (std::vector<double>{11, 25, 99}));
        const std::vector<double> found = landmarksOf(numberColumnOf(amounts), indices(300), {5});
        QVERIFY(found.front() == 0 && found.back() < 200 && found.size() > 20);
        QVERIFY(std::ranges::all_of(found, [](double value) { return value == roundedTo(value, 4); }));
    }
};

const bool isDisclosureTestRegistered = registerTest<DisclosureTest>();

} // namespace icd::test

#include "disclosure_test.moc"
