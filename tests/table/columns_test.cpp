#include "core/base/random.h"
#include "core/data/interpreting/dates.h"
#include "core/data/interpreting/numbers.h"
#include "core/data/interpreting/words.h"
#include "tests/support/testing.h"

namespace icd::test {
namespace {

/// A table whose first column has these cells.
Table withColumn(const std::vector<std::string>& cells, const ColumnChoices& choices = {})
{
    std::string text = "value,class\n";
    for (std::size_t row = 0; row < cells.size(); ++row)
        text += fmt::format("\"{}\",{}\n", cells[row], row % 2);
    return tableOf(text, {{}, choices});
}

} // namespace

class ColumnsTest : public QObject {
    Q_OBJECT

private slots:
    void thousandsOfCodesAreCategoriesButThousandsOfNamesAreNot()
    {
        std::string text = "part,maker,size,class\n";
        for (int row = 0; row < 6000; ++row) {
            const int own = row * 7 % 1500;
            const auto letter = [&](int place) { return static_cast<char>('a' + own / place % 26); };
            text +=
                fmt::format("P-{},Works {}{}{},{},{}\n", own, letter(1), letter(26), letter(676), row % 13, row % 2);
        }
        const Table table = tableOf(text);
        QVERIFY(table.columns[0].role == Role::Categorical && table.columns[1].role == Role::Ignored);
    }

    void readsNumbersAsPeopleWriteThem()
    {
        const std::map<std::string, double> numbers{{"+3", 3},
                                                    {"1e-3", 0.001},
                                                    {".5", 0.5},
                                                    {"1,234,567.5", 1234567.5},
                                                    {"12,34,567", 1234567},
                                                    {"1'234.5", 1234.5},
                                                    {"−4", -4},
                                                    {"(7.5)", -7.5},
                                                    {"8-", -8},
                                                    {"-$1,200.00", -1200},
                                                    {"€ 9", 9},
                                                    {"12 %", 12},
                                                    {"３", 3},
                                                    {"2.5 kg", 2.5}};
        for (const auto& [text, value] : numbers)
            QCOMPARE(parseWrittenNumber(text).value_or(WrittenNumber()).withPoint.value_or(0), value);
        for (const char* text : {"1.2.3", "12-34", "<=50K", "A5", "1,23,4", "(3", "0x10 y", "inf", "--2", "+-2", "-2-"})
            QVERIFY2(!parseWrittenNumber(text), text);
    }

    void readsDatesAsDays()
    {
        for (const char* text : {"2024-01-31", "2024/1/31", "31.01.2024", "31/01/24", "31 Jan 2024", "January 31, 2024",
                                 "31-Jan-24", "2024-01-31T01:00+01:00"})
            QCOMPARE(parseDate(text).value_or(WrittenDate()).dayFirst.value_or(0), 19753.0);
        QCOMPARE(parseDate("1/31/2024 6:00 PM").value_or(WrittenDate()).monthFirst.value_or(0), 19753.75);
        COMPARE_TEXT(quantityText(19753.75, ValueKind::DateAndTime), "2024-01-31 18:00:00");
        for (const char* text : {"2024-02-30", "1.2.10", "555-12-1234", "one two 2024"})
            QVERIFY2(!parseDate(text), text);
    }

    void whatHasTwoReadingsIsAskedAbout()
    {
        const std::string dates = "day,class\n01/02/2024,a\n03/04/2024,b\n";
        VERIFY_MENTIONS(refusal([&] { tableOf(dates); }), "\"01/02/2024\" on line 2");
        COMPARE_TEXT(tableOf(dates, {{}, {.dateOrder = DateOrder::MonthFirst}}).columns[0].cell(0), "2024-01-02");
        COMPARE_TEXT(tableOf(dates + "25/04/2024,a\n").columns[0].cell(0), "2024-02-01");

        const std::string numbers = "x;class\n1,234;a\n2,345;b\n";
        VERIFY_MENTIONS(refusal([&] { tableOf(numbers); }), "\"1,234\" on line 2");
        COMPARE_TEXT(tableOf(numbers, {{.decimalMark = '.'}}).columns[0].cell(0), "1234");
        COMPARE_TEXT(tableOf(numbers + "0,5;a\n").columns[0].cell(0), "1.234");
    }

    void gapsDoNotTurnNumbersIntoText()
    {
        const Table table = withColumn({"", "?", "NA", "n/a", "None", "-", "#DIV/0!", "inf", "1.5", "2.5"});
        QCOMPARE(table.columns[0].role, Role::Numeric);
        QCOMPARE(table.columns[0].missing, 8);
        VERIFY_MENTIONS(joined(table.notes), "8 missing cells (\"?\", \"NA\"");
        QCOMPARE(withColumn({"-999", "1", "5"}, {.missing = {"-999"}}).columns[0].missing, 1);
    }

    void aWordThatCouldBeACategoryIsOne()
    {
        const Column words = withColumn({"None", "unknown", "Na", "?", "", "?", "None"}).columns[0];
        QCOMPARE(words.categories, (std::vector<std::string>{"Na", "None", "unknown", "?"}));
        QCOMPARE(words.missing, 3);
        QCOMPARE(withColumn({"EU", "NA", "APAC"}).columns[0].missing, 0);
        QCOMPARE(withColumn({"male", "NA", "female"}).columns[0].missing, 1);
        QCOMPARE(withColumn({"male", "NA", "female"}, {.notMissing = {"NA"}}).columns[0].missing, 0);
        QCOMPARE(withColumn({"2", "3", "more", "2", "more"}).columns[0].role, Role::Categorical);
    }

