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
