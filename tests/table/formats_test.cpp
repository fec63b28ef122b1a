#include "core/base/random.h"
#include "core/data/parquet/parquet.h"
#include "core/data/writing/csv_writer.h"
#include "core/data/writing/table_writer.h"
#include "tests/support/archives.h"
#include "tests/support/testing.h"

namespace icd::test {

class FormatsTest : public QObject {
    Q_OBJECT

    static std::string textCell(const std::string& text)
    {
        return R"(<c t="inlineStr"><is><t>)" + text + "</t></is></c>";
    }
    static std::string numberCell(const std::string& value, int style = 0)
    {
        return fmt::format("<c s=\"{}\"><v>{}</v></c>", style, value);
    }
    static std::string rowOf(const std::string& cells) { return "<row>" + cells + "</row>"; }

    static std::string rolesOf(const Table& table)
    {
        std::string initials;
        for (const Column& column : table.columns)
            initials += roleName(column.role)[0];
        return initials;
    }

    static bool hasParquet()
    {
        return refusal([] { parquetLibrary(""); }) == "(nothing was thrown)";
    }

private slots:
    void arffDeclarationsAreHonoured()
    {
        const Table table =
            tableOf("% Notes\r\n\r\n@RELATION 'a b'\r\n@attribute 'leaf size' REAL % cm\r\n"
                    "@attribute grade{1,2, 3}\r\n@attribute region {NA,'it\\'s, here',na}\r\n"
                    "@attribute seen date \"yyyyMMdd\"\r\n@attribute kind {b,a}\r\n@data\r\n"
                    "1.5,1,NA,20240229,a\r\n% Skipped\r\n?, 3 ,'it\\'s, here',?,b, {2}\r\n-2,2,na,19991231,a");
        COMPARE_TEXT(csvText(table),
                     "leaf size,grade,region,seen,kind,sample_weight\n1.5,1,NA,2024-02-29,a,1\n,3,\"it's, here\",,b,2\n"
                     "-2,2,na,1999-12-31,a,1\n");
        COMPARE_TEXT(rolesOf(table), "nccnli");
        QCOMPARE(table.columns[2].missing, 0);
        VERIFY_MENTIONS(joined(table.notes), "how much each row counts");
    }

    void sparseArffLeavesOutZerosAndFirstValues()
    {
        const std::string header =
            "@relation r\n@attribute a numeric\n@attribute b numeric\n@attribute c {no,yes}\n@data\n";
        COMPARE_TEXT(csvText(tableOf(header + "{0 1.5, 2 yes}\n{}\n{1 ?,2 'no'}\n{1 4}\n")),
                     "a,b,c\n1.5,0,yes\n0,0,no\n0,,no\n0,4,no\n");
        for (const char* row : {"{3 1}", "{0 1", "1,2", "1,2,maybe", "1,2,'no"})
            VERIFY_MENTIONS(refusal([&] { tableOf(header + "1,2,no\n" + row); }), "Line 7 of test.csv");
        QCOMPARE(tableOf(header + "1,2,no\n1,2\n2,3,yes", {.dialect = {.skipBadRows = true}}).rows, 2);
        VERIFY_MENTIONS(refusal([] { tableOf("@relation r\n@attribute bag relational\n"); }), "relational");
    }

