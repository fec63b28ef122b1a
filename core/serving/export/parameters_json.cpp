#include "core/serving/export/parameters_json.h"

#include "core/serving/export/consistency.h"

#include "core/base/error.h"
#include "core/base/hash.h"
#include "core/base/text.h"
#include <map>
#include <utility>

namespace icd {
namespace {

std::string keyOf(const LabelledRows& rows, int row)
{
    Eigen::RowVectorXf cells(rows.columns() + 1);
    cells << rows.features.row(row), static_cast<float>(rows.labels.stratum(row));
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

DetachedParameters DetachedParameters::of(const Context& context)
{
    DetachedParameters detached{context.parameters, {}};
    for (int row = 0; row < context.parameters.labelShifts.rows(); ++row)
        detached.rowKeys.push_back(keyOf(context, row));
    return detached;
}

int DetachedParameters::attachTo(Context& rows, bool goesByPlace) const
{
    rows.parameters = parameters;
    if (rowKeys.empty())
        return 0;
    std::multimap<std::string, int> unclaimed;
    for (const std::string& key : rowKeys)
        unclaimed.emplace(key, unclaimed.size());
    rows.parameters.labelShifts = Matrix::Zero(rows.size(), parameters.labelShifts.cols());
    std::vector<int> unmatched;
    bool isInOrder = true;
    for (int row = 0; row < rows.size(); ++row) {
        const auto [first, last] = unclaimed.equal_range(keyOf(rows, row));
        if (first == last) {
            unmatched.push_back(row);
            continue;
        }
        rows.parameters.labelShifts.row(row) = parameters.labelShifts.row(first->second);
        isInOrder = isInOrder && std::cmp_equal(first->second, row);
        unclaimed.erase(first);
    }
    // A changed row is the one that stood in its place only if most of the others show that nothing was sorted.
    goesByPlace =
        goesByPlace && isInOrder && rows.size() == std::ssize(rowKeys) && 2 * std::ssize(unmatched) <= rows.size();
    for (const auto& [key, place] : unclaimed) {
        if (goesByPlace && std::erase(unmatched, place) > 0)
            rows.parameters.labelShifts.row(place) = parameters.labelShifts.row(place);
    }
    return static_cast<int>(unmatched.size());
}

Json toJson(const DetachedParameters& detached)
{
    const ContextParameters& parameters = detached.parameters;
    Json curves = Json::array();
    for (const ColumnCurve& curve : parameters.curves)
        curves.push_back({{"from", numbersToJson(curve.from)}, {"to", numbersToJson(curve.to)}});
    Json json{{"class_offsets", numbersToJson(parameters.classOffsets.reshaped())},
              {"curves", curves},
              {"column_weights", matrixToJson(parameters.columnWeights)},
              {"label_shifts", matrixToJson(parameters.labelShifts)},
              {"row_keys", detached.rowKeys}};
    if (!parameters.labelKnots.empty() || !parameters.errorQuantiles.empty())
        json.update({{"label_knots", numbersToJson(parameters.labelKnots)},
                     {"readout", matrixToJson(parameters.readout)},
                     {"error_quantiles", numbersToJson(parameters.errorQuantiles)}});
    if (parameters.bendsAnswers())
        json.update({{"log_link", numbersToJson(parameters.logLink)},
                     {"extrapolation", matrixToJson(parameters.extrapolation)}});
    if (!parameters.labelRange.empty())
        json["label_range"] = numbersToJson(parameters.labelRange);
    for (const PlaceGrid& grid : parameters.grids)
        json["grids"].push_back({{"knots", grid.knots},
                                 {"first", roundedTo(grid.first, 9)},
                                 {"spacing", roundedTo(grid.spacing, 9)},
                                 {"is_category", grid.isCategory},
                                 {"places_unknown", grid.placesUnknown}});
    return json;
}

DetachedParameters parametersFrom(const Json& json, int columns, int classes)
{
    DetachedParameters detached{{}, json.at("row_keys")};
    ContextParameters& parameters = detached.parameters;
    if (const std::vector<float> offsets = json.at("class_offsets"); !offsets.empty())
        parameters.classOffsets = matrixFrom({offsets}, classes);
    for (const Json& curve : json.at("curves"))
        parameters.curves.push_back({curve.at("from"), curve.at("to")});
    parameters.labelKnots = json.value("label_knots", std::vector<float>());
    parameters.errorQuantiles = json.value("error_quantiles", std::vector<float>());
    parameters.logLink = json.value("log_link", std::vector<float>());
    parameters.extrapolation = matrixFrom(json.value("extrapolation", Json::array()), columns);
    parameters.labelRange = json.value("label_range", std::vector<float>());
    const auto knots = static_cast<int>(parameters.labelKnots.size());
    parameters.readout = matrixFrom(json.value("readout", Json::array()), knots);
    for (const Json& grid : json.value("grids", Json::array()))
        parameters.grids.push_back({grid.at("knots"), grid.at("first"), grid.at("spacing"), grid.at("is_category"),
                                    grid.at("places_unknown")});
    const bool isVote = parameters.areForVote();
    parameters.columnWeights = matrixFrom(json.at("column_weights"), isVote ? voteHeads : columns + classes + knots);
    parameters.labelShifts =
        matrixFrom(json.at("label_shifts"), isVote ? (classes > 0 ? classes : 2) + voteHeads : classes);
    const auto points = static_cast<int>(detached.rowKeys.size());
    requireFit(parameters.labelShifts.rows() == points && (isVote || classes > 0 || points == 0) &&
               isConsistent(parameters, points, columns, classes));
    return detached;
}

} // namespace icd
