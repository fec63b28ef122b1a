#include "core/export/tuning_json.h"

#include "core/run/run_check.h"

#include <map>

namespace icd {
namespace {

std::string keyOf(const LabelledRows& rows, int row)
{
    Eigen::RowVectorXf cells(rows.columns() + 1);
    cells << rows.features.row(row), static_cast<float>(rows.labels[row]);
    cells.array() += 0.0F; // Turns -0 into 0.
    return sha256({reinterpret_cast<const char*>(cells.data()), cells.size() * sizeof(float)}).substr(0, 16);
}

Json numbersToJson(const auto& numbers)
{
    Json array = Json::array();
    for (const float number : numbers)
        array.push_back(roundedTo(number, 9)); // Nine digits give any float back.
    return array;
}

} // namespace

Json matrixToJson(const Matrix& matrix)
{
    Json array = Json::array();
    for (const auto row : matrix.rowwise())
        array.push_back(numbersToJson(row));
    return array;
}

Matrix matrixFrom(const std::vector<std::vector<float>>& rows, int width)
{
    requireFit(std::ranges::all_of(rows, [&](const auto& row) { return std::ssize(row) == width; }));
    Matrix matrix(std::ssize(rows), rows.empty() ? 0 : width);
    for (int row = 0; row < matrix.rows(); ++row)
        std::ranges::copy(rows[row], matrix.row(row).begin());
    return matrix;
}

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

Json toJson(const DetachedTuning& detached)
{
    const Tuning& tuning = detached.tuning;
    Json curves = Json::array();
    for (const ColumnCurve& curve : tuning.curves)
        curves.push_back({{"from", numbersToJson(curve.from)}, {"to", numbersToJson(curve.to)}});
    Json json{{"class_offsets", numbersToJson(tuning.classOffsets.reshaped())},
              {"curves", curves},
              {"column_weights", matrixToJson(tuning.columnWeights)},
              {"label_shifts", matrixToJson(tuning.labelShifts)},
              {"row_keys", detached.rowKeys}};
    if (!tuning.labelKnots.empty() || !tuning.errorQuantiles.empty())
        json.update({{"label_knots", numbersToJson(tuning.labelKnots)},
                     {"readout", matrixToJson(tuning.readout)},
                     {"error_quantiles", numbersToJson(tuning.errorQuantiles)}});
    return json;
}

DetachedTuning tuningFrom(const Json& json, int columns, int classes)
{
    DetachedTuning detached{{}, json.at("row_keys")};
    Tuning& tuning = detached.tuning;
    if (const std::vector<float> offsets = json.at("class_offsets"); !offsets.empty())
        tuning.classOffsets = matrixFrom({offsets}, classes);
    for (const Json& curve : json.at("curves"))
        tuning.curves.push_back({curve.at("from"), curve.at("to")});
    tuning.labelKnots = json.value("label_knots", std::vector<float>());
    tuning.errorQuantiles = json.value("error_quantiles", std::vector<float>());
    const auto knots = static_cast<int>(tuning.labelKnots.size());
    tuning.readout = matrixFrom(json.value("readout", Json::array()), knots);
    tuning.columnWeights = matrixFrom(json.at("column_weights"), columns + classes + knots);
    tuning.labelShifts = matrixFrom(json.at("label_shifts"), classes);
    const auto points = static_cast<int>(detached.rowKeys.size());
    requireFit(tuning.labelShifts.rows() == points && (classes > 0 || points == 0) &&
               isConsistent(tuning, points, columns, classes));
    return detached;
}

} // namespace icd
