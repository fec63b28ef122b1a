#include "core/base/json.h"
#include "icd/context.h"
#include "tests/app/programs.h"

namespace icd::test {
namespace {

v2::Columns orchardColumns()
{
    v2::Columns columns;
    for (const Column& column : readTable({orchard().toStdString()}).columns) {
        std::vector<std::string> texts;
        for (int row = 0; column.codes && row < std::ssize(*column.codes); ++row)
            texts.push_back(column.cell(row));
        columns.push_back(column.codes ? v2::Column{column.name, texts} : v2::Column{column.name, *column.numbers});
    }
    return columns;
}

v2::Options brief()
{
    return {.points = 15, .steps = 20, .machine = {"cpu", 1}};
}

v2::Note failureOf(const std::function<void()>& action)
{
    try {
        action();
    } catch (const v2::Failure& failure) {
        return failure.note;
    }
    return {};
}

} // namespace

class ContextTest : public QObject {
    Q_OBJECT

private slots:
    void exportsAreUpdatedMergedAndMadePortable()
    {
        const Scratch scratch;
        v2::Options options = brief();
        options.from = {sourcePath("tests/run/fixtures/v1.csv")};
        QCOMPARE(failureOf([&] { v2::Context::merge(options); }).code, "usage");
        options.noCopies = true;
        v2::Context::fit(orchardColumns(), options).save(scratch.path("new.csv"));
        QVERIFY(parseJson(scratch.read("new.icd.json"))["settings"]["no_copies"] == true);

        options.from.push_back(scratch.path("new.csv"));
        options.noCopies = false;
        options.portable = true;
        const v2::Context merged = v2::Context::merge(options);
        QVERIFY(!merged.scores());
        QCOMPARE(failureOf([&] { merged.save(scratch.path("new.csv")); }).code, "would-overwrite");
        merged.save(scratch.path("both.csv"));
        const Json side = parseJson(scratch.read("both.icd.json"));
        QVERIFY(side["source_rows"] == 2400 && side["settings"]["portable"] == true);
    }

    void columnsGiveWhatTheirFileGives()
    {
        const Scratch scratch;
        const v2::Context context = v2::Context::fit(orchardColumns(), brief());
        context.save(scratch.path("a.csv"));
        icd({"distill", orchard(), "--out", scratch.qtPath("b.csv"), "--points=15", "--steps=20", "--device=cpu",
             "--threads=1"});
        COMPARE_TEXT(scratch.read("a.csv"), scratch.read("b.csv"));
        Json side = parseJson(scratch.read("a.icd.json"));
        side["request"]["source"] = "orchard.csv";
        COMPARE_TEXT(side.dump(), parseJson(scratch.read("b.icd.json")).dump());

        const v2::Predictions answers = context.predict(orchardColumns());
        QCOMPARE(answers.probabilities.size(), 3 * answers.classes.size());
        const v2::Context loaded = v2::Context::load(scratch.path("b.csv"), {"cpu", 1});
        QVERIFY(loaded.predictFile(orchard().toStdString()).probabilities == answers.probabilities);
        QVERIFY(context.scores().value().auc > 0.7 && !loaded.scores());
    }

    void typesAreHonoured()
    {
        std::vector<std::string> codes;
        std::vector<double> days;
        std::vector<double> labels;
        for (int row = 0; row < 60; ++row) {
            codes.emplace_back(row % 2 == 0 ? "007" : " 12");
            days.push_back(19'000 + row * row);
            labels.push_back(row % 2);
        }
        const v2::Context context =
            v2::Context::fit({{"code", codes}, {"day", v2::Dates{days}}, {"class", labels}}, brief());
        const v2::Columns points = context.points();
        for (const std::string& code : std::get<std::vector<std::string>>(points[0].cells))
            QVERIFY(code == "007" || code == "12");
        QCOMPARE_GT(std::get<v2::Dates>(points[1].cells).days[0], 15'000);
        QCOMPARE(context.classes(), (std::vector<std::string>{"0", "1"}));
    }

    void theCallersSplitCountsItsOwnRows()
    {
        // The first two rows have no label, and only the training rows are below 100.
        const v2::Columns table{{"x", std::vector<double>{500, 600, 1, 2, 3, 4, 700, 800}},
                                {"class", std::vector<std::string>{"", "", "a", "a", "b", "b", "a", "b"}}};
        v2::Options options{.points = 4, .steps = 0, .split = v2::Split{{0, 2, 3, 4, 5}, {6, 7}, {}}};
        options.minGroup = 1;
        const v2::Context context = v2::Context::fit(table, options);
        std::vector<double> cells = std::get<std::vector<double>>(context.points()[0].cells);
        std::ranges::sort(cells);
        QCOMPARE(cells, (std::vector<double>{1, 2, 3, 4}));
        QVERIFY(!context.scores());
        for (const int row : {5, 8, -1}) {
            options.split->test = {row};
            COMPARE_TEXT(failureOf([&] { v2::Context::fit(table, options); }).code, "bad-split");
        }
    }

    void aCallbackCanEditAndStop()
    {
        v2::Options options = brief();
        options.free = true;
        options.progress = [](v2::Step& step) {
            if (step.number() < 3)
                return true;
            v2::Columns points = step.points();
            std::get<std::vector<double>>(points[0].cells)[0] = 123.5;
            step.setPoints(points);
            return false;
        };
        QCOMPARE(std::get<std::vector<double>>(v2::Context::fit(orchardColumns(), options).points()[0].cells)[0],
                 123.5);
    }

    void readingOptionsReachTheFileAndRemediesNameThem()
    {
        const Scratch scratch;
        std::string text = "day;class\n";
        for (int row = 0; row < 12; ++row)
            text += fmt::format("0{}/02/2024;k{}{}", 1 + row % 9, row % 2, row == 7 ? ";more\n" : "\n");
        v2::Options options{.points = 2, .steps = 0};
        const auto fit = [&] { v2::Context::fitFile(scratch.write("t.csv", text), options); };
        const v2::Note ragged = failureOf(fit);
        QVERIFY(ragged.code == "ragged-row" && ragged.line == 9);
        VERIFY_MENTIONS(ragged.text, "with `skipBadRows`.");
        options.reading.skipBadRows = true;
        COMPARE_TEXT(failureOf(fit).column, "day");
        options.reading.dates = "dmy";
        COMPARE_TEXT(failureOf(fit).text, "");
    }

    void badColumnsAreRefused()
    {
        const std::vector<double> three{1, 2, 3};
        const std::vector<std::pair<v2::Columns, std::string>> cases{
            {{}, "no-columns"},
            {{{"x", three}, {"x", three}}, "bad-column-name"},
            {{{"x", three}, {"y", std::vector<double>{1}}}, "ragged-column"},
            {{{"x", std::vector<double>()}}, "no-rows"}};
        for (const auto& [columns, code] : cases)
            COMPARE_TEXT(failureOf([&] { v2::Context::fit(columns); }).code, code);
    }
};

const bool isContextTestRegistered = registerTest<ContextTest>();

} // namespace icd::test

#include "context_test.moc"
