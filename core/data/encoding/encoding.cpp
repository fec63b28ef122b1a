#include "core/data/encoding/encoding.h"

#include "core/data/encoding/cell_rules.h"
#include "core/data/table/round_numbers.h"

#include "core/data/interpreting/row_weights.h"
#include <algorithm>
#include <map>
#include <numeric>
#include <utility>

namespace icd {
namespace {

/// Gives each point the date that has its parts.
void joinDateParts(Table& table, const Matrix& cells, const Encoding& encoding, int whole)
{
    Column& column = table.columns[encoding.features[whole].column];
    std::vector<double> dates = *column.numbers;
    for (int row = 0; row < table.rows; ++row) {
        std::array<double, 4> parts{};
        parts.fill(std::nan(""));
        for (int index = 0; index < cells.cols(); ++index) {
            if (const FeatureEncoding& own = encoding.features[index]; own.column == encoding.features[whole].column)
                parts.at(static_cast<std::size_t>(own.part)) = own.cellValue(cells(row, index));
        }
        dates[row] = dateWithParts(dates[row], parts, column.kind);
    }
    column.numbers = std::make_shared<const std::vector<double>>(std::move(dates));
}

/// `roundedTo`, but many times as fast wherever a power of ten is an exact double.
double quicklyRounded(double value, int digits, int exponent)
{
    static constexpr std::array<double, 23> powers = [] {
        std::array<double, 23> tens{1};
        for (std::size_t power = 1; power < tens.size(); ++power)
            tens[power] = 10 * tens[power - 1];
        return tens;
    }();
    const int decimals = digits - 1 - exponent;
    if (digits > 12 || std::abs(decimals) >= std::ssize(powers))
        return roundedTo(value, digits);
    const double power = powers[std::abs(decimals)];
    return decimals < 0 ? std::rint(value / power) * power : std::rint(value * power) / power;
}

} // namespace

float FeatureEncoding::encode(double value) const
{
    value = std::isnan(value) ? missingFill.value_or(value) : value;
    return std::isnan(value) && !keepsMissing
               ? 0
               : static_cast<float>(std::clamp((value - mean) / scale, -largestInput, largestInput));
}

double FeatureEncoding::cellValue(float encoded) const
{
    const double value = decode(encoded);
    if (isCategorical())
        return std::round(std::clamp(value, 0.0, static_cast<double>(categories.size() - 1)));
    if (!levels.empty()) {
        const auto above = std::lower_bound(levels.begin(), levels.end() - 1, value);
        const double nearest = above != levels.begin() && value - above[-1] < *above - value ? above[-1] : *above;
        return nearest == missingFill ? std::nan("") : kind == ValueKind::Number ? nearest : roundedDate(nearest, kind);
    }
    if (missingFill && encode(*missingFill) == encoded)
        return std::nan("");
    if (kind != ValueKind::Number)
        return roundedDate(value, kind);
    if (encode(0) == encoded || value == 0)
        return 0;
    const auto exponent = static_cast<int>(std::floor(std::log10(std::min(std::abs(value), 1e308))));
    for (int digits = 1; digits < 17; ++digits) {
        if (const double rounded = quicklyRounded(value, digits, exponent); encode(rounded) == encoded)
            return rounded;
    }
    return value;
}

std::string FeatureEncoding::exactText(float encoded) const
{
    const double value = cellValue(encoded);
    if (part != DatePart::Whole)
        return partText(value, part);
    if (isCategorical())
        return categories[std::lround(value)];
    return std::isnan(value) ? "" : withLeadingZeros(quantityText(value, kind), notation.digits);
}

std::string FeatureEncoding::briefText(float encoded) const
{
    if (missingFill && std::isnan(cellValue(encoded)))
        return "missing";
    if (kind != ValueKind::Number || notation.digits > 0 || part != DatePart::Whole)
        return exactText(encoded);
    const double unit = std::pow(10.0, std::floor(std::log10(scale)) - 3);
    return numberText(std::round(decode(encoded) / unit) * unit + 0.0, 12); // Adding 0 turns -0 into 0.
}

const std::vector<std::string>& Encoding::classes() const
{
    static const std::vector<std::string> none;
    return label ? none : strata;
}

std::string Encoding::featureName(int feature) const
{
    const FeatureEncoding& own = features[feature];
    return own.part == DatePart::Whole
               ? columns[own.column]
               : fmt::format("{} ({})", columns[own.column], datePartNames.at(static_cast<std::size_t>(own.part)));
}

bool Encoding::roundsFeatures() const
{
    return std::ranges::any_of(features,
                               [](const FeatureEncoding& own) { return own.isCategorical() || !own.levels.empty(); });
}

Labels Encoding::noLabels() const
{
    return label ? Labels({}, labelScale()) : Labels({}, static_cast<int>(strata.size()));
}

LabelScale Encoding::labelScale() const
{
    if (!label)
        return {};
    LabelScale scale{label->scale, std::vector<float>(classEdges.size())};
    std::ranges::transform(classEdges, scale.edges.begin(), [&](double edge) { return label->encode(edge); });
    return scale;
}

FeatureEncoding Encoding::predictedLabel() const
{
    const FeatureEncoding own = label.value_or(FeatureEncoding());
    return {.column = own.column, .kind = own.kind, .mean = own.mean, .scale = own.scale};
}

std::vector<double> valuesOf(const Column& column, const FeatureEncoding& feature, const std::vector<int>& rows)
{
    std::vector<double> values(rows.size());
    if (!feature.isCategorical()) {
        std::ranges::transform(rows, values.begin(),
                               [&](int row) { return partOf((*column.numbers)[row], feature.part); });
        return values;
    }
    std::map<std::string_view, double> placeOfName;
    for (const std::string& name : feature.categories)
        placeOfName.emplace(name, placeOfName.size());
    const double unlisted = feature.pooledCode >= 0 ? feature.pooledCode : std::nan("");
    std::vector<double> placeOfCode;
    placeOfCode.reserve(column.categories.size());
    for (const std::string& name : column.categories)
        placeOfCode.push_back(placeOfName.try_emplace(name, unlisted).first->second);
    std::ranges::transform(rows, values.begin(), [&](int row) {
        const int code = (*column.codes)[row];
        return code < 0 ? unlisted : placeOfCode[code];
    });
    return values;
}

Matrix encodeFeatures(const std::vector<Column>& columns, const Encoding& encoding, const std::vector<int>& rows)
{
    Matrix encoded(std::ssize(rows), std::ssize(encoding.features));
    if (rows.empty())
        return encoded; // Eigen would find a column by adding to a null pointer.
    for (int index = 0; index < encoded.cols(); ++index) {
        const FeatureEncoding& feature = encoding.features[index];
        std::ranges::transform(valuesOf(columns[feature.column], feature, rows), encoded.col(index).begin(),
                               [&](double value) { return feature.encode(value); });
    }
    return encoded;
}

LabelledRows encodeRows(const Table& table, const Encoding& encoding, const std::vector<int>& rows)
{
    LabelledRows encoded{encodeFeatures(table.columns, encoding, rows)};
    if (encoding.isRegression()) {
        std::vector<float> values(rows.size());
        std::ranges::transform(rows, values.begin(),
                               [&](int row) { return encoding.label->encode((*table.label().numbers)[row]); });
        encoded.labels = {std::move(values), encoding.labelScale()};
    } else {
        encoded.labels = Labels(*table.label().codes, static_cast<int>(encoding.strata.size())).pick(rows);
    }
    if (table.weightColumn >= 0)
        encoded.labels.setWeights(weightsAmong(table.columns[table.weightColumn], rows));
    return encoded;
}

LabelledRows withoutOutliers(LabelledRows rows, const Encoding& encoding)
{
    if (encoding.isRegression())
        rows.labels = rows.labels.withNumbers(rows.labels.numberColumn()
                                                  .cwiseMax(encoding.label->encode(encoding.leastLabel))
                                                  .cwiseMin(encoding.label->encode(encoding.greatestLabel)));
    return rows;
}

Table decodeRows(const LabelledRows& rows, const Encoding& encoding)
{
    const Matrix cells = withOneHotGroupsRounded(rows.features, encoding);
    Table table{"the points", rows.size(), {}, encoding.labelColumn, encoding.classEdges, {}};
    const auto missing = std::make_shared<const std::vector<double>>(rows.size(), std::nan(""));
    for (const std::string& name : encoding.columns)
        table.columns.push_back({.name = name, .kind = ValueKind::Number, .numbers = missing, .missing = rows.size()});
    for (int index = 0; index < rows.columns(); ++index) {
        const FeatureEncoding& feature = encoding.features[index];
        if (feature.part != DatePart::Whole)
            continue;
        std::vector<double> values(rows.size());
        std::ranges::transform(cells.col(index), values.begin(), [&](float cell) { return feature.cellValue(cell); });
        Column& column =
            table.columns[feature.column] = {.name = encoding.featureName(index),
                                             .role = feature.isCategorical() ? Role::Categorical : Role::Numeric,
                                             .kind = feature.kind,
                                             .categories = feature.categories,
                                             .missingCode = feature.missingCode,
                                             .notation = feature.notation};
        if (feature.isCategorical())
            column.codes = std::make_shared<const std::vector<int>>(values.begin(), values.end());
        else
            column.numbers = std::make_shared<const std::vector<double>>(std::move(values));
        if (isDate(feature.kind) && encoding.isTied(index))
            joinDateParts(table, cells, encoding, index);
    }
    table.columns[encoding.labelColumn] = {.name = encoding.columns[encoding.labelColumn],
                                           .role = Role::Label,
                                           .codes = std::make_shared<const std::vector<int>>(rows.labels.strata()),
                                           .categories = encoding.strata};
    if (encoding.isRegression()) {
        std::vector<double> values(rows.size());
        std::ranges::transform(rows.labels.numbers(), values.begin(),
                               [&](float value) { return encoding.label->cellValue(value); });
        Column& label = table.columns[encoding.labelColumn];
        label.kind = encoding.label->kind;
        label.notation = encoding.label->notation;
        label.numbers = std::make_shared<const std::vector<double>>(std::move(values));
    }
    return table;
}

Context asExported(const Context& points, const Encoding& encoding)
{
    return Context(encodeRows(decodeRows(points, encoding), encoding, indices(points.size())), points.parameters);
}

} // namespace icd
