#include "core/data/encoding/fitting.h"

#include "core/base/error.h"
#include "core/base/parallel.h"
#include "core/data/encoding/landmarks.h"
#include "core/data/encoding/target_encoding.h"
#include "core/data/table/round_numbers.h"

#include <algorithm>
#include <utility>

namespace icd {
namespace {

/// Lists the categories that a group shares, and pools the others if together they make one. A model may read the codes
/// as a quantity, so neighbours should behave alike.
void listCategories(FeatureEncoding& feature, const Table& table, const EncodingBasis& basis)
{
    Column column = table.columns[feature.column];
    const MinGroup group = basis.group.value_or(MinGroup());
    std::vector<std::vector<int>> members(column.categories.size());
    for (const int row : basis.listedRows)
        members[(*column.codes)[row]].push_back(row);
    // An update's synthetic rows bring their export's pool along.
    const auto pool =
        static_cast<int>(std::ranges::find(column.categories, pooledCategoryName) - column.categories.begin());
    if (pool == std::ssize(members)) {
        column.categories.emplace_back(pooledCategoryName);
        members.emplace_back();
    }
    std::vector<int> codes = *column.codes;
    for (int code = 0; code < std::ssize(members); ++code) {
        if (code != pool && !group.isMetBy(members[code]))
            std::ranges::copy(std::exchange(members[code], {}), std::back_inserter(members[pool]));
    }
    for (int& code : codes)
        code = members[code].empty() ? pool : code;
    column.codes = std::make_shared<const std::vector<int>>(std::move(codes));

    const CategoryShares shares(table, column, basis.rows);
    const Eigen::VectorXd position = shares.positionsAlong(shares.direction());
    std::vector<int> order = indices(static_cast<int>(members.size()));
    std::erase_if(order, [&](int code) { return !group.isMetBy(members[code]); });
    std::ranges::stable_sort(order, {}, [&](int code) { return position[code]; });
    for (const int code : order) {
        const auto place = static_cast<int>(feature.categories.size());
        feature.missingCode = code == column.missingCode ? place : feature.missingCode;
        if (code == pool && basis.group) {
            feature.pooledCode = place;
            feature.pooledShare =
                roundedTo(static_cast<double>(members[pool].size()) / static_cast<double>(basis.listedRows.size()), 2);
        }
        feature.categories.push_back(column.categories[code]);
    }
}

/// Empty if they never vary.
std::optional<FeatureEncoding> fittedTo(std::vector<double> values, FeatureEncoding feature)
{
    std::erase_if(values, [](double value) { return std::isnan(value); });
    const std::vector<double>& landmarks = feature.landmarks;
    for (std::size_t row = 0; row < values.size() && !landmarks.empty();
         ++row) // Or the scale would give an outlier away.
        values[row] = std::clamp(values[row], landmarks.front(), landmarks.back());
    const Eigen::Map<const Eigen::VectorXd> known(values.data(), std::ssize(values));
    if (values.empty() || known.minCoeff() == known.maxCoeff())
        return {};
    const auto count = static_cast<double>(values.size());
    feature.mean = (known / count).sum();
    feature.scale = ((known.array() - feature.mean) / std::sqrt(count)).matrix().stableNorm();
    if (!std::isnormal(feature.scale))
        return {};
    if (landmarks.size() > 2) { // All their digits would let whoever knows the other rows work out the last.
        feature.mean = roundestIn(feature.mean - feature.scale / 1000, feature.mean + feature.scale / 1000);
        feature.scale = roundedTo(feature.scale, 3);
    }
    return feature;
}

/// The least and the greatest of `values` but for a few that a wide gap parts from all others, as a slip of the pen
/// would. A heavy tail has no such gap. Repeats count once, or a label of mostly zeros would have only outliers.
std::pair<double, double> usualRangeOf(std::vector<double> values)
{
    constexpr double outlyingRanges = 8;
    std::ranges::sort(values);
    values.erase(std::ranges::unique(values).begin(), values.end());
    const std::size_t outer = values.size() < 10 ? 0 : std::max<std::size_t>(1, values.size() / 50);
    std::size_t low = outer;
    std::size_t high = values.size() - 1 - outer;
    while (high + 1 < values.size() && values[high + 1] - values[high] <= outlyingRanges * (values[high] - values[low]))
        ++high;
    while (low > 0 && values[low] - values[low - 1] <= outlyingRanges * (values[high] - values[low]))
        --low;
    return {values[low], values[high]};
}

std::optional<FeatureEncoding> fitFeature(const Table& table, int index, const EncodingBasis& basis)
{
    const Column& column = table.columns[index];
    FeatureEncoding feature{.column = index, .kind = column.kind, .notation = column.notation};
    feature.missingShare = static_cast<double>(column.missing) / table.rows;
    if (feature.isCategorical())
        listCategories(feature, table, basis);
    else if (basis.group)
        feature.landmarks = landmarksOf(column, basis.listedRows, *basis.group);
    if (basis.group && !feature.isCategorical() && feature.landmarks.size() < 2)
        return {};
    if (!feature.landmarks.empty() && feature.kind == ValueKind::Number)
        feature.plausible = plausibleRangeOf(column, feature.landmarks);
    return fittedTo(valuesOf(column, feature, basis.rows), feature);
}

void addDateParts(Encoding& encoding, const Table& table, const EncodingBasis& basis, Notes& notes)
{
    const FeatureEncoding whole = encoding.features.back();
    const Column& dates = table.columns[whole.column];
    if (!basis.readsDateParts || !isDate(whole.kind))
        return;
    std::vector<std::string> names;
    for (const DatePart part : tellingPartsOf(dates, table, basis.rows)) {
        FeatureEncoding feature{.column = whole.column, .missingShare = whole.missingShare, .part = part};
        const Column values{
            .name = dates.name,
            .kind = ValueKind::Number,
            .numbers = std::make_shared<const std::vector<double>>(valuesOf(dates, feature, indices(table.rows)))};
        feature.landmarks = landmarksOf(values, basis.listedRows, basis.group.value_or(MinGroup()));
        if (const auto fitted = fittedTo(valuesOf(dates, feature, basis.rows), feature);
            fitted && feature.landmarks.size() > 1) {
            encoding.features.push_back(*fitted);
            names.emplace_back(datePartNames.at(static_cast<std::size_t>(part)));
        }
    }
    if (!names.empty())
        notes.push_back(
            {"date-parts",
             fmt::format("The model also sees these parts of column {}: {}", inQuotes(dates.name), listed(names)),
             {},
             dates.name});
}

} // namespace

Encoding fitLabel(const Table& table, const EncodingBasis& basis, Notes& notes)
{
    Encoding encoding{table.columnNames(), table.labelColumn, table.classes(), table.classEdges, {}};
    if (!table.isRegression())
        return encoding;
    const Column& column = table.label();
    FeatureEncoding unfitted{.column = table.labelColumn, .kind = column.kind, .notation = column.notation};
    std::vector<double> values = valuesOf(column, unfitted, basis.rows);
    // Later rows may go beyond the training rows' labels, and be no outliers.
    const auto [least, greatest] = usualRangeOf(valuesOf(column, unfitted, basis.listedRows));
    std::tie(encoding.leastLabel, encoding.greatestLabel) = usualRangeOf(values);
    encoding.leastLabel = std::min(encoding.leastLabel, least);
    encoding.greatestLabel = std::max(encoding.greatestLabel, greatest);
    std::vector<int> usualRows = basis.listedRows;
    std::erase_if(usualRows, [&](int row) {
        return (*column.numbers)[row] < encoding.leastLabel || (*column.numbers)[row] > encoding.greatestLabel;
    });
    if (basis.group)
        unfitted.landmarks = landmarksOf(column, usualRows, *basis.group);
    if (basis.group && unfitted.landmarks.size() < 2)
        throw InputError("label-nearly-constant",
                         fmt::format("The label {} varies in too few rows to tell anything but their own values",
                                     inQuotes(column.name)),
                         {"use a table with more rows, or for public data {}", {{Setting::MinGroup, "1"}}},
                         column.name);
    int outliers = 0;
    for (double& value : values) {
        const double capped = std::clamp(value, encoding.leastLabel, encoding.greatestLabel);
        outliers += std::exchange(value, capped) == capped ? 0 : 1;
    }
    encoding.label = fittedTo(std::move(values), unfitted);
    if (!encoding.isRegression())
        throw InputError("label-nearly-constant",
                         fmt::format("The label {} never varies in the training rows", inQuotes(column.name)),
                         "use a table with more rows, or another label", column.name);
    if (outliers > 0)
        notes.push_back({"label-outliers",
                         fmt::format("The label of {} lies far outside {} to {}, and is learnt as the nearer of those. "
                                     "Test rows are scored as they are",
                                     counted(outliers, "training row"), quantityText(encoding.leastLabel, column.kind),
                                     quantityText(encoding.greatestLabel, column.kind)),
                         {},
                         column.name});
    return encoding;
}

Encoding fitEncoding(const Table& table, const EncodingBasis& basis, Notes& notes, const StopToken& stop)
{
    Encoding encoding = fitLabel(table, basis, notes);
    std::vector<std::string> constant;
    std::vector<std::string> pooled;
    const auto fit = [&](int index) {
        return table.columns[index].isFeature() ? fitFeature(table, index, basis) : std::nullopt;
    };
    forEachColumn(static_cast<int>(table.columns.size()), table.rows, fit,
                  [&](int index, std::optional<FeatureEncoding> feature) {
                      const Column& column = table.columns[index];
                      stop.check();
                      if (feature && feature->isCategorical() && basis.group && basis.group->size > 1 &&
                          feature->categories.size() < column.categories.size() + (feature->pooledCode >= 0 ? 1 : 0))
                          pooled.push_back(column.name);
                      if (feature) {
                          encoding.features.push_back(std::move(*feature));
                          addDateParts(encoding, table, basis, notes);
                      } else if (column.isFeature()) {
                          constant.push_back(column.name);
                      }
                  });
    const int least = basis.group.value_or(MinGroup()).size;
    if (!constant.empty())
        notes.push_back(
            {"constant-columns", fmt::format("Constant or empty in the training rows{}, and so ignored: {}",
                                             least > 1 ? ", but for too few to disclose" : "", listed(constant))});
    if (!pooled.empty())
        notes.push_back(
            {"categories-pooled",
             fmt::format("Categories that fewer than {} share are pooled, and not named, in {}", least, listed(pooled)),
             overruledBy({{Setting::MinGroup, "1"}})});
    return encoding;
}

} // namespace icd
