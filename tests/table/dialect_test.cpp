#include "core/data/writing/csv_writer.h"
#include "tests/support/testing.h"

#include <QRegularExpression>
#include <QStringEncoder>
#include <zlib.h>

namespace icd::test {
namespace {

QString cleanText()
{
    return "width,price,town,class\n1.5,1200.5,Köln,red\n2.75,3400.5,Bern,blue\n3.25,2100.5,Köln,blue\n"
           "4.5,9800.5,Bern,red\n0.5,4500.5,Bern,red\n";
}

} // namespace

class DialectTest : public QObject {
    Q_OBJECT

private slots:
    void everyWayOfSavingGivesTheSameTable_data()
    {
        QTest::addColumn<QByteArray>("bytes");
        const QString clean = cleanText();
        const auto add = [](const char* name, const QString& text) { QTest::newRow(name) << text.toUtf8(); };
        const auto replaced = [&](const QString& from, const QString& to) {
            return QString(clean).replace(QRegularExpression(from), to);
        };
        add("semicolons", replaced(",", ";"));
        add("tabs", replaced(",", "\t"));
        add("bars", replaced(",", "|"));
        add("spaces", replaced(",", " "));
        add("columns lined up", replaced(",", "    "));
        add("stray spaces", replaced(",", " ,  "));
        add("decimal commas", replaced(",", ";").replace('.', ','));
        add("decimal commas and spaces", replaced(",", " ").replace('.', ','));
        add("quoted decimal commas", replaced(R"((\d+)\.(\d+))", R"("\1,\2")"));
        add("thousands commas", replaced(R"((\d)(\d{3}\.\d))", R"("\1,\2")"));
        add("thousands points",
            replaced(",", ";").replace('.', ',').replace(QRegularExpression(R"((\d)(\d{3},))"), R"(\1.\2)"));
        add("thousands spaces", replaced(R"((\d)(\d{3}\.\d))", "\\1\u00a0\\2"));
        add("currency", replaced(R"((\d{4}\.\d))", R"($\1)"));
        add("percentages", replaced(R"((?m)^(\d+\.\d+))", R"(\1%)"));
        add("all quoted", replaced("([^,\n]+)", R"("\1")"));
        add("Windows line ends", replaced("\n", "\r\n"));
        add("old Mac line ends", replaced("\n", "\r"));
        add("no last line end", clean.trimmed());
        add("empty rows", replaced("\n", "\n\n  \n,,,\n"));
        add("surplus empty cells", replaced("\n", ",,\n"));
        add("surplus cells in some rows", replaced("red\n", "red,\n"));
        add("title", "Harvest report for one small farm\n\n" + clean);
        add("padded title and details", "Harvest,,,\nExported,2024-01-05,,\n,,,\n" + clean);
        add("comments", "# made by a script, version 2\n#\n" + clean + "# the end\n");
        add("Markdown fence", "```csv\n" + clean + "```\n");
        add("commented header", "# " + clean);
        add("separator line", "sep=;\n" + replaced(",", ";"));
        add("units row", replaced("class\n", "class\ncm,EUR,,\n"));
        add("group names above", "size,,origin,\n" + clean);
        add("totals row", clean + "Total,99,,\n");
        add("header repeated", replaced("\n3.25", "\nwidth,price,town,class\n3.25"));
        add("decomposed accents", clean.normalized(QString::NormalizationForm_D));
        add("byte-order mark", "\ufeff" + clean);
        for (const char* encoding : {"UTF-16LE", "UTF-16BE"})
            QTest::newRow(encoding) << QByteArray(QStringEncoder(encoding, QStringEncoder::Flag::WriteBom)(clean));
        QTest::newRow("Windows-1252") << clean.toLatin1();
    }

    void everyWayOfSavingGivesTheSameTable()
    {
        QFETCH(const QByteArray, bytes);
        COMPARE_TEXT(csvText(tableOf(bytes.toStdString())), cleanText().toStdString());
    }

    void readsGzipAndNoticesATruncatedOne()
    {
        const Scratch scratch;
        const std::string text = cleanText().toStdString();
        gzFile file = gzopen(scratch.path("t.csv.gz").c_str(), "wb");
        gzputs(file, text.c_str());
        gzclose(file);
        COMPARE_TEXT(csvText(readTable({scratch.path("t.csv.gz")})), text);
        const std::string cut = scratch.write("cut.csv.gz", scratch.read("t.csv.gz").substr(0, 80));
        VERIFY_MENTIONS(refusal([&] { readTable({cut}); }), "cut short");
    }

    void quotesHoldSeparatorsAndLineBreaks()
    {
        const Table table = tableOf("\"a, b\",class\n1,\"say \"\"hi\"\"\"\n2,\"two\r\nlines\"\n3,5\" nail\n");
        COMPARE_TEXT(table.columns[0].name, "a, b");
        QCOMPARE(table.classes(), (std::vector<std::string>{"5\" nail", "say \"hi\"", "two\nlines"}));
    }

    void tellsAHeaderFromData()
    {
        const Table bare = tableOf("1.5,2,a\n2.5,3,b\n3.5,1,a\n");
        QCOMPARE(bare.rows, 3);
        VERIFY_MENTIONS(joined(bare.notes), "looks like data");
        QCOMPARE(tableOf("x,o,win\no,o,loss\nx,x,win\no,x,loss\n").rows, 4);
        QCOMPARE(tableOf("left,right,result\nx,o,win\no,o,loss\nx,x,win\no,x,loss\n").rows, 4);
        QCOMPARE(tableOf("0,1,2\n1.5,2.5,0\n2.5,3.5,1\n").rows, 2);
        QCOMPARE(tableOf("0,1,2\n1.5,2.5,0\n2.5,3.5,1\n", {{.header = false}}).rows, 3);
        QCOMPARE(tableOf("5,,,a\n1,2,3,b\n2,3,4,a\n3,4,5,b\n").rows, 4);
        COMPARE_TEXT(tableOf("x y\n1 0.5 a\n2 0.7 b\n3 0.1 a\n").label().name, "y");
    }