    void aLongArffHeaderIsNotTakenForRows()
    {
        std::string text = "@relation wide\n" + std::string(200'000, '\n');
        for (int column = 0; column < 3000; ++column)
            text += fmt::format("@attribute x{} real\n", column);
        QCOMPARE(readSheet({"t", text + "@data\n{0 1}\n{7 2}\n"}).rows, 2);
    }

    void libsvmHasAColumnForEachIndex()
    {
        const Table table = tableOf("# Made up\n+1 qid:3 1:0.5 3:2 # First\n-1\n\n-1\t2:-1e2\r\n+1 1:7 ");
        COMPARE_TEXT(csvText(table),
                     "feature 1,feature 2,feature 3,label\n0.5,0,2,+1\n0,0,0,-1\n0,-100,0,-1\n7,0,0,+1\n");
        QCOMPARE(tableOf("1 0:1 1:2\n2 1:3\n").columns[0].name, "feature 0");
        const std::string start = "1 1:1\n2 1:2\n1 1:3\n2 1:4\n1 1:5\n";
        VERIFY_MENTIONS(refusal([&] { tableOf(start + "1 2:1 2:2\n"); }), "Line 6");
        VERIFY_MENTIONS(refusal([&] { tableOf(start + "1 99999999999:1\n"); }), "more columns than the limit");
        QCOMPARE(tableOf("class time\n1 10:30\n2 11:45\n").columns[1].kind, ValueKind::Time);
    }

    void orangeHeadersGiveTypesAndRoles()
    {
        const std::string rows = "1\t0\t1.5\tx\n2\t1\t2.5\ty\n1\t1\t4\tx\n";
        for (const std::string header : {"grade\tsick\tsize\tshelf\nd\t0 1\tcontinuous\tdiscrete\n\tclass\t\tmeta\n",
                                         "A title\n\ngrade\tsick\tsize\tshelf\nd\td\tcontinuous\td\n \n\tclass\t\tm\n",
                                         "D#grade\tcD#sick\tC#size\tmS#shelf\n"}) {
            const Table table = tableOf(header + rows);
            COMPARE_TEXT(rolesOf(table), "clni");
            COMPARE_TEXT(csvText(table), "grade,sick,size,shelf\n1,0,1.5,x\n2,1,2.5,y\n1,1,4,x\n");
        }
        QCOMPARE(tableOf("a\tb\tc\td\nc\tc\tc\td\n\t\t\t\n" + rows).rows, 3);
        QCOMPARE(tableOf("cap\tgill\nc\tn\nw\tc\nc\tn\n").rows, 3); // Codes, not declarations.
    }

    void thousandsThatAreTypedWithPointsAmongHundredsAreWhole()
    {
        std::string rows = rowOf(textCell("rent") + textCell("class"));
        rows += rowOf(numberCell("995") + textCell("a")) + rowOf(textCell("1.005") + textCell("b"));
        rows += rowOf(numberCell("870") + textCell("a")) + rowOf(textCell("2.310") + textCell("b"));
        QCOMPARE(tableOf(workbookOf({{"Rents", rows}})).columns[0].numbers->at(1), 1005);
    }

    void aWorkbookShowsWhatItsFormatsMean()
    {
        const std::string styles =
            R"(<numFmts><numFmt numFmtId="164" formatCode="00000"/>)"
            R"(<numFmt numFmtId="165" formatCode="0.0 &quot;days&quot;;[Red]0"/></numFmts>)"
            R"(<cellStyleXfs><xf numFmtId="14"/></cellStyleXfs><cellXfs><xf numFmtId="0"/>)"
            R"(<xf numFmtId="14"/><xf numFmtId="20"/><xf numFmtId="164"/><xf numFmtId="165"/></cellXfs>)";
        const std::string strings = "<si><r><t>pe</t></r><r><t>ar, \"ripe\"</t></r><rPh><t>x</t></rPh></si>";
        const std::string rows =
            rowOf(textCell("Harvest")) + R"(<row r="3">)" + textCell("day") + textCell("at") + textCell("zip") +
            textCell("age") + textCell("sold") + textCell("class") + "</row>" +
            rowOf(numberCell("45351", 1) + numberCell("0.5", 2) + numberCell("6116", 3) +
                  numberCell("0.30000000000000004", 4) + R"(<c t="b"><v>1</v></c><c t="s"><v>0</v></c>)") +
            rowOf(numberCell("59", 1) +
                  R"(<c r="C5" s="3"><v>95680</v></c><c t="e"><v>#N/A</v></c><c t="b"><v>0</v></c>)" +
                  textCell("fig")) +
            rowOf(numberCell("61", 1) + numberCell("0.75", 2) + numberCell("6116", 3) + numberCell("2") +
                  "<c><f>A1</f></c>" + textCell("fig"));
        const std::vector<std::pair<std::string, std::string>> sheets{{"Cover", rowOf(textCell("Hello"))},
                                                                      {"Data", rows}};
        const Table table = tableOf(workbookOf(sheets, strings, styles));
        COMPARE_TEXT(csvText(table),
                     "day,at,zip,age,sold,class\n2024-02-29,12:00,06116,0.3,TRUE,\"pear, \"\"ripe\"\"\"\n"
                     "1900-02-28,,95680,,FALSE,fig\n1900-03-01,18:00,06116,2,,fig\n");
        VERIFY_MENTIONS(joined(table.notes), "\"Data\" is read (--sheet)");
        VERIFY_MENTIONS(joined(table.notes), "1 formula with no stored result");
        const std::string ofAMac = workbookOf(sheets, strings, styles, R"(<workbookPr date1904="1"/>)");
        COMPARE_TEXT(tableOf(ofAMac, {.dialect = {.sheet = "2"}}).columns[0].cell(0), "2028-03-01");
        VERIFY_MENTIONS(refusal([&] { tableOf(ofAMac, {.dialect = {.sheet = "Other"}}); }), "\"Cover\"");
        VERIFY_MENTIONS(refusal([&] { tableOf(workbookOf(sheets)); }), "cannot be read");
        VERIFY_MENTIONS(refusal([&] { tableOf(ofAMac.substr(0, 500)); }), "cut short");
    }

    void aZipGivesItsOneTable()
    {
        const std::string csv = "x,class\n1,a\n3,b\n";
        COMPARE_TEXT(csvText(tableOf(zipOf({{"d/t.csv", csv}, {"README.txt", "Hi"}, {"__MACOSX/d/._t.csv", "?"}}))),
                     csv);
        const std::string two = zipOf({{"test.csv", "x,class\n2,a\n"}, {"train.csv", csv}});
        VERIFY_MENTIONS(refusal([&] { tableOf(two); }), "choose one with --sheet");
        COMPARE_TEXT(csvText(tableOf(two, {.dialect = {.sheet = "train.csv"}})), csv);
        VERIFY_MENTIONS(refusal([&] { tableOf(zipOf({{"mimetype", "ods"}, {"content.xml", ""}})); }), "OpenDocument");
        std::string damaged = zipOf({{"t.csv", csv}});
        damaged[damaged.find("3,b")] = '4';
        VERIFY_MENTIONS(refusal([&] { tableOf(damaged); }), "cannot be unpacked");
    }

    void anArchiveThatExpandsTooFarIsRefusedUnread()
    {
        const std::string padding(65 << 20, ' ');
        VERIFY_MENTIONS(refusal([&] { tableOf(zipOf({{"t.csv", padding}})); }), "expands");
        std::string cells;
        for (int cell = 0; cell < 200; ++cell)
            cells += R"(<c t="s"><v>0</v></c>)";
        std::string text(1 << 20, 'a');
        VERIFY_MENTIONS(refusal([&] { tableOf(workbookOf({{"S", rowOf(cells)}}, "<si><t>" + text + "</t></si>")); }),
                        "expands");
    }

    /// pyarrow wrote the fixture, with zstd and two row groups.
    void parquetTypesAreHonoured()
    {
        if (!hasParquet())
            QSKIP("This build has no Arrow.");
        const std::string path = sourcePath("tests/table/fixtures/types.parquet");
        const Table table = readTable({path});
        COMPARE_TEXT(csvLine(table.cells(0)).substr(17), "0.1,007,2024-02-29,2024-01-02 03:04:05,09:30,True,1.25,,b\n");
        COMPARE_TEXT(csvLine(table.cells(3)), ",-3.25,007,2000-01-01,2024-01-03 00:00:00,00:00,True,-4.5,,a\n");
        COMPARE_TEXT(rolesOf(table), "nncnnncnil");
        COMPARE_TEXT(openSource({path}, {.keepsWrittenCells = true})->readBatch(9).columns[0].written[0],
                     "9007199254740993");
        VERIFY_MENTIONS(refusal([&] { tableOf(readFile(path, 1 << 20).substr(0, 900)); }), "cannot be read as Parquet");
    }

    void aLongTextInManyRowsOfParquetIsRefused()
    {
        if (!hasParquet())
            QSKIP("This build has no Arrow.");
        const Scratch scratch;
        TableWriter writer(scratch.path("t.parquet"), {{"text"}, {"class"}});
        for (int row = 0; row < 800; ++row)
            writer.add({std::string(100'000, 'a'), "b"});
        writer.commit();
        VERIFY_MENTIONS(refusal([&] { readSheet({scratch.path("t.parquet")}); }), "past the limit of 64 MiB");
    }

    void whatIsWrittenReadsBackTheSame()
    {
        const Table table = tableOf("size,day,at,moment,kind,class\n0.1,2024-02-29,09:30,2024-01-02 03:04:05,'=1+1,é\n"
                                    ",1850-01-01,37:05:09,,007,\"a,\"\"b\"\n-1e-20,,,1999-12-31 23:59:59,,é\n");
        const Scratch scratch;
        for (const char* name : {"t.csv", "t.csv.gz", "t.XLSX", hasParquet() ? "t.parquet" : "t"}) {
            writeTable(table, scratch.path(name));
            COMPARE_TEXT(csvText(readTable({scratch.path(name)})), csvText(table));
        }
        QVERIFY(scratch.read("t.csv.gz").starts_with("\x1f\x8b") && scratch.read("t.XLSX").starts_with("PK"));
    }

    void singleQuotesAreQuotes()
    {
        COMPARE_TEXT(csvText(tableOf("\"stock\",\"class\"\n'hazel, dried','-1'\n'it''s', '1'\nelm,'1'\n")),
                     "stock,class\n\"hazel, dried\",-1\nit's,1\nelm,1\n");
        COMPARE_TEXT(tableOf("town,class\n's-Hertogenbosch,a\n'Ede',b\n").columns[0].cell(1), "'Ede'");
        const Table kept = tableOf("x,class\n1,'1'\n3,'-1'\n", {.dialect = {.quote = '"'}});
        QCOMPARE(kept.classes(), (std::vector<std::string>{"'-1'", "'1'"}));
    }

    /// Queries never take the quick way, so they show what it must give.
    void theQuickWayThroughALongFileChangesNothing()
    {
        Random random(1, Stream::Split);
        const std::vector<std::string> oddities{
            "7,1.5,\"two\nlines\",a\n", "\n",         "# A note\n", "whole,real,word,class\n",
            " 8 , 2.5 ,x ,b\r\n",       "1e3,3,y,a\n"};
        std::string text = "whole,real,word,class\n";
        for (int row = 0; row < 330'000; ++row) {
            text += fmt::format("{},{},\"w,{}\",{}{}", row % 1000 == 7 ? "NA" : fmt::to_string(random.below(9999) - 50),
                                row % 999 == 1 ? "" : fmt::to_string(random.uniform() - 0.5), random.below(5),
                                row % 2 == 0 ? "a" : "b", row < 200'000 ? "\n" : "\r\n");
            text += row >= 150'000 && row < 150'000 + std::ssize(oddities) ? oddities[row - 150'000] : "";
        }
        const Sheet quick = readSheet({"t", text});
        const Sheet slow = openSource({"t", text}, {})->readBatch(anyRows);
        QCOMPARE(quick.rows, 330'003);
        VERIFY_MENTIONS(joined(tableOf(text + "1,--2.5,x,a\n").notes), "such as \"--2.5\" on line 330009");
        QVERIFY(csvText(interpret(quick)) == csvText(interpret(slow)));
        VERIFY_MENTIONS(refusal([&] { tableOf(text + "1,2\n"); }), "Line 330009 ");
    }
};

const bool isFormatsTestRegistered = registerTest<FormatsTest>();

} // namespace icd::test

#include "formats_test.moc"
