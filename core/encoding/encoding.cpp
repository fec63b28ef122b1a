#include "core/encoding/encoding.h"

#include "core/interpreting/numbers.h"

#include <Eigen/Eigenvalues>
#include <algorithm>
#include <numeric>

namespace icd {
namespace {

/// Far beyond any value that a model tells apart, and small enough to be squared as a float.
constexpr double largestInput = 1e15;

/// The categories that occur in `rows`, along the direction in which their class shares differ most. A model reads
/// the codes as a quantity, so neighbours should behave alike.
std::vector<int> orderCategories(const Table& table, const Column& column, const std::vector<int>& rows)
{
    Eigen::MatrixXd counts = Eigen::MatrixXd::Zero(std::ssize(column.categories), std::ssize(table.classes()));
    for (const int row : rows)
        counts((*column.codes)[row], (*table.label().codes)[row]) += 1;
    const Eigen::VectorXd sizes = counts.rowwise().sum();
    // The 5 extra rows draw a rare category's shares towards the table's, since its own are mostly chance.
    const Eigen::MatrixXd excess =
        (counts - sizes * counts.colwise().sum() / sizes.sum()).array().colwise() / (sizes.array() + 5);
    const Eigen::MatrixXd spread = excess.transpose() * sizes.asDiagonal() * excess;
    Eigen::VectorXd direction = Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd>(spread).eigenvectors().rightCols(1);
    if (direction[direction.size() - 1] < 0)
        direction = -direction;
    const Eigen::VectorXd position = excess * direction;

    std::vector<int> order;
    for (int code = 0; code < sizes.size(); ++code) {
        if (sizes[code] > 0)
            order.push_back(code);
    }
    std::ranges::stable_sort(order, {}, [&](int code) { return position[code]; });
    return order;
}

/// Before standardising. NaN for a gap, or a category that the encoding lacks.
std::vector<double> valuesOf(const Column& column, const FeatureEncoding& feature, const std::vector<int>& rows)
{
    std::vector<double> values(rows.size());
    if (!feature.isCategorical()) {
        std::ranges::transform(rows, values.begin(), [&](int row) { return (*column.numbers)[row]; });
        return values;
    }
    std::map<std::string_view, double> placeOfName;
    for (const std::string& name : feature.categories)
        placeOfName.emplace(name, placeOfName.size());
    std::vector<double> placeOfCode;
    placeOfCode.reserve(column.categories.size());
    for (const std::string& name : column.categories)
        placeOfCode.push_back(placeOfName.try_emplace(name, std::nan("")).first->second);
    std::ranges::transform(rows, values.begin(), [&](int row) { return placeOfCode[(*column.codes)[row]]; });
    return values;
}

std::optional<FeatureEncoding> fitFeature(const Table& table, int index, const std::vector<int>& rows)
{
    const Column& column = table.columns[index];
    FeatureEncoding feature{index, column.kind};
    if (feature.isCategorical()) {
        for (const int code : orderCategories(table, column, rows)) {
            if (code == column.missingCode)
                feature.missingCode = static_cast<int>(feature.categories.size());
            feature.categories.push_back(column.categories[code]);
        }
    }
    std::vector<double> values = valuesOf(column, feature, rows);
    std::erase_if(values, [](double value) { return std::isnan(value); });
    const Eigen::Map<const Eigen::VectorXd> known(values.data(), std::ssize(values));
    if (values.empty() || known.minCoeff() == known.maxCoeff())
        return {};
    const auto count = static_cast<double>(values.size());
    feature.mean = (known / count).sum();
    feature.scale = ((known.array() - feature.mean) / std::sqrt(count)).matrix().stableNorm();
    return std::isnormal(feature.scale) ? std::optional(feature) : std::nullopt;
}

} // namespace

float FeatureEncoding::encode(double value) const
{
    return std::isnan(value) && !keepsGaps
               ? 0
               : static_cast<float>(std::clamp((value - mean) / scale, -largestInput, largestInput));
}

std::string FeatureEncoding::exactText(float encoded) const
{
    const double value = decode(encoded);
    if (isCategorical())
        return categories[std::lround(std::clamp(value, 0.0, static_cast<double>(categories.size() - 1)))];
    if (kind != ValueKind::Number)
        return quantityText(value, kind);
    if (encode(0) == encoded)
        return "0";
    for (int digits = 1;; ++digits) {
        std::string text = numberText(value, digits);
        if (digits == 17 || encode(parseBareNumber(text, '.').value_or(value)) == encoded)
            return text;
    }
}

std::string FeatureEncoding::briefText(float encoded) const
{
    if (kind != ValueKind::Number)
        return exactText(encoded);
    const double unit = std::pow(10.0, std::floor(std::log10(scale)) - 3);
    return numberText(std::round(decode(encoded) / unit) * unit + 0.0, 12); // Adding 0 turns -0 into 0.
}

Encoding fitEncoding(const Table& table, const std::vector<int>& rows, Notes& notes)
{
    Encoding encoding{table.columnNames(), table.labelColumn, table.classes(), table.classEdges, {}};
    std::vector<std::string> constant;
    for (int index = 0; index < std::ssize(table.columns); ++index) {
        const Column& column = table.columns[index];

        if (column.role != Role::Numeric && column.role != Role::Categorical)
            continue;
        if (std::optional<FeatureEncoding> feature = fitFeature(table, index, rows))
            encoding.features.push_back(std::move(*feature));
        else
            constant.push_back(column.name);
    }
    if (!constant.empty())
        notes.push_back(concat("Constant or empty in the training rows, and so ignored: ", listed(constant), "."));
    return encoding;
}

LabelledRows encodeRows(const Table& table, const Encoding& encoding, const std::vector<int>& rows)
{
    LabelledRows encoded{Matrix(std::ssize(rows), std::ssize(encoding.features)), std::vector<int>(rows.size()),
                         static_cast<int>(encoding.classes.size())};
    std::ranges::transform(rows, encoded.labels.begin(), [&](int row) { return (*table.label().codes)[row]; });
    for (int index = 0; index < encoded.columns(); ++index) {
        const FeatureEncoding& feature = encoding.features[index];
        std::ranges::transform(valuesOf(table.columns[feature.column], feature, rows),
                               encoded.features.col(index).begin(),
                               [&](double value) { return feature.encode(value); });
    }
    return encoded;
}

} // namespace icd
