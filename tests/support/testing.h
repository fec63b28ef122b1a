#pragma once

#include "core/base/platform/files.h"
#include "core/base/text.h"
#include "core/data/encoding/queries.h"
#include "core/data/examples/examples.h"
#include "core/data/reading/formats.h"
#include "core/nn/architectures/loading.h"
#include "core/nn/catalogue/catalogue.h"
#include "core/pipeline/pipeline.h"
#include "core/pipeline/predict/predictor.h"

#include <QTemporaryDir>
#include <QTest>

namespace icd::test {

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
inline constexpr bool isSanitized = true;
#else
inline constexpr bool isSanitized = false;
#endif

/// Only a hang takes this long.
inline constexpr int hangMilliseconds = isSanitized ? 1'200'000 : 120'000;

/// A wait has run out. It fails this test function, and those after it still run.
class Hang : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;

    QByteArray function = QTest::currentTestFunction();
};

using TestFactory = std::unique_ptr<QObject> (*)();
std::map<QString, TestFactory>& registry();

/// Makes a test class known to icd-tests. Assign the result to a constant in the class's file.
template <typename Test>
bool registerTest()
{
    return registry()
        .emplace(QString(Test::staticMetaObject.className()).section("::", -1),
                 [] { return std::unique_ptr<QObject>(std::make_unique<Test>()); })
        .second;
}

/// A folder that lasts as long as this.
class Scratch {
public:
    std::string path(const std::string& name) const { return m_folder.path().toStdString() + "/" + name; }
    QString qtPath(const std::string& name) const { return QString::fromStdString(path(name)); }
    std::string read(const std::string& name) const { return readFile(path(name), 1 << 30); }
    std::string write(const std::string& name, std::string_view bytes) const
    {
        writeFile(path(name), bytes);
        return path(name);
    }

private:
    QTemporaryDir m_folder;
};

inline std::string sourcePath(const std::string& relative)
{
    return ICD_SOURCE_DIR "/" + relative;
}

const NamedModel& mini();
const NamedModel& kernel();
inline NamedModel vote()
{
    return openModel(voteModelName, Device::cpu());
}

/// `mini`, `kernel`, and small TabPFN v1 and v2 networks with random weights.
void addRowPerArchitecture();
Model architectureOfRow();

inline std::shared_ptr<const Table> example(std::string_view name, int rows = 400)
{
    return std::make_shared<const Table>(makeExample(name, {.rows = rows}));
}

/// Unless it is asked to, it does not learn from every row in the end, so its best step is the distiller's.
inline Run runOf(std::shared_ptr<const Table> table, const NamedModel& model, Request request = {},
                 const StopToken& stop = {})
{
    request.allRows = request.allRows.value_or(false);
    return startRun(request, readInputs(request, {std::move(table)}), model, stop);
}

inline void stepOnce(Run& run, bool watched = true)
{
    proceed(run, {.afterStep = [](const Run&) { return false; }, .seesEveryStep = watched});
}

inline void setClass(LabelledRows& rows, int row, int label)
{
    rows.labels.assign(row, rows.labels.ofStratum(label));
}

/// With the classes numbered from the other end.
inline Labels reversedClasses(const Labels& labels)
{
    std::vector<int> classes = labels.classes();
    for (int& label : classes)
        label = labels.classCount() - 1 - label;
    return {classes, labels.classCount()};
}

inline ClassScores scoreClasses(const Matrix& probabilities, const std::vector<int>& labels)
{
    return score(probabilities, labels, predictedClasses(probabilities));
}

inline Table tableOf(const std::string& text, const ReadOptions& options = {})
{
    return readTable({"test.csv", text}, options);
}

/// A CSV of 26 well separated classes, A to Z, with ten rows each.
std::string lettersCsv(int columns);

inline float largestDifference(const Matrix& first, const Matrix& second)
{
    return (first - second).cwiseAbs().maxCoeff<Eigen::PropagateNaN>();
}

/// The message of the `Expected` that `action` throws, or a text that says it threw none.
template <typename Expected = InputError>
std::string refusal(const std::function<void()>& action)
{
    try {
        action();
    } catch (const Expected& error) {
        return error.what();
    }
    return "(nothing was thrown)";
}

inline std::string joined(const std::vector<std::string>& notes)
{
    std::string text;
    for (const std::string& note : notes)
        text += note + "\n";
    return text;
}

inline std::string joined(const Notes& notes)
{
    return joined(sentences(notes));
}

} // namespace icd::test

/// Shows the whole text when it fails.
#define VERIFY_MENTIONS(text, part)                                                                                    \
    do {                                                                                                               \
        const std::string& whole = (text);                                                                             \
        QVERIFY2(whole.find(part) != std::string::npos, whole.c_str());                                                \
    } while (false)

#define COMPARE_TEXT(actual, expected) QCOMPARE(QString::fromStdString(actual), QString::fromStdString(expected))
