#include "tests/widgets/monkey.h"

namespace icd::test {

class MonkeyTest : public QObject {
    Q_OBJECT

private slots:
    /// ICD_MONKEY_SEED and ICD_MONKEY_ACTIONS vary it. ICD_MONKEY_REPLAY names the journal of a run with the same seed.
    void randomActionsNeitherCrashNorHang()
    {
        const QString replayed = qEnvironmentVariable("ICD_MONKEY_REPLAY");
        const QStringList lines =
            replayed.isEmpty() ? QStringList() : linesOf(readFile(replayed.toStdString(), 1 << 30));
        const int actions = lines.isEmpty() ? qEnvironmentVariable("ICD_MONKEY_ACTIONS", "1000").toInt()
                                            : static_cast<int>(lines.size());
        const QString journal =
            QCoreApplication::applicationDirPath() + (lines.isEmpty() ? "/../monkey.txt" : "/../monkey-replayed.txt");
        qInfo("The journal is %s.", qPrintable(journal));
        Monkey monkey(qEnvironmentVariableIntValue("ICD_MONKEY_SEED"), journal.toStdString(), lines);
        for (int action = 1; action <= actions; ++action) {
            monkey.act();
            if (action % 500 == 0)
                monkey.letRest();
        }
        COMPARE_TEXT(joined(monkey.surprises()), "");
        if (!lines.isEmpty())
            return;
        // A short run cannot be sure to get deep, so it is held only to what nearly every stretch of actions does.
        std::vector kinds{"saw it play", "saw an edit", "chose a model", "saw findings"};
        if (actions >= 10'000)
            kinds.insert(kinds.end(),
                         {"opened a file", "saw an undo", "saw an explanation", "saw a slice", "saw listed rows",
                          "saw a comparison", "saw a decision", "exported", "closed the window"});
        for (const char* kind : kinds)
            QVERIFY2(monkey.tally().contains(kind) && monkey.tally().at(kind) > 0, kind);
    }

    void aJournalIsReplayedAsItWasWritten()
    {
        const Scratch scratch;
        const std::string journal =
            "trigger Settings\nwork Points are groups\ntrigger Undo\nresize\nwork Points are groups\n";
        {
            Monkey monkey(3, scratch.path("journal.txt"), linesOf(journal));
            for (const bool isRealistic : {false, true, false, false, true}) {
                monkey.act();
                monkey.user().rest();
                QCOMPARE(monkey.user().frame().info->settings.isGrouped, isRealistic);
            }
        }
        COMPARE_TEXT(scratch.read("journal.txt"), journal);
    }

private:
    static QStringList linesOf(const std::string& text)
    {
        return QString::fromStdString(text).split('\n', Qt::SkipEmptyParts);
    }
};

const bool isMonkeyTestRegistered = registerTest<MonkeyTest>();

} // namespace icd::test

#include "monkey_test.moc"
