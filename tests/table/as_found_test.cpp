#include "core/base/random.h"
#include "core/data/encoding/queries.h"
#include "core/data/interpreting/interpret.h"
#include "core/data/parquet/parquet.h"
#include "core/data/writing/csv_writer.h"
#include "core/data/writing/table_writer.h"
#include "tests/support/archives.h"
#include "tests/support/testing.h"

#include <filesystem>

namespace icd::test {

/// Tables as people lay them out are read as their clean versions would be.
class AsFoundTest : public QObject {
    Q_OBJECT

    using LineOf = std::function<std::string(int row, Random& random)>;

    static std::string linesOf(const std::string& header, const LineOf& lineOf, int rows = 200)
    {
        Random random(4, Stream::Sample);
        std::string text = header + "\n";
        for (int row = 0; row < rows; ++row)
            text += lineOf(row, random) + "\n";
        return text;
    }

    /// The first column, beside a measurement and a label.
    static Column firstOf(const LineOf& cellOf)
    {
        const auto lineOf = [&](int row, Random& random) {
            return fmt::format("{},{:.2f},{}", cellOf(row, random), random.normal(), row % 2 == 0 ? "a" : "b");
        };
        return tableOf(linesOf("x,u,class", lineOf)).columns[0];
    }

    /// A worksheet's rows, from lines of CSV. A number with a percent sign gets style 1.
    static std::string rowsXml(const std::string& csv)
    {
        std::string xml;
        for (const QString& line : QString::fromStdString(csv).split('\n', Qt::SkipEmptyParts)) {
            xml += "<row>";
            for (QString cell : line.split(',')) {
                const bool isPercent = cell.endsWith('%');
                bool isNumber = false;
                const double value = (isPercent ? cell.chopped(1) : cell).toDouble(&isNumber);
                xml += isNumber ? fmt::format("<c s=\"{:d}\"><v>{}</v></c>", isPercent, isPercent ? value / 100 : value)
                                : "<c t=\"inlineStr\"><is><t>" + cell.replace(';', ',').toStdString() + "</t></is></c>";
            }
            xml += "</row>";
        }
        return xml;
    }

    static std::string salesLine(int row, Random& random)
    {
        return fmt::format("{},{},{}%,{}", row < 100 ? "north" : "south", 100 + random.below(900), random.below(60),
                           row % 2 == 0 ? "won" : "lost");
    }
    static std::string salesCsv() { return linesOf("site,takings,margin,result", salesLine); }

    static Table ofWorkbook(const std::vector<std::pair<std::string, std::string>>& sheets)
    {
        return tableOf(workbookOf(sheets, "", R"(<cellXfs><xf numFmtId="0"/><xf numFmtId="9"/></cellXfs>)"));
    }

private slots:
    void aNumericLastColumnIsALabel()
    {
        const auto lineOf = [](int, Random& random) {
            return fmt::format("{:.1f},{},{:.2f}", random.uniform(30, 200), 1 + random.below(3),
                               random.uniform(1e4, 9e4));
        };
        const Table table = tableOf(linesOf("area,storeys,paid", lineOf));
        QVERIFY(table.labelColumn == 2 && table.isRegression());
        requireClearLabel(table);
        QCOMPARE(tableOf(linesOf("area,storeys,paid,seen",
                                 [&](int row, Random& random) { return lineOf(row, random) + ",yes"; }))
                     .labelColumn,
                 2);
    }

    void twoLikelyLabelsAreListed()
    {
        const auto lineOf = [](int row, Random& random) {
            return fmt::format("{},{},{:.2f},{:.2f}", row % 2, row % 3, random.normal(), random.normal());
        };
        const Table table = tableOf(linesOf("class,target,u,v", lineOf));
        VERIFY_MENTIONS(refusal([&] { requireClearLabel(table); }), "any of");
        requireClearLabel(tableOf(linesOf("class,target,u,v", lineOf), {.columns = {.label = "target"}}));
    }

    void countsAndDurationsAreNumbers()
    {
        const auto count = [](int, Random& random) {
            return fmt::format("{:.2f},{}", random.normal(), std::floor(-1.5 * std::log(1 - random.uniform())));
        };
        QVERIFY(tableOf(linesOf("u,faults", count)).isRegression());
        const auto finish = [](int, Random& random) {
            return fmt::format("{:.2f},{}:{:02}:{:02}", random.normal(), 2 + random.below(3), random.below(60),
                               random.below(60));
        };
        QVERIFY(tableOf(linesOf("u,finish", finish), {.columns = {.label = "finish"}}).isRegression());
    }

