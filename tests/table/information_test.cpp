#include "core/base/random.h"
#include "core/data/encoding/queries.h"
#include "core/data/writing/csv_writer.h"
#include "core/serving/export/side_file.h"
#include "tests/support/testing.h"

namespace icd::test {

/// Columns that carry information are neither thrown away nor bent, and queries are read as the training rows were.
class InformationTest : public QObject {
    Q_OBJECT

    using CellOf = std::function<std::string(int row)>;

    static std::string csvWith(const std::string& name, const CellOf& cellOf, int rows = 300)
    {
        Random random(2, Stream::Split);
        std::string text = name + ";u;v;class\n";
        for (int row = 0; row < rows; ++row)
            text +=
                fmt::format("{};{};{};{}\n", cellOf(row), random.below(50), random.below(50), row % 2 == 0 ? "a" : "b");
        return text;
    }

    static Column columnOf(const std::string& name, const CellOf& cellOf)
    {
        return tableOf(csvWith(name, cellOf)).columns[0];
    }

    /// By way of a side file.
    static Encoding storedEncoding(const std::string& csv, const ReadOptions& options = {})
    {
        const Dataset data = makeDataset(std::make_shared<const Table>(tableOf(csv, options)), 0, kernel().model.info(),
                                         {.realCells = true, .minGroup = 1});
        return parseSideFile(sideFileText({data.encoding, {}, {}}, Json::object()), "side").encoding;
    }

    static double queryValue(const Encoding& encoding, const std::string& cell)
    {
        const Sheet sheet =
            readSheet({"q", fmt::format("{};u;v\n{};1;2\n", encoding.columns[0], cell)}, {.header = true});
        return encoding.features[0].decode(QueryReader(encoding).features(sheet)(0, 0));
    }

    static std::string driftOf(const CellOf& trained, const CellOf& asked, int rows = 40)
    {
        const Encoding encoding = storedEncoding(csvWith("x", trained));
        QueryReader reader(encoding);
        reader.watchForDrift(QueryReader(encoding).features(readSheet({"t", csvWith("x", trained)})));
        reader.features(readSheet({"q", csvWith("x", asked, rows)}));
        Notes notes = reader.notes();
        std::erase_if(notes, [](const Note& note) { return note.code != "drift"; });
        return joined(notes);
    }

private slots:
    void clockTimesAreQuantities()
    {
        const Column times = columnOf(
            "at", [](int row) { return row == 1 ? "3:05:09 pm" : fmt::format("{}:{:02}", row % 24, row % 59); });
        QCOMPARE(times.role, Role::Numeric);
        COMPARE_TEXT(times.cell(1) + " " + times.cell(9), "15:05:09 09:09");
    }

    void valuesUnderALimitStayNumbers()
    {
        const Column lead =
            columnOf("lead", [](int row) { return row % 3 == 0 ? "< 1.0" : fmt::to_string(1 + row / 8.0); });
        QCOMPARE(lead.missing, 0);
        COMPARE_TEXT(lead.cell(0) + " " + lead.cell(4), "1 1.5");
        QCOMPARE(columnOf("age", [](int row) { return std::array{"<18", "18", ">18"}.at(row % 3); }).role,
                 Role::Categorical);
    }

    void oneValueOrNoneIsAFlag()
    {
        QCOMPARE(columnOf("x", [](int row) { return row % 3 == 0 ? "5" : ""; }).role, Role::Categorical);
        QCOMPARE(columnOf("x", [](int row) { return row == 0 ? "" : "5"; }).role, Role::Ignored);
    }

