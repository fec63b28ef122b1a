#include "core/pipeline/update/synthetic_rows.h"

#include "core/base/neighbours.h"
#include "core/base/random.h"
#include "core/data/encoding/cell_rules.h"
#include "core/data/encoding/landmarks.h"
#include "core/data/interpreting/people.h"
#include "core/data/table/round_numbers.h"

namespace icd {
namespace {

// Chosen on validation rows.
constexpr double copulaShare = 0.6; // The others are bred, and know clusters and tails that a copula does not.
constexpr int mates = 10;
constexpr double mateShare = 0.35;     // Of a bred row's cells come from a neighbour of its point.
constexpr double anyValueShare = 0.05; // Of its cells are any value at all, so that no rare one is lost.

/// `shares` sum to about 1.
int drawClass(const Eigen::Ref<const Eigen::RowVectorXf>& shares, Random& random)
{
    int label = 0;
    for (double left = random.uniform(); label + 1 < shares.size() && (left -= shares[label]) > 0;)
        ++label;
    return label;
}

Copula copulaOf(const FittedContext& parent)
{
    if (parent.copula)
        return *parent.copula;
    Copula copula = Copula::of(parent.points, parent.encoding, 1);
    if (const Matrix& offsets = parent.points.parameters.classOffsets; offsets.size() > 0)
        copula.shares.array() *= offsets.array().min(20).max(-20).exp();
    copula.shares /= copula.shares.sum();
    return copula;
}

/// A curve's inner knots are real values, and many of them lie in a rare tail.
float anyValueOf(const FittedContext& parent, int column, Random& random)
{
    const FeatureEncoding& feature = parent.encoding.features[column];
    const std::vector<ColumnCurve>& curves = parent.points.parameters.curves;
    if (feature.isCategorical())
        return feature.encode(random.below(static_cast<int>(feature.categories.size())));
    if (!curves.empty() && curves[column].from.size() > 2)
        return curves[column].from[1 + random.below(static_cast<int>(curves[column].from.size()) - 2)];
    return parent.points.features(random.below(parent.points.size()), column);
}

Matrix madeUpRows(const FittedContext& parent, int count, Random& random, const StopToken& stop)
{
    const Context& points = parent.points;
    const Copula copula = copulaOf(parent);
    const Matrix places = alongCurves(points.features, points.parameters.curves);
    const Eigen::MatrixXi neighbours = nearestAmong(places, places, mates + 1, stop);
    Matrix rows(count, points.columns());
    for (auto row : rows.rowwise()) {
        if (random.chance(copulaShare)) {
            row = copula.draw(drawClass(copula.shares.row(0), random), random);
            continue;
        }
        const int own = random.below(points.size());
        const int mate = neighbours(own, random.below(static_cast<int>(neighbours.cols())));
        for (int column = 0; column < points.columns(); ++column)
            row[column] = random.chance(anyValueShare) ? anyValueOf(parent, column, random)
                                                       : points.features(random.chance(mateShare) ? mate : own, column);
    }
    return rows;
}

/// A missing value was encoded as the mean, which must not pass for one of the column's values.
void restoreMissing(Table& table, const LabelledRows& rows, const Encoding& encoding)
{
    for (int index = 0; index < rows.columns(); ++index) {
        const FeatureEncoding& feature = encoding.features[index];
        if (feature.isCategorical() || feature.missingShare == 0 || feature.missingFill ||
            feature.part != DatePart::Whole)
            continue;
        std::vector<double> numbers = *table.columns[feature.column].numbers;
        for (int row = 0; row < rows.size(); ++row)
            numbers[row] = rows.features(row, index) == 0 ? std::nan("") : numbers[row];
        table.columns[feature.column].numbers = std::make_shared<const std::vector<double>>(std::move(numbers));
    }
}

/// A side file does not list one-hot groups, but the points show them.
Encoding withOneHotGroups(const FittedContext& parent, const StopToken& stop)
{
    Encoding encoding = parent.encoding;
    const Table points = decodeRows(parent.points, encoding);
    for (FeatureEncoding& feature : encoding.features) {
        if (!feature.isCategorical() && feature.part == DatePart::Whole)
            feature.landmarks = landmarksOf(points.columns[feature.column], indices(points.rows), {});
    }
    addCellRules(encoding, points, indices(points.rows), stop);
    for (FeatureEncoding& feature : encoding.features)
        feature.levels.resize(feature.oneHotGroup >= 0 ? 2 : 0);
    return encoding;
}

/// An export that was made under a weaker rule has single rows' values, which would pass for common ones among many
/// synthetic rows. So its numbers are rounded, and it keeps only the categories that a group is sure to have had.
void protect(Table& table, const FittedContext& parent, int minGroup)
{
    const Copula copula = copulaOf(parent);
    for (int index = 0; index < parent.points.columns(); ++index) {
        const FeatureEncoding& feature = parent.encoding.features[index];
        Column& column = table.columns[feature.column];
        if (feature.part != DatePart::Whole)
            continue;
        if (column.numbers) {
            std::vector<double> numbers = *column.numbers;
            for (double& number : numbers)
                number = std::isnan(number)
                             ? number
                             : roundestIn(number - feature.scale / 20, number + feature.scale / 20, feature.kind);
            column.numbers = std::make_shared<const std::vector<double>>(std::move(numbers));
            continue;
        }
        // Two quantiles with one value have all the rows between them.
        std::vector<double> rows(feature.categories.size());
        const Eigen::Index levels = copula.quantiles.rows() / copula.shares.cols();
        for (Eigen::Index level = 1; level < copula.quantiles.rows(); ++level) {
            const double classRows = copula.shares(level / levels) * static_cast<double>(parent.sourceRows);
            if (level % levels > 0 && classRows >= static_cast<double>(2 * minGroup) &&
                copula.quantiles(level, index) == copula.quantiles(level - 1, index))
                rows[std::lround(feature.cellValue(copula.quantiles(level, index)))] +=
                    classRows / static_cast<double>(levels);
        }
        const bool arePeople = namesPeople(column);
        const auto pool =
            static_cast<int>(std::ranges::find(column.categories, pooledCategoryName) - column.categories.begin());
        column.categories.resize(std::max<std::size_t>(pool + 1, column.categories.size()), pooledCategoryName);
        std::vector<int> codes = *column.codes;
        std::ranges::replace_if(codes, [&](int code) { return arePeople || rows[code] < 2 * minGroup; }, pool);
        column.codes = std::make_shared<const std::vector<int>>(std::move(codes));
    }
}

} // namespace

Table syntheticTableOf(const FittedContext& parent, const PreparedContext& answers, int count, int minGroup,
                       std::uint64_t seed, const StopToken& stop)
{
    const Context& points = parent.points;
    Random random(seed, Stream::Synthetic, 1);
    const int classes = points.labels.classCount();
    Context rows({madeUpRows(parent, count, random, stop), {std::vector<int>(count), classes}});
    rows.features.topRows(points.size()) = points.features; // So that no class is lost.
    const Encoding encoding = withOneHotGroups(parent, stop);
    rows = asExported(rows, encoding);
    const Answers asked = answers.answers(rows.features, stop);
    std::vector<int> drawn(count);
    for (int row = 0; row < count; ++row)
        drawn[row] = drawClass(asked.probabilities().row(row), random);
    std::ranges::copy(points.labels.classes(), drawn.begin());
    rows.labels = {std::move(drawn), classes};
    Table table = decodeRows(rows, encoding);
    restoreMissing(table, rows, encoding);
    if (minGroup > std::max(1, parent.minGroup))
        protect(table, parent, minGroup);
    table.name = parent.name;
    return table;
}

} // namespace icd