    void readingsOnAFineScaleAreNumbersAndCodesAreNot()
    {
        const auto isNumber = [](double (*valueOf)(int)) {
            const auto lineOf = [&](int row, Random& random) {
                return fmt::format("{:.2f},{:.5g}", random.normal(), valueOf(row % 12));
            };
            return tableOf(linesOf("u,target", lineOf)).isRegression();
        };
        QVERIFY(isNumber([](int mark) { return 10 * mark - 28.9453; }));
        QVERIFY(isNumber([](int mark) { return 0.5 * (mark < 11 ? mark : 13); }));
        QVERIFY(!isNumber([](int mark) { return 250.01 + 7 * mark * mark; }));
        QVERIFY(!isNumber([](int mark) { return 1.0 + mark; }));
    }

    void numberingWithinClassesIsNoFeature()
    {
        QCOMPARE(firstOf([](int row, Random&) { return numberText(1 + (row >> 1)); }).role, Role::Ignored);
        QCOMPARE(firstOf([](int row, Random&) { return numberText((row >> 1) % 24); }).role, Role::Numeric);
    }

    void wordsAndSuffixesAreQuantities()
    {
        const Column spans = firstOf([](int row, Random&) {
            return row % 5 == 1 ? fmt::format("{}m", row % 59) : fmt::format("{}h {}m", 2 + row % 7, 50 - row % 41);
        });
        QVERIFY(spans.missing == 0 && std::abs((*spans.numbers)[0] * 24 * 60 - 170) < 1e-6);
        const Column crowds = firstOf(
            [](int row, Random&) { return fmt::format("{}{}", 3.5 + row, std::array{"K", "M", ""}.at(row % 3)); });
        QVERIFY(crowds.missing == 0 && (*crowds.numbers)[0] == 3500 && (*crowds.numbers)[1] == 4'500'000);
        const Column months =
            firstOf([](int row, Random&) { return fmt::format("{}-{:02}", 2021 + row / 60, (2 + row) % 12 + 1); });
        COMPARE_TEXT(months.cell(0), "2021-03-01");
        QCOMPARE(firstOf([](int row, Random&) { return fmt::format("{}{}", row % 3 == 0 ? "$" : "¥", 10 + row); }).role,
                 Role::Ignored);
    }

    void aFarRepeatedCodeIsMissingButZeroIsNot()
    {
        for (const int code : {-999, -200, 9999, 0, 5000}) {
            const auto cellOf = [&](int row, Random& random) {
                return numberText(row % 10 == 0 ? code : 100 + random.below(40));
            };
            QCOMPARE(firstOf(cellOf).missing, code == 0 || code == 5000 ? 0 : 20);
        }
    }

    void aFeaturesMissingCodeMayBeAClass()
    {
        const auto lineOf = [](int row, Random& random) {
            return fmt::format("{},{:.2f},{}", row % 10 == 0 ? 99 : random.below(11), random.normal(),
                               row % 3 == 0 ? 99 : row % 3);
        };
        const std::string csv = linesOf("score,u,class", lineOf);
        const Run run = runOf(std::make_shared<const Table>(tableOf(csv)), vote(), {.points = 6, .steps = 0});
        QCOMPARE(run.data()->table->columns[0].missing, 20);
        QCOMPARE(QueryReader(run.data()->encoding).points(readSheet({"q", csv}, {})).labels.classes()[0], 2);
    }

    void aLabelThatIsDeclaredAsCategoriesIsClasses()
    {
        const auto lineOf = [](int row, Random& random) {
            return fmt::format("{:.2f},{}", random.normal(), std::countr_zero(static_cast<unsigned>(row) | 32U));
        };
        QVERIFY(tableOf(linesOf("x,target", lineOf)).isRegression());
        const std::string header = "@relation counts\n@attribute x real\n@attribute target {0,1,2,3,4,5}\n@data";
        QVERIFY(!tableOf(linesOf(header, lineOf)).isRegression());
    }

    void timesAfterSemicolonsAreNoLibsvm()
    {
        const auto lineOf = [](int row, Random&) { return fmt::format("{};2.5;2024-01-05 1{}:30", row % 2, row % 10); };
        QCOMPARE(readSheet({"t", linesOf("y;x;time", lineOf)}).columns.at(2).name, "time");
    }