    void aStrayWordAmongNumbersIsReportedWithItsLine()
    {
        const Table table = withColumn({"1.5", "2.5", "about 3", "4.5", "5.5"});
        QCOMPARE(table.columns[0].missing, 1);
        VERIFY_MENTIONS(joined(table.notes), "\"about 3\" on line 4");
        QCOMPARE(withColumn({"1 kg", "2 kg", "3 kg", "500 g"}).columns[0].missing, 1);
    }

    void spellingsOfOneThingAreMerged()
    {
        QCOMPARE(withColumn({"TRUE", "true", "yes", "TRUE", "No", "No", "0"}).columns[0].categories,
                 (std::vector<std::string>{"No", "TRUE"}));
        QCOMPARE(withColumn({"f", "n", "t", "f"}).columns[0].categories.size(), 3U);
        QCOMPARE(withColumn({"Aa", "aa", "AA", "aa"}).columns[0].categories.size(), 3U);

        const std::string text = "x,class\n1,Red wine\n3,red  WINE. \n2,Red wine\n5,white\n";
        QCOMPARE(tableOf(text).classes(), (std::vector<std::string>{"Red wine", "white"}));
        VERIFY_MENTIONS(joined(tableOf(text).notes), "are one class");
        QCOMPARE(tableOf(text, {{}, {.keepSpellings = true}}).classes().size(), 3U);
        QCOMPARE(tableOf("x,class\n1,10\n3,2\n2,2.0\n5,-1\n").classes(), (std::vector<std::string>{"-1", "2", "10"}));
    }

    void longColumnsKeepEveryValueWhateverTurnsUp()
    {
        // Past 200 distinct values a column changes how it is stored, and an odd cell changes it back.
        for (const std::string odd : {"7", "$7.00", "oops", "NA"}) {
            Random random(1, Stream::Sample);
            std::vector<std::string> cells(600);
            for (std::string& cell : cells)
                cell = fmt::format("{}.{}25", random.below(1000), 1 + random.below(8));
            cells[400] = odd;
            const Column column = withColumn(cells).columns[0];
            QCOMPARE(column.missing, odd.find('7') == std::string::npos ? 1 : 0);
            for (const int row : {0, 199, 399, 401, 599})
                COMPARE_TEXT(column.cell(row), cells[row]);
        }
    }

    void guessesTheLabelAndSetsUselessColumnsAside()
    {
        std::string text = "RowId,Pclass,Survived,name,same,blank,fare\n";
        for (int row = 0; row < 30; ++row)
            text += fmt::format("{},{},{},\"Text, number {}\",x,,{}\n", 900 - 7 * row, row % 3, row % 2, row,
                                row % 7 + 0.5);
        std::vector<Role> roles;
        for (const Column& column : tableOf(text).columns)
            roles.push_back(column.role);
        QCOMPARE(roles, (std::vector{Role::Ignored, Role::Numeric, Role::Label, Role::Ignored, Role::Ignored,
                                     Role::Ignored, Role::Numeric}));
        const Table chosen =
            tableOf(text, {{}, {.label = "pclass", .roles = {{"1", Role::Numeric}, {"fare", Role::Categorical}}}});
        QCOMPARE(chosen.labelColumn, 1);
        QCOMPARE(chosen.columns[0].role, Role::Numeric);
        QCOMPARE(chosen.columns[6].categories.size(), 7U);
        VERIFY_MENTIONS(refusal([&] { tableOf(text, {{}, {.label = "age"}}); }),
                        "no column \"age\"; choose from \"RowId\"");
    }

    void unlabelledRowsAndRareClassesAreHandledInTheOpen()
    {
        const std::string text = "x,class\n1,a\n,a\n3,\n4,a\n9,b\n6,b\n7,b\n8,odd\n";
        const Table table = tableOf(text);
        VERIFY_MENTIONS(joined(table.notes), "Left out 1 row with no label");
        VERIFY_MENTIONS(refusal([&] { checkDistillable(table, 10); }), "\"odd\" has only 1 row");
        const Table common = tableOf(text, {{}, {.minClassRows = 3}});
        QCOMPARE(common.classSizes(), (std::vector{3, 3}));
        COMPARE_TEXT(common.columns[0].cell(2), "4");
        VERIFY_MENTIONS(refusal([] { checkDistillable(tableOf("x,class\n1,a\n3,a\n"), 10); }), "only one class");
    }

    void aNumericLabelIsOfferedAsQuantiles()
    {
        std::string text = "x,target\n";
        for (int row = 1; row <= 40; ++row)
            text += fmt::format("{},{}\n", row % 9, row);
        VERIFY_MENTIONS(refusal([&] { checkDistillable(tableOf(text, {{}, {.task = Task::Classification}}), 10); }),
                        "40 classes, but the model takes at most 10; predict it as a number with --task regression, "
                        "cut it into quantile classes");
        const Table binned = tableOf(text, {{}, {.quantileClasses = 4}});
        QCOMPARE(binned.classSizes(), (std::vector{10, 10, 10, 10}));
        COMPARE_TEXT(binned.classes()[3], "q4 above 30");
    }

    void guardingAgainstFormulasIsUndoneExactly()
    {
        for (const char* text : {"=1+1", "+cmd", "-x", "@a", "'=already"}) {
            QVERIFY(guarded(text).starts_with('\''));
            COMPARE_TEXT(std::string(unguarded(guarded(text))), text);
        }
        for (const char* text : {"-1.5", "+2", "-", "'tis", "a=b"})
            COMPARE_TEXT(guarded(text), text);
    }
};

const bool isColumnsTestRegistered = registerTest<ColumnsTest>();

} // namespace icd::test

#include "columns_test.moc"
