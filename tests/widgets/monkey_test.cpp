#include "tests/widgets/monkey.h"

namespace icd::test {

class MonkeyTest : public QObject {
    Q_OBJECT

private slots:
    /// The seed decides the choices, but not how far the worker has got at each. ICD_MONKEY_SEED gives another.
    void tenThousandRandomActionsNeitherCrashNorHang()
    {
        Monkey monkey(qEnvironmentVariableIntValue("ICD_MONKEY_SEED"));
        for (int action = 1; action <= 10'000; ++action) {
            monkey.act();
            if (action % 500 == 0) {
                monkey.letRest();
                qInfo("At rest after %d actions.", action);
            }
        }
        COMPARE_TEXT(joined(monkey.surprises()), "");
        for (const char* kind :
             {"opened a file", "saw it play", "saw an edit", "saw an undo", "chose a model", "saw an explanation",
              "saw cards", "saw a decision", "exported", "closed the window"}) {
            QVERIFY2(monkey.tally().contains(kind) && monkey.tally().at(kind) > 0, kind);
            qInfo("%s: %d", kind, monkey.tally().at(kind));
        }
    }
};

const bool isMonkeyTestRegistered = registerTest<MonkeyTest>();

} // namespace icd::test

#include "monkey_test.moc"
