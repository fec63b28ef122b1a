#include "tests/support/testing.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

namespace icd::test {
namespace {

Matrix matrixFrom(const QJsonValue& value)
{
    const QJsonArray rows = value.toArray();
    if (rows.isEmpty())
        return {};
    Matrix matrix(rows.size(), rows[0].toArray().size());
    for (int row = 0; row < matrix.rows(); ++row) {
        for (int column = 0; column < matrix.cols(); ++column)
            matrix(row, column) = static_cast<float>(rows[row][column].toDouble(std::nan("")));
    }
    return matrix;
}

std::vector<int> labelsFrom(const QJsonValue& value)
{
    std::vector<int> labels;
    for (const auto& label : value.toArray())
        labels.push_back(label.toInt());
    return labels;
}

} // namespace

class ParityTest : public QObject {
    Q_OBJECT

private slots:
    void agreesWithItsOriginal_data()
    {
        // tests/parity/run points this at checkpoints of the published sizes.
        const QString folder = qEnvironmentVariable("ICD_PARITY_FIXTURES", ICD_SOURCE_DIR "/tests/parity/fixtures");
        QTest::addColumn<QString>("weights");
        QTest::addColumn<QString>("answers");
        QTest::newRow("v1") << folder + "/v1.ckpt" << folder + "/v1.json";
        QTest::newRow("v2") << folder + "/v2.ckpt" << folder + "/v2.json";

        QTest::newRow("kernel") << ICD_SOURCE_DIR "/resources/kernel.ckpt"
                                << ICD_SOURCE_DIR "/tests/parity/fixtures/kernel-shipped.json";
        QTest::newRow("mini") << ICD_SOURCE_DIR "/resources/released/mini-1.0.0.ckpt"
                              << ICD_SOURCE_DIR "/tests/parity/fixtures/mini.json";
    }

    void agreesWithItsOriginal()
    {
        QFETCH(const QString, weights);
        QFETCH(const QString, answers);
        const Model model = loadModel(weights.toStdString(), Device::cpu());
        const QJsonArray cases =
            QJsonDocument::fromJson(QByteArray::fromStdString(readFile(answers.toStdString(), 1 << 24))).array();
        QCOMPARE(cases.size(), 7);
        float worstProbability = 0;
        float worstGradient = 0;
        for (const auto& entry : cases) {
            const QJsonObject answer = entry.toObject();
            const Matrix expected = matrixFrom(answer["probabilities"]);
            const auto classes = static_cast<int>(expected.cols());
            Context context({matrixFrom(answer["context"]), {labelsFrom(answer["labels"]), classes}});
            context.parameters.classOffsets = matrixFrom(answer["class_offsets"]);
            context.parameters.labelShifts = matrixFrom(answer["label_shifts"]);
            context.parameters.columnWeights = matrixFrom(answer["column_weights"]);
            const LabelledRows queries{matrixFrom(answer["queries"]), {labelsFrom(answer["targets"]), classes}};
            const float difference =
                largestDifference(model.prepare(context).answers(queries.features).probabilities(), expected);
            QVERIFY2(difference < 2e-5F, qPrintable(answer["name"].toString() + ": " + QString::number(difference)));
            worstProbability = std::max(worstProbability, difference);
            if (answer["gradient"].isNull())
                continue;
            const Matrix gradient = matrixFrom(answer["gradient"]);
            const float share =
                largestDifference(model.gradient(context, queries), gradient) / gradient.cwiseAbs().maxCoeff();
            QVERIFY2(share < 1e-3F, qPrintable(answer["name"].toString() + ": " + QString::number(share)));
            worstGradient = std::max(worstGradient, share);
        }
        qInfo("%lld weights: probabilities differ by %.1e, and gradients by %.1e of the largest entry",
              static_cast<long long>(model.info().weights), worstProbability, worstGradient);
    }
};

const bool isParityTestRegistered = registerTest<ParityTest>();

} // namespace icd::test

#include "parity_test.moc"
