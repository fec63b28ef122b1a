#include "core/base/json.h"
#include "core/base/random.h"
#include "icd/context.h"
#include "tests/app/programs.h"

#include <QDir>

namespace icd::test {

/// A numeric label, through the command line and the library.
class NumbersTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase()
    {
        QCOMPARE(icd({"example", "rents", "--rows", "600", "--out", path("rents.csv")}).status, 0);
        m_report = jsonOf({"distill", path("rents.csv"), "--label", "rent", "--points", "20", "--steps", "80", "--out",
                           path("few.csv")});
    }

    void distillingReportsTheScoresOfANumber()
    {
        COMPARE_TEXT(m_report.at("task"), "regression");
        for (const char* context : {"distilled", "random"}) {
            for (const char* key : {"r2", "rmse", "mae", "coverage"})
                QVERIFY2(m_report.at("test").at(context).at(key).is_number(), key);
        }
        const Json& own = m_report["test"]["distilled"];
        QCOMPARE_GT(own["r2"].get<double>(), std::max(0.8, m_report["test"]["random"]["r2"].get<double>()));
        QVERIFY(own["mae"] > 50 && own["mae"] < 200 && !own.contains("auc"));
        VERIFY_MENTIONS(icd({"inspect", path("few.csv")}).output.toStdString(), "Its test R² was 0.");
    }

    void theVerdictSaysFirstWhetherTheMeanIsBeaten()
    {
        const auto firstLineFor = [&](int rows, double slope) {
            Random random(0, Stream::Sample);
            std::string text = "a,b,c,y\n";
            for (int row = 0; row < rows; ++row) {
                const double cell = random.normal();
                text += fmt::format("{},{},{},{}\n", cell, random.normal(), random.normal(),
                                    slope * cell + random.normal());
            }
            m_scratch.write("t.csv", text);
            const QString output = icd({"distill", path("t.csv"), "--label=y", "--task=regression", "--points=6",
                                        "--steps=10", "--out", path("o.csv")})
                                       .output;
            return output.section('\n', 0, 0).section(':', 0, 0).toStdString();
        };
        COMPARE_TEXT(firstLineFor(20, 0), "There are too few rows to tell whether these predict better than the mean.");
        COMPARE_TEXT(firstLineFor(1000, 0), "These rows predict no better than the mean");
        COMPARE_TEXT(firstLineFor(300, 4), "These rows predict better than the mean");
    }

    void anIntervalThatTooFewRowsSupportGetsANote()
    {
        const auto notesAt = [&](const QString& share) {
            return jsonOf({"predict", path("few.csv"), path("rents.csv"), "--interval", share, "--out",
                           path("p.csv")})["note_details"]
                .dump();
        };
        VERIFY_MENTIONS(notesAt("0.995"), "interval-unsupported"); // 199 quantiles are kept.
        QVERIFY(notesAt("0.99").find("interval-unsupported") == std::string::npos);
    }

    void predictionsComeWithIntervals()
    {
        const Json usual = predicted("few.csv");
        QVERIFY(m_scratch.read("p.csv").starts_with("prediction,lower,upper\n"));
        const Json half = predicted("few.csv", {"--interval", "0.5"});
        QCOMPARE(half["r2"].get<double>(), usual["r2"].get<double>());
        QCOMPARE_LT(half["coverage"].get<double>() + 0.2, usual["coverage"].get<double>());

        const v2::Context context = v2::Context::load(m_scratch.path("few.csv"));
        const v2::Predictions answers = context.predictFile(m_scratch.path("rents.csv"), {}, 0.5);
        QVERIFY(context.classes().empty() && answers.classes.empty());
        for (int column = 0; const std::vector<double>* own : {&answers.values, &answers.lower, &answers.upper})
            QCOMPARE_LT(std::abs(own->at(7) - numbersOf("p.csv", column++).at(7)), 0.01);
    }

    void aPlainTableIsAContextToo()
    {
        const Json scores = predicted("rents.csv", {"--label", "rent"});
        QCOMPARE_GT(scores["r2"].get<double>(), 0.75);
        QCOMPARE_GT(scores["coverage"].get<double>(), 0.85);
    }

    void effectsAddUpToThePrediction()
    {
        const std::string all = m_scratch.read("rents.csv");
        m_scratch.write("some.csv", all.substr(0, all.find('\n', 150) + 1));
        const Json importance =
            jsonOf({"explain", path("few.csv"), path("some.csv"), "--out", path("e.csv")})["importance"];
        QCOMPARE_GT(importance["area_m2"].get<double>(), 20);
        double sum = 0;
        for (int column = 1; column < 8; ++column)
            sum += numbersOf("e.csv", column).at(0);
        QCOMPARE_LT(std::abs(sum - numbersOf("e.csv", 0).at(0)), 0.05);
    }

