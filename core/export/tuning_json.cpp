#include "core/export/tuning_json.h"

#include "core/run/run_check.h"

#include <QCryptographicHash>
#include <QJsonArray>
#include <map>

namespace icd {
namespace {

std::string keyOf(const LabelledRows& rows, int row)
{
    Eigen::RowVectorXf cells(rows.columns() + 1);
    cells << rows.features.row(row), static_cast<float>(rows.labels[row]);
    cells.array() += 0.0F; // Turns -0 into 0.
    const QByteArrayView bytes(reinterpret_cast<const char*>(cells.data()), cells.size() * qsizetype{sizeof(float)});
    return QCryptographicHash::hash(bytes, QCryptographicHash::Sha256).first(8).toHex().toStdString();
}

QJsonArray numbersToJson(const auto& numbers)
{
    QJsonArray array;
    for (const float number : numbers)
        array.append(QString::number(number, 'g', 9).toDouble()); // Nine digits give any float back.
    return array;
}

QJsonArray matrixToJson(const Matrix& matrix)
{
    QJsonArray array;
    for (const auto row : matrix.rowwise())
        array.append(numbersToJson(row));
    return array;
}

/// Whatever is not a number becomes NaN, which the check for consistency refuses.
std::vector<float> numbersFrom(const QJsonValue& array)
{
    std::vector<float> numbers;
    for (const auto& item : array.toArray())
        numbers.push_back(static_cast<float>(item.toDouble(std::nan(""))));
    return numbers;
}

/// Rows of another width give a single NaN.
Matrix matrixFrom(const QJsonArray& rows, int width)
{
    std::vector<float> cells;
    for (const auto& row : rows) {
        const std::vector<float> numbers = numbersFrom(row);
        if (std::ssize(numbers) != width)
            return Matrix::Constant(1, 1, std::nanf(""));
        cells.insert(cells.end(), numbers.begin(), numbers.end());
    }
    return rows.isEmpty() ? Matrix() : Matrix(Eigen::Map<const Matrix>(cells.data(), rows.size(), width));
}

} // namespace

DetachedTuning DetachedTuning::of(const LabelledRows& context)
{
    DetachedTuning detached{context.tuning, {}};
    for (int row = 0; row < context.tuning.labelShifts.rows(); ++row)
        detached.rowKeys.push_back(keyOf(context, row));
    return detached;
}

int DetachedTuning::attachTo(LabelledRows& rows) const
{
    rows.tuning = tuning;
    if (rowKeys.empty())
        return 0;
    std::multimap<std::string, int> unclaimed;
    for (const std::string& key : rowKeys)
        unclaimed.emplace(key, unclaimed.size());
    rows.tuning.labelShifts = Matrix::Zero(rows.size(), rows.classes);
    int strangers = 0;
    for (int row = 0; row < rows.size(); ++row) {
        const auto [first, last] = unclaimed.equal_range(keyOf(rows, row));
        if (first == last) {
            ++strangers;
            continue;
        }
        rows.tuning.labelShifts.row(row) = tuning.labelShifts.row(first->second);
        unclaimed.erase(first);
    }
    return strangers;
}

QJsonObject toJson(const DetachedTuning& detached)
{
    const Tuning& tuning = detached.tuning;
    QJsonArray curves;
    for (const ColumnCurve& curve : tuning.curves)
        curves.append(QJsonObject{{"from", numbersToJson(curve.from)}, {"to", numbersToJson(curve.to)}});
    QJsonArray keys;
    for (const std::string& key : detached.rowKeys)
        keys.append(QString::fromStdString(key));
    return {{"class_offsets", numbersToJson(tuning.classOffsets.reshaped())},
            {"curves", curves},
            {"column_weights", matrixToJson(tuning.columnWeights)},
            {"label_shifts", matrixToJson(tuning.labelShifts)},
            {"row_keys", keys}};
}

std::optional<DetachedTuning> tuningFrom(const QJsonObject& json, int columns, int classes)
{
    for (const char* part : {"class_offsets", "curves", "column_weights", "label_shifts", "row_keys"}) {
        if (!json[part].isArray())
            return {};
    }
    DetachedTuning detached;
    Tuning& tuning = detached.tuning;
    if (const QJsonArray offsets = json["class_offsets"].toArray(); !offsets.isEmpty())
        tuning.classOffsets = matrixFrom(QJsonArray() << offsets, classes);
    for (const auto& curve : json["curves"].toArray())
        tuning.curves.push_back({numbersFrom(curve.toObject()["from"]), numbersFrom(curve.toObject()["to"])});
    tuning.columnWeights = matrixFrom(json["column_weights"].toArray(), columns + classes);
    tuning.labelShifts = matrixFrom(json["label_shifts"].toArray(), classes);
    for (const auto& key : json["row_keys"].toArray())
        detached.rowKeys.push_back(key.toString().toStdString());
    const auto points = static_cast<int>(detached.rowKeys.size());
    const bool isSound = tuning.labelShifts.rows() == points && isConsistent(tuning, points, columns, classes);
    return isSound ? std::optional(detached) : std::nullopt;
}

} // namespace icd