    void repeatedAndEmptyNamesAreMadeDistinct()
    {
        const Table table = tableOf(",x,x,x (2),class\n5,1,2,3,a\n7,4,5,6,b\n");
        QCOMPARE(table.columnNames(), (std::vector<std::string>{"column 1", "x", "x (3)", "x (2)", "class"}));
        VERIFY_MENTIONS(joined(table.notes), "Column 3 repeats a name");
    }

    void aMisfitRowIsNamedOrSkipped()
    {
        const std::string text = "x,y,class\r\n1,2,\"a\r\nb\"\r\n\r\n3,4,c\r\n7,8,c\r\n5,6";
        VERIFY_MENTIONS(refusal([&] { tableOf(text); }), "Line 7 of test.csv has 2 cells where the table has 3");
        VERIFY_MENTIONS(refusal([] { tableOf("x,class\n1,a\n2,b,extra\n3,a\n"); }), "Line 3 of test.csv has 3 cells");
        VERIFY_MENTIONS(joined(tableOf(text, {{.skipBadRows = true}}).notes), "Skipped 1 row, first on line 7");
        VERIFY_MENTIONS(refusal([] { tableOf("x,class\n1,a\n2,\"b\n3,a\n"); }),
                        "Line 3 of test.csv has a quote that never closes");
    }

    void overridesAreObeyed()
    {
        const Table table =
            tableOf("junk:1:2\nx:y:class\n1.234:2:\xe0\n2.345:3:b\n", {{"windows-1251", ':', 1, true, ','}});
        QCOMPARE(table.columns[0].numbers->at(0), 1234.0);
        QCOMPARE(table.classes(), (std::vector<std::string>{"b", "а"}));
    }

    void anAccentFarIntoTheFileStillDecides()
    {
        std::string text = "x,class\n";
        while (text.size() < 1'200'000)
            text += "1.5,plain\n";
        COMPARE_TEXT(
            tableOf(text + "2,el ni\xf1o peque\xf1o est\xe1 en la habitaci\xf3n con su mam\xe1\n").classes()[0],
            "el niño pequeño está en la habitación con su mamá");
        COMPARE_TEXT(tableOf(text + "2,niño\n").classes()[0], "niño");
    }

    void otherFilesAreNamedAsWhatTheyAre()
    {
        VERIFY_MENTIONS(refusal([] { tableOf("\xd0\xcf\x11\xe0 workbook"); }), "Excel");
        VERIFY_MENTIONS(refusal([] { tableOf("%PDF-1.7\n"); }), "PDF");
        VERIFY_MENTIONS(refusal([] { tableOf("[{\"x\": 1}]"); }), "JSON");
        VERIFY_MENTIONS(refusal([] { tableOf(std::string(500, '\x01')); }), "a binary file");
        VERIFY_MENTIONS(refusal([] { tableOf(" \n\n"); }), "is empty");
        VERIFY_MENTIONS(refusal([] { tableOf("x,y,class\n"); }), "no rows");
        VERIFY_MENTIONS(refusal([] { readTable({"/no/such.csv"}); }), "Cannot open /no/such.csv");
    }

    void limitsAreRefusedFromTheStartOfTheFile()
    {
        const auto line = [](int cells) { return QString("1,").repeated(cells).chopped(1).toStdString() + "\n"; };
        QCOMPARE(tableOf(line(maxColumns) + line(maxColumns)).columns.size(), maxColumns);
        VERIFY_MENTIONS(refusal([&] { tableOf(line(maxColumns + 1) + line(maxColumns + 1)); }), "limit of 5000");

        const Scratch scratch;
        std::string start;
        while (start.size() < 2'000'000)
            start += line(20);
        std::filesystem::resize_file(scratch.write("huge.csv", start),
                                     std::uintmax_t{4} << 30); // A hole, which takes no disk.
        VERIFY_MENTIONS(refusal([&] { readTable({scratch.path("huge.csv")}); }), "limit of 500 million");
    }

    void readingReportsProgressAndCanBeStopped()
    {
        const std::string text = "x,class\n" + QString("1.5,a\n2.5,b\n").repeated(400'000).toStdString();
        double share = 0;
        QVERIFY_THROWS_EXCEPTION(
            Cancelled,
            readTable({"t", text}, {}, [&](double now) { share = now; }, StopToken([&] { return share > 0; })));
        QVERIFY(share > 0 && share < 1);
    }

    void aPointThatCouldGroupThousandsGetsANote()
    {
        COMPARE_TEXT(tableOf("rent;class\n995;a\n1.005;b\n870;a\n2.310;b\n").columns[0].cell(1), "1005");
        const std::string rows = "rent;class\n3.995;a\n1.005;b\n4.870;a\n2.310;b\n";
        VERIFY_MENTIONS(joined(tableOf(rows).notes), "if the point groups thousands, give --decimal comma");
        QCOMPARE(joined(tableOf(rows + "1.5;a\n").notes).find("thousands"), std::string::npos);
        QCOMPARE((*tableOf(rows, {{.decimalMark = ','}}).columns[0].numbers)[1], 1005);
    }
};

const bool isDialectTestRegistered = registerTest<DialectTest>();

} // namespace icd::test

#include "dialect_test.moc"
