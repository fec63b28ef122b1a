#include "core/base/random.h"
#include "core/data/encoding/dataset.h"
#include "tests/support/testing.h"

#include <set>

namespace icd::test {
namespace {

/// Three columns of noise, and whatever cells `rest` gives each row under `header`.
std::string noiseWith(const std::string& header, int rows, const std::function<std::string(int, Random&)>& rest)
{
    Random random(1, Stream::Sample);
    std::string text = "a,b,c," + header + "\n";
    for (int row = 0; row < rows; ++row) {
        for (int column = 0; column < 3; ++column)
            text += decimalText(random.normal(), 4) + ",";
        text += rest(row, random) + "\n";
    }
    return text;
}

Dataset withoutLeaks(const std::string& text, const SplitRule& rule = {})
{
    return makeDataset(std::make_shared<const Table>(tableOf(text)), 0, kernel().model.info(),
                       {.rule = rule, .guardsAgainstLeaks = true});
}

/// How many values of `key` have rows in more than one part.
int straddling(const Split& split, const std::function<int(int)>& key)
{
    std::map<int, std::set<const void*>> parts;
    for (const std::vector<int>* part : {&split.training, &split.validation, &split.test}) {
        for (const int row : *part)
            parts[key(row)].insert(part);
    }
    return static_cast<int>(std::ranges::count_if(parts, [](const auto& entry) { return entry.second.size() > 1; }));
}

std::string codesOf(const Notes& notes)
{
    std::string codes;
    for (const Note& note : notes)
        codes += note.code + " ";
    return codes;
}

std::string yesOrNo(bool isYes)
{
    return isYes ? "yes" : "no";
}

/// 3,000 rows in groups of uneven size, with a rare class and two others. An `idle` share of them are all alike.
Table unevenTable(double idle, int groups, std::uint64_t seed)
{
    Random random(seed, Stream::Sample);
    std::string text = "a,b,site,day,class\n";
    for (int row = 0; row < 3000; ++row) {
        const bool isIdle = random.chance(idle);
        const char* label = random.chance(isIdle ? 0.005 : 0.1) ? "rare" : random.chance(0.7) ? "most" : "some";
        const int site = random.chance(0.3) ? 0 : random.below(groups);
        text += isIdle ? "0,0,s0,0" : fmt::format("{},{},s{},{}", random.normal(), random.normal(), site, row);
        text += fmt::format(",{}\n", label);
    }
    return tableOf(text, {.columns = {.label = "class"}});
}

/// The largest relative error of a class's rows in a part, beyond the row or two that rounding can cost.
double worstShare(const Table& table, const Split& split)
{
    double worst = 0;
    for (const std::vector<int>* part : {&split.training, &split.validation, &split.test}) {
        std::vector<double> counts(table.classes().size());
        for (const int row : *part)
            ++counts[(*table.label().codes)[row]];
        for (std::size_t label = 0; label < counts.size() && !part->empty(); ++label) {
            const double fair = static_cast<double>(part->size()) * table.classSizes()[label] / table.rows;
            worst = std::max(worst, (std::abs(counts[label] - fair) - 2) / fair);
        }
    }
    return worst;
}

} // namespace

class SplitTest : public QObject {
    Q_OBJECT

private slots:
    void repeatedRowsNeverStraddle()
    {
        const std::string once = noiseWith("class", 60, [](int row, Random&) { return yesOrNo(row % 2 == 0); });
        const std::string rows = once.substr(once.find('\n') + 1);
        const Dataset data = withoutLeaks(once + rows + rows);
        QCOMPARE(straddling(data.split, [](int row) { return row % 60; }), 0);
        QCOMPARE(data.test.size(), 18);
        QCOMPARE(codesOf(data.notes), "repeated-rows ");
        QCOMPARE_GT(straddling(splitRows(*data.table, 0), [](int row) { return row % 60; }), 10);
    }

    void everyPartHasTheTablesClassShares()
    {
        const SplitRule ownTest{.test = std::make_shared<const Sheet>()};
        for (std::uint64_t seed = 0; seed < 12; ++seed) {
            const double idle = std::array{0.0, 0.3, 0.5, 0.8}[seed % 4];
            const Table table = unevenTable(idle, 60 + 20 * static_cast<int>(seed), seed);
            for (const SplitRule& rule : {SplitRule(), ownTest, {.group = "site"}}) {
                for (const bool keepsRepeats : {true, false}) {
                    Notes notes;
                    const Split split = splitRows(table, seed, rule, keepsRepeats, notes);
                    QCOMPARE(split.training.size() + split.validation.size() + split.test.size(), 3000U);
                    QVERIFY(split.validation.size() >= 60 && split.training.size() >= 2100);
                    QVERIFY2(
                        worstShare(table, split) < 0.25,
                        fmt::format("{} with seed {}, {}, {}", worstShare(table, split), seed, rule.group, keepsRepeats)
                            .c_str());
                }
            }
        }
    }