    void aWorkbookGivesWhatItsCsvWould()
    {
        const std::string clean = csvText(tableOf(salesCsv()));
        COMPARE_TEXT(csvText(ofWorkbook({{"Data", rowsXml(salesCsv())}})), clean);
        COMPARE_TEXT(csvText(ofWorkbook({{"About", rowsXml("column,meaning\nsite,Where\ntakings,How much")},
                                         {"Data", rowsXml(salesCsv())}})),
                     clean);

        const auto merged = [](int row, Random& random) {
            return salesLine(row, random).substr(row % 100 == 0 ? 0 : 5);
        };
        const std::string merges = R"(<mergeCell ref="A2:A101"/><mergeCell ref="A102:A201"/>)";
        COMPARE_TEXT(csvText(ofWorkbook({{"Data", rowsXml(linesOf("site,takings,margin,result", merged)) + merges}})),
                     clean);
    }

    void subtotalsAndRemarksAreLeftOut()
    {
        int sum = 0;
        const auto summed = [&](int row, Random& random) {
            const std::string line = salesLine(row, random);
            sum += std::stoi(line.substr(6));
            return row % 100 < 99 ? line
                                  : fmt::format("{}\n{} Total,{},,", line, line.substr(0, 5), std::exchange(sum, 0));
        };
        const std::string csv = linesOf("site,takings,margin,result", summed) + "Average,550,,\n";
        COMPARE_TEXT(csvText(ofWorkbook({{"Data", rowsXml(csv)}})), csvText(tableOf(salesCsv())));

        const auto remarked = [](int row, Random& random) {
            return salesLine(row, random) + (row < 3 ? fmt::format(",,see {}", row) : "");
        };
        const Table table = ofWorkbook({{"Data", rowsXml(linesOf("site,takings,margin,result", remarked))}});
        QVERIFY(table.columns.back().role == Role::Ignored && table.label().name == "result");
    }

    void numbersTypedAsTextFollowTheirOwnMark()
    {
        const auto lineOf = [](int row, Random&) {
            return fmt::format("1;{:03},{};5,{}", 3 + 7 * row % 900, row % 9, row % 2 == 0 ? "a" : "b");
        };
        QCOMPARE(ofWorkbook({{"Data", rowsXml(linesOf("u,v,class", lineOf))}}).columns[0].numbers->front(), 1.003);
    }

    void anyTextComesBackFromAWorkbook()
    {
        const Scratch scratch;
        const Table table = tableOf("a_x0020_b,class\n1,_x000D_\n2,z\uFFFEz\n3,_x005F_x0041_\n");
        writeTable(table, scratch.path("t.xlsx"));
        COMPARE_TEXT(csvText(readTable({scratch.path("t.xlsx")}, {})), csvText(table));
    }

    void parquetKeepsItsUnitsAndItsParts()
    {
        if (refusal([] { parquetLibrary(""); }) != "(nothing was thrown)")
            QSKIP("This build has no Parquet.");
        const std::string bytes = readFile(sourcePath("tests/table/fixtures/times.parquet"), 1 << 20);
        const Table table = tableOf(bytes);
        for (const auto& [column, cell] : {std::pair(0, "37:05"),
                                           {1, "37:05"},
                                           {2, "9999-12-31"},
                                           {3, "00000000-0000-0000-0000-000000000001"},
                                           {4, "2021-03-01"}})
            VERIFY_MENTIONS(table.columns[column].cell(0), cell);

        const Scratch folder;
        for (const std::string part : {"site=north", "site=south"}) {
            std::filesystem::create_directory(folder.path(part));
            folder.write(part + "/part-0.parquet", bytes);
        }
        folder.write("_SUCCESS", "");
        const Sheet joined = readSheet({folder.path("")});
        QCOMPARE(joined.rows, 4);
        COMPARE_TEXT(joined.columns.back().cell(3), "south");
    }

    void orangeAndArffAreReadAsTheirProgramsDo()
    {
        const Table orange = tableOf("u\tv\tkind\nc\td\td\n\t\tclass\n1\tx\ta\n~\t.\tb\n3\ty\t~\n4\ty\ta\n");
        QVERIFY(orange.classes().size() == 2 && orange.columns[0].missing == 1 && orange.columns[1].missing == 1);
        const std::string header = "@relation r\n@attribute seen date \"yyyy-MM-dd\"\n@attribute class {a,b}\n@data\n";
        QCOMPARE(tableOf(header + "2024-12-27,a\t% First\n2024-12-28,b\n").rows, 2);
        VERIFY_MENTIONS(refusal([&] { tableOf(header + "2024-27-12,a\n"); }), "Line 5");
    }
};

const bool isAsFoundTestRegistered = registerTest<AsFoundTest>();

} // namespace icd::test

#include "as_found_test.moc"
