#include "tests/app/programs.h"

namespace icd::test {

class HarnessTest : public QObject {
    Q_OBJECT

private slots:
    void aWaitThatRunsOutFailsAlone()
    {
        const Outcome outcome = run(QCoreApplication::applicationFilePath(), {"Hanging"});
        QCOMPARE(outcome.status, 1);
        for (const char* line : {"FAIL!  : icd::test::Hanging::hangs", "FAIL!  : icd::test::Hanging::hangsToo",
                                 "PASS   : icd::test::Hanging::goesOn"})
            VERIFY_MENTIONS(outcome.output.toStdString(), line);
    }
};

/// Only for the test above to run.
class Hanging : public QObject {
    Q_OBJECT

private slots:
    void hangs() { throw Hang("On purpose."); }
    void hangsToo() { throw Hang("On purpose."); }
    void goesOn() { QCOMPARE(QByteArray(QTest::currentTestFunction()), "goesOn"); }
};

const bool isHarnessTestRegistered = registerTest<HarnessTest>() && registerTest<Hanging>();

} // namespace icd::test

#include "harness_test.moc"