    void whatIsOnlyForClassesIsRefused()
    {
        const QStringList predicting{"predict", path("few.csv"), path("rents.csv"), "--out", path("none.csv")};
        const std::vector<std::pair<QStringList, std::string>> cases{
            {predicting + QStringList{"--threshold", "0.3"}, "are for classes"},
            {predicting + QStringList{"--interval", "90"}, "--interval"},
            {predicting + QStringList{"--task", "classification"}, "was distilled for regression"},
            {predicting + QStringList{"--model", "mini"}, "only classes"},
            {{"predict", orchard(), orchard(), "--interval", "0.9", "--out", path("none.csv")}, "no intervals"},
            {{"distill", path("rents.csv"), "--from", path("few.csv"), "--out", path("none.csv")},
             "only exports of classes"}};
        for (const auto& [arguments, cause] : cases) {
            const Outcome outcome = icd(arguments);
            QCOMPARE(outcome.status, 2);
            VERIFY_MENTIONS(outcome.errors, cause);
        }
        QVERIFY(!QFile::exists(path("none.csv")));
    }

    void portableRowsServeOtherLearners()
    {
        const Json served = jsonOf({"distill", path("rents.csv"), "--label", "rent", "--portable", "--points", "30",
                                    "--steps", "60", "--out", path("plain.csv")})["test"]["other_learners"];
        QVERIFY(served.contains("ridge_regression"));
        double gain = 0;
        for (const Json& learner : served)
            gain += learner["distilled"]["r2"].get<double>() - learner["random"]["r2"].get<double>();
        QCOMPARE_GT(gain / 5, 0.03);
        QCOMPARE_GT(predicted("plain.csv")["r2"].get<double>(), 0.5);
    }

    void everyBaselineOfANumberLearns()
    {
        const Json learners =
            jsonOf({"compare", path("rents.csv"), "--label", "rent", "--points", "60", "--steps", "10"})["learners"];
        for (const char* name : {"distilled", "random", "k-means", "whole-table", "xgboost", "xgboost-tuned",
                                 "random-forest", "tree", "boosting", "mlp"})
            QVERIFY2(learners.at(name)["r2"] > 0.55, name);
        QVERIFY(!learners.contains("tabnet"));
    }

    void aBenchmarkSumsEachTaskUpApart()
    {
        QVERIFY(QDir().mkpath(path("tables")));
        m_scratch.write(
            "tables/a.csv",
            QString::fromStdString(m_scratch.read("rents.csv")).replace(",rent\n", ",target\n").toStdString());
        QVERIFY(QFile::copy(orchard(), path("tables/b.csv")));
        const QStringList command{"benchmark",     path("tables"), "--out",
                                  path("results"), "--learners",   "tree,xgboost-tuned"};
        const std::string summary = icd(command).output.toStdString();
        VERIFY_MENTIONS(summary, "## AUC on each table");
        VERIFY_MENTIONS(summary, "## R² on each table");
        COMPARE_TEXT(icd(command).output.toStdString(), summary); // From what was stored.
        QCOMPARE(parseJson(m_scratch.read("results/results.json"))["version"].get<int>(), 2);
    }

private:
    QString path(const std::string& name) const { return m_scratch.qtPath(name); }

    static Json jsonOf(const QStringList& arguments)
    {
        const Outcome outcome = icd(arguments + QStringList{"--json"});
        if (outcome.status != 0)
            throw std::runtime_error(outcome.errors);
        return parseJson(outcome.output.toStdString());
    }

    Json predicted(const std::string& context, const QStringList& options = {}) const
    {
        return jsonOf(QStringList{"predict", path(context), path("rents.csv"), "--out", path("p.csv")} +
                      options)["scores"];
    }

    std::vector<double> numbersOf(const std::string& name, int column) const
    {
        std::vector<double> numbers;
        for (const QString& line : QString::fromStdString(m_scratch.read(name)).split('\n', Qt::SkipEmptyParts).mid(1))
            numbers.push_back(line.section(',', column, column).toDouble());
        return numbers;
    }

    Scratch m_scratch;
    Json m_report;
};

const bool isNumbersTestRegistered = registerTest<NumbersTest>();

} // namespace icd::test

#include "numbers_test.moc"