    void aFewLargeGroupsAreStillSplit()
    {
        const std::string text = noiseWith("site,class", 300, [](int row, Random& random) {
            return fmt::format("s{},{}", row % 3, yesOrNo(random.chance(0.5)));
        });
        const Split split = withoutLeaks(text, {.group = "site"}).split;
        QVERIFY(split.training.size() == 100 && split.validation.size() == 100 && split.test.size() == 100);
    }

    void aGroupStaysInOnePartAndIsSuspectedUntilThen()
    {
        const std::string text = noiseWith("subject,class", 600, [](int row, Random&) {
            return fmt::format("s{},{}", row % 40, yesOrNo(row % 40 < 20));
        });
        QCOMPARE(codesOf(withoutLeaks(text).notes), "looks-grouped ");
        const Dataset data = withoutLeaks(text, {.group = "subject"});
        QCOMPARE(straddling(data.split, [](int row) { return row % 40; }), 0);
        QCOMPARE(data.test.size(), 60);
        QCOMPARE(data.training.columns(), 3);
        QVERIFY(refusal([&] { withoutLeaks(text, {.group = "class"}); }).find("by their label") != std::string::npos);
        QVERIFY(refusal([&] { withoutLeaks(text, {.group = "nobody"}); }).find("nobody") != std::string::npos);
    }

    void aColumnOfWordsThatDecidesTheLabelIsNoGroup()
    {
        const auto notesFor = [](bool areCodes) {
            const std::string text = noiseWith("kind,class", 600, [&](int row, Random&) {
                const int kind = row % 24;
                return fmt::format("x{:c},{}", kind + 'a', yesOrNo(kind % 2 == 0)).insert(1, areCodes ? "7" : "");
            });
            return codesOf(withoutLeaks(text).notes);
        };
        QCOMPARE(notesFor(false), "label-in-disguise ");
        QCOMPARE(notesFor(true), "looks-grouped ");
    }

    void theLatestRowsAreTheTestAndDriftIsSuspectedUntilThen()
    {
        const std::string text = noiseWith("day,class", 500, [](int row, Random& random) {
            return fmt::format("{}-01-01,{}", 2400 - row, yesOrNo(random.chance(row / 20 % 2 == 0 ? 0.9 : 0.1)));
        });
        QCOMPARE(codesOf(withoutLeaks(text).notes), "looks-ordered ");
        const Split split = withoutLeaks(text, {.order = "day"}).split;
        QCOMPARE(std::ranges::max(split.test), 49);
        QCOMPARE(std::ranges::max(split.validation), 99);
        QCOMPARE(std::ranges::min(split.training), 100);
    }

    void theLabelInAnotherSpellingIsNamedAndNoiseIsNot()
    {
        const Dataset data = withoutLeaks(noiseWith("flag,shop,class", 400, [](int row, Random& random) {
            return fmt::format("{},s{},{}", row % 3 == 0 ? "P" : "Q", random.below(30), yesOrNo(row % 3 == 0));
        }));
        QCOMPARE(codesOf(data.notes), "label-in-disguise ");
        QCOMPARE(data.notes.front().column, "flag");
    }

    void rareCategoriesDoNotGiveTheirLabelsAway()
    {
        const Dataset data = withoutLeaks(noiseWith("seller,class", 2000, [](int, Random& random) {
            const int seller = random.below(400);
            return fmt::format("s{},{}", seller, yesOrNo(random.chance(0.5)));
        }));
        const auto aucOfSeller = [](const LabelledRows& rows) {
            Matrix answers(rows.size(), 2);
            answers.col(1) = 0.5F + rows.features.col(3).array() / 10;
            answers.col(0) = 1 - answers.col(1).array();
            return score(Answers::ofClasses(answers), rows.labels).classes().auc;
        };
        QCOMPARE_GT(aucOfSeller(data.training), 0.7);
        QCOMPARE_LT(std::abs(aucOfSeller(data.learning()) - 0.5), 0.06);
    }
};

const bool isSplitTestRegistered = registerTest<SplitTest>();

} // namespace icd::test

#include "split_test.moc"
