#include "core/base/json.h"
#include "core/base/random.h"
#include "tests/app/programs.h"

#include <QRegularExpression>

namespace icd::test {
namespace {

std::string orders(int rows, std::uint64_t seed)
{
    Random random(seed, Stream::Sample);
    std::string text = "price,calls,urgent,region,oak,elm,fir,class\n";
    for (int row = 0; row < rows; ++row) {
        const double price = random.uniform(1, 9);
        const int calls = random.below(30);
        const int urgent = random.below(2);
        const int wood = random.below(3);
        const int region = std::array{417, 737, 976}.at(random.below(3));
        const bool isLate = price + calls / 5.0 + 2 * urgent + wood + random.normal() > 10;
        text += fmt::format("{},{},{},{},{}{}", decimalText(price, 3), calls, urgent, region,
                            std::array{"1,0,0", "0,1,0", "0,0,1"}.at(wood), isLate ? ",late\n" : ",prompt\n");
    }
    return text;
}

QStringList rowsOf(const std::string& csv)
{
    return QString::fromStdString(csv).split(QRegularExpression("[\r\n]+"), Qt::SkipEmptyParts).mid(1);
}

/// Distils orders.csv to out.csv.
Json distilOrders(const Scratch& scratch, const QStringList& options)
{
    scratch.write("orders.csv", orders(500, 0));
    const Outcome outcome = icd(QStringList{"distill", scratch.qtPath("orders.csv"), "--out", scratch.qtPath("out.csv"),
                                            "--points", "24", "--steps", "40", "--json"} +
                                options);
    return Json::parse(outcome.output.toStdString());
}

Json predictOwnTest(const Scratch& scratch)
{
    return Json::parse(icd({"predict", scratch.qtPath("out.csv"), scratch.qtPath("own.csv"), "--out",
                            scratch.qtPath("p.csv"), "--json"})
                           .output.toStdString());
}

} // namespace

class TrustTest : public QObject {
    Q_OBJECT

private slots:
    void everyCellCanExistUnlessTheyAreFree()
    {
        const Scratch scratch;
        const QRegularExpression possible(
            R"(^([1-8](\.\d{1,3})?|9),[12]?\d,[01],(417|737|976),(1,0,0|0,1,0|0,0,1),(late|prompt)$)");
        for (const QStringList& options : {QStringList(), {"--realistic"}, {"--free"}}) {
            QCOMPARE_GT(distilOrders(scratch, options)["best_step"].get<int>(), 0);
            QCOMPARE(rowsOf(scratch.read("out.csv")).filter(possible).size(), options.contains("--free") ? 0 : 24);
        }
    }

    void ownTestRowsGiveTheScoreAndASpreadsheetChangesNothing()
    {
        const Scratch scratch;
        scratch.write("own.csv", orders(300, 1));
        const Json test = distilOrders(scratch, {"--test", scratch.qtPath("own.csv")})["test"];
        const Json scores = predictOwnTest(scratch)["scores"];
        QCOMPARE_LT(std::abs(test["distilled"]["log_loss"].get<double>() - scores["log_loss"].get<double>()), 1e-5);
        QCOMPARE(test["distilled"]["recall"].dump(), scores["recall"].dump());
        QCOMPARE(test["gain"]["verdict"].get<std::string>(), "better");
        QCOMPARE(test["random"]["draws"].get<int>(), 5);

        QStringList rows = rowsOf(scratch.read("out.csv"));
        for (QString& row : rows)
            row = QString::number(row.section(',', 0, 0).toDouble(), 'f', 4) + "," + row.section(',', 1);
        rows.sort();
        scratch.write("out.csv", "price,calls,urgent,region,oak,elm,fir,class\r\n" + rows.join("\r\n").toStdString());
        const Json resaved = predictOwnTest(scratch);
        QVERIFY(resaved["note_details"].dump().find("rows-changed") == std::string::npos);
        QCOMPARE_LT(std::abs(resaved["scores"]["log_loss"].get<double>() - scores["log_loss"].get<double>()), 1e-5);
    }

    void theExportLearnsFromEveryRowUnlessSomeAreToBeHeldOut()
    {
        const Scratch scratch;
        const Json split = distilOrders(scratch, {"--hold-out"});
        const std::string ofSplit = scratch.read("out.csv");
        QVERIFY(!split["all_rows"].get<bool>() && split["test"]["folds"] == 0);
        const Json usual = distilOrders(scratch, {});
        QVERIFY(scratch.read("out.csv") != ofSplit);
        VERIFY_MENTIONS(usual["note_details"].dump(), "all-rows");
        QVERIFY(Json::parse(scratch.read("out.icd.json"))["all_rows"].get<bool>());
    }

    void learnersThatJoinOlderResultsGetTheirSplit()
    {
        const Scratch tables;
        const Scratch out;
        const std::string once = orders(100, 0);
        tables.write("twice.csv", once + once.substr(once.find('\n') + 1));
        const auto add = [&](const QString& learner) {
            return icd({"benchmark", tables.qtPath(""), "--out", out.qtPath(""), "--learners", learner}).errors;
        };
        VERIFY_MENTIONS(add("tree"), "in one part of the split");
        Json older = Json::parse(out.read("tables/twice.json"));
        older["tables"][0].erase("split_version");
        out.write("tables/twice.json", older.dump());
        VERIFY_MENTIONS(add("boosting"), "another version of the table, the split");
        older["tables"][0].erase("guards_against_leaks");
        out.write("tables/twice.json", older.dump());
        VERIFY_MENTIONS(add("boosting"), "across the split");
        QCOMPARE(Json::parse(out.read("results.json"))["tables"][0]["learners"].size(), 2U);
    }

    void noLearnerJoinsTheOlderSplitOfANumericLabel()
    {
        const Scratch tables;
        const Scratch out;
        tables.write("orders.csv", orders(100, 0));
        const auto add = [&](const QString& learner) {
            return icd({"benchmark", tables.qtPath(""), "--label", "price", "--out", out.qtPath(""), "--learners",
                        learner})
                .errors;
        };
        add("tree");
        Json older = Json::parse(out.read("tables/orders.json"));
        older["tables"][0].erase("split_version");
        out.write("tables/orders.json", older.dump());
        VERIFY_MENTIONS(add("boosting"), "another version of the table, the split");
    }
};

const bool isTrustTestRegistered = registerTest<TrustTest>();

} // namespace icd::test

#include "trust_test.moc"