    void codesOfDigitsAreCategoriesAndKeepTheirZeros()
    {
        const CellOf padded = [](int row) { return fmt::format("{:05}", row % 20 * 4001); };
        const Column area = columnOf("area", padded);
        QCOMPARE(area.role, Role::Categorical);
        COMPARE_TEXT(area.cell(1), "04001");
        const Encoding encoding = storedEncoding(csvWith("area", padded));
        QCOMPARE(queryValue(encoding, "4001"), queryValue(encoding, "04001"));
        QCOMPARE(columnOf("StoreID", [](int row) { return fmt::to_string(row % 7 * 13); }).role, Role::Categorical);
        QCOMPARE(columnOf("lines_of_code", [](int row) { return fmt::to_string(row % 7 * 13); }).role, Role::Numeric);
        QCOMPARE(columnOf("x", [](int row) { return fmt::format("{:05}", row % 30 * 17); }).role, Role::Numeric);
        // Too many to be categories, and the first zero comes late.
        const Column zip = columnOf("zip", [](int row) { return fmt::format("{:05}", 99'000 - row * 331); });
        QCOMPARE(zip.role, Role::Numeric);
        COMPARE_TEXT(zip.cell(299), "00031");
    }

    void identifiersAreIgnoredButMeasurementsAreNot()
    {
        const CellOf sparse = [](int row) { return fmt::to_string(row * 7919 % 100'003); };
        QCOMPARE(columnOf("CustomerNumber", sparse).role, Role::Ignored);
        QCOMPARE(columnOf("income", sparse).role, Role::Numeric);
        QCOMPARE(columnOf("x", [](int row) { return fmt::to_string(5000 + row * 77 % 307); }).role, Role::Ignored);
        QCOMPARE(columnOf("rank", [](int row) { return fmt::to_string(1 + row * 77 % 300); }).role, Role::Numeric);
        QCOMPARE(columnOf("year", [](int row) { return fmt::to_string(1000 + row * 3 / 2); }).role, Role::Numeric);
        QCOMPARE(columnOf("subject", [](int row) { return fmt::to_string(100 + row / 10); }).role, Role::Ignored);
    }

    void labelsWithTrailingZerosAreDifferentClasses()
    {
        QCOMPARE(tableOf("x,class\n1,6.4\n3,6.40\n7,6.5\n2,7\n9,7.0\n8,7\n").classes(),
                 (std::vector<std::string>{"6.4", "6.40", "6.5", "7"}));
    }

    void twoDigitYearsStayTogether()
    {
        for (const auto& [first, span] : {std::pair(1940, 60), {1925, 80}, {1995, 35}}) {
            const CellOf birth = [first, span](int row) {
                return fmt::format("25/03/{:02}", (first + row % span) % 100);
            };
            COMPARE_TEXT(columnOf("born", birth).summary(),
                         fmt::format("{}-03-25 to {}-03-25", first, first + span - 1));
            const Encoding encoding = storedEncoding(csvWith("born", birth));
            QCOMPARE(queryValue(encoding, fmt::format("01/02/{:02}", first % 100)),
                     queryValue(encoding, fmt::format("{}-02-01", first)));
        }
    }

    void aFewAbsurdCellsAreMissing()
    {
        const std::string csv =
            csvWith("x", [](int row) { return row % 100 == 5 ? "-1e30" : fmt::to_string(row % 41 / 4.0); });
        const Table table = tableOf(csv);
        COMPARE_TEXT(table.columns[0].summary(), "0 to 10");
        VERIFY_MENTIONS(joined(table.notes), "3 cells a million times");
        QCOMPARE(tableOf(csv, {.columns = {.roles = {{"x", Role::Numeric}}}}).columns[0].missing, 0);
        QCOMPARE(queryValue(storedEncoding(csv), "1e30"), queryValue(storedEncoding(csv), ""));
        QCOMPARE(columnOf("x", [](int row) { return row == 5 ? "250000" : fmt::to_string(row % 41); }).missing, 0);
    }

    void gapsAreSetApartOnlyWhereTheyTell()
    {
        const auto withGaps = [](int every) {
            return csvWith("x", [every](int row) { return row % every == 0 ? "" : fmt::to_string(row % 41); }, 600);
        };
        QVERIFY(!storedEncoding(withGaps(3)).features[0].missingFill);
        const Encoding encoding = storedEncoding(withGaps(4));
        const double gap = queryValue(encoding, "");
        QVERIFY(gap < 0 || gap > 40);

        Run run = runOf(std::make_shared<const Table>(tableOf(withGaps(4))), kernel(), {.points = 12, .steps = 20});
        proceed(run);
        const Table points = decodeRows(run.best().context, run.data()->encoding);
        QVERIFY(std::ranges::any_of(*points.columns[0].numbers, [](double value) { return std::isnan(value); }));
        QVERIFY(std::ranges::none_of(*points.columns[0].numbers, [](double value) { return value < 0 || value > 40; }));
    }

    void anExportRemembersHowItsTableWasRead()
    {
        const Encoding sentinel =
            storedEncoding(csvWith("x", [](int row) { return fmt::to_string(row % 9 == 0 ? -999 : row % 41); }),
                           {.columns = {.missing = {"-999"}}});
        QCOMPARE(queryValue(sentinel, "-999"), queryValue(sentinel, ""));
        const Encoding dates =
            storedEncoding(csvWith("x", [](int row) { return fmt::format("{}/{}/2021", row % 12 + 1, row % 11 + 1); }),
                           {.columns = {.dateOrder = DateOrder::DayFirst}});
        QCOMPARE(queryValue(dates, "08/05/2021"), queryValue(dates, "2021-05-08"));
        QCOMPARE(queryValue(dates, "05/28/2021"), queryValue(dates, "2021-05-28"));
        const Encoding commas = storedEncoding(csvWith("x", [](int row) { return fmt::format("{},25", row); }));
        QVERIFY(std::abs(queryValue(commas, "1,234") - 1.234) < 1e-3);
    }

    void truthIsTheSameInAnySpelling()
    {
        for (const auto& [no, yes] : {std::pair("0", "1"), {"N", "Y"}, {"False", "True"}}) {
            const Encoding encoding =
                storedEncoding(csvWith("x", [no, yes](int row) { return row % 3 == 0 ? yes : no; }));
            for (const char* word : {"TRUE", "yes", "1", "1.0"})
                QCOMPARE(queryValue(encoding, word), queryValue(encoding, yes));
            for (const char* word : {"false", "No", "0"})
                QCOMPARE(queryValue(encoding, word), queryValue(encoding, no));
        }
    }

    void driftIsNamedAndChanceIsNot()
    {
        const auto scaled = [](double factor) {
            return [factor](int row) { return fmt::to_string(factor * (20 + row * 7 % 41 / 4.0)); };
        };
        const CellOf colours = [](int row) { return std::array{"red", "green", "blue"}.at(row % 3); };
        COMPARE_TEXT(driftOf(scaled(1), scaled(1)) + driftOf(colours, colours), "");
        VERIFY_MENTIONS(driftOf(scaled(1), scaled(1000), 3), "3 values far outside");
        for (const double factor : {1000.0, 2.54, 0.001})
            VERIFY_MENTIONS(driftOf(scaled(1), scaled(factor)), "column \"x\" runs from");
        VERIFY_MENTIONS(driftOf(scaled(1), [](int) { return ""; }), "is empty in every row");
        VERIFY_MENTIONS(driftOf(colours, [](int) { return "rot"; }), "mostly values that the context does not know");
    }
};

const bool isInformationTestRegistered = registerTest<InformationTest>();

} // namespace icd::test

#include "information_test.moc"
